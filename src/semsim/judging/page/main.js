// The frame that every kind of task shares: the name, the progress, and the keys.
//
// A view has a `purpose`, and the methods `enter()` for a new item, `draw()` and `commands()`. A command is
// {keys, label, run}; only one marked `repeats` runs again while its key is held down.

import { byId, element } from "./dom.js";
import { LinkView } from "./links.js";
import { RatingView } from "./ratings.js";
import { Session } from "./session.js";
import { TranslationView } from "./translations.js";

const VIEWS = { pairs: RatingView, translations: TranslationView, paraphrases: LinkView };
const KEY_NAMES = { ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→", Escape: "Esc" };
const count = (number) => number.toLocaleString("en");

const task = await (await fetch("api/task")).json();
const session = new Session(draw);
const view = new VIEWS[task.kind](session);

function commands() {
  const step = (key) => session.show(session.screen.position + (key === "←" ? -1 : 1));
  return [
    ...view.commands(),
    { keys: ["←", "→"], label: "back, forward", run: step, repeats: true },
    { keys: ["u"], label: "undo", run: () => session.undo() },
    { keys: ["g"], label: "go to", run: goTo },
    { keys: ["s"], label: "export", run: () => session.save() },
    task.sample_size && { keys: ["r"], label: session.repeat ? "first round" : "repeat round", run: switchRound },
    { keys: ["q"], label: "leave", run: leave },
  ].filter(Boolean);
}

/** Resolves to the number typed, or true if none was asked for; to false on Cancel. */
function ask(question, number) {
  const [dialog, reply] = [byId("dialog"), byId("reply")];
  byId("question").textContent = question;
  Object.assign(reply, { hidden: !number, disabled: !number, value: number ?? "", max: session.screen.total });
  dialog.returnValue = "";
  dialog.showModal();
  reply.select();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue === "yes" && (!number || reply.valueAsNumber));
  });
}

async function goTo() {
  const { position, next_unfinished, total } = session.screen;
  const number = await ask(`Go to which item, from 1 to ${count(total)}?`, (next_unfinished ?? position) + 1);
  if (number) await session.show(number - 1);
}

async function switchRound() {
  const question = `Judge a random ${task.sample_size} of your finished items again, without seeing your answers?
    This measures how well you agree with yourself, so wait about two weeks after the first round.`;
  if (session.repeat || (await ask(question))) await session.begin(session.judge, !session.repeat);
}

function leave() {
  sessionStorage.clear();
  location.reload();
}

function draw(moved) {
  const { judge, repeat, position, total, finished } = session.screen;
  byId("name").blur();
  byId("welcome").hidden = true;
  byId("desk").hidden = false;
  byId("round").hidden = !repeat;
  byId("judge").textContent = judge;
  byId("position").textContent = `${count(position + 1)} of ${count(total)}`;
  byId("finished").textContent = `${count(finished)} finished`;
  Object.assign(byId("progress"), { hidden: false, max: total, value: finished });
  if (moved) {
    byId("item").scrollTop = 0;
    view.enter();
    byId("keys").replaceChildren(
      ...commands()
        .filter((command) => command.label)
        .map(hint),
    );
  }
  view.draw();
  document.querySelector("#item .current")?.scrollIntoView({ block: "nearest" });
}

function hint({ keys, shown, label }) {
  const cap = (key) => element("kbd", { onclick: () => press(key, false) }, key);
  return element("span", {}, (shown ?? keys).map(cap), label);
}

function press(key, isHeld) {
  session.run(() => {
    const command = commands().find(({ keys }) => keys.includes(key));
    if (command && (command.repeats || !isHeld)) return command.run(key);
  });
}

/** Digits go by the key's place, because a Czech keyboard has letters there. Caps Lock changes nothing. */
function keyOf(event) {
  const digit = event.code.match(/^Digit(\d)$/)?.[1];
  if (event.key.length > 1) return digit ?? KEY_NAMES[event.key] ?? event.key;
  return digit ?? (event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase());
}

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input") || byId("dialog").open;
  if (!session.screen || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = keyOf(event);
  if (!commands().some(({ keys }) => keys.includes(key))) return;
  event.preventDefault();
  press(key, event.repeat);
});

byId("welcome").onsubmit = (event) => {
  event.preventDefault();
  session.run(() => session.begin(byId("name").value, false));
};

document.title = `${task.title} · semsim judge`;
byId("title").textContent = task.title;
byId("purpose").textContent = view.purpose(count(task.total));
document.querySelector(`[data-kind=${task.kind}]`).hidden = false;
const seat = JSON.parse(sessionStorage.getItem("seat"));
if (seat) await session.begin(...seat).catch(() => sessionStorage.clear());
byId("welcome").hidden = Boolean(session.screen);
if (!session.screen) byId("name").focus();
