// The judge's conversation with the server. The page changes only after the server has stored a verdict.

import { byId } from "./dom.js";

export class Session {
  judge = "";
  repeat = false;
  screen = null;
  #queue = Promise.resolve();
  #failures = 0;

  /** `draw(moved)` is called whenever there is something new to show. */
  constructor(draw) {
    this.draw = draw;
  }

  /** Actions run one after another, so fast typing is safe. Those typed ahead of a failure are dropped. */
  run(action) {
    const failures = this.#failures;
    this.#queue = this.#queue.then(async () => {
      if (failures !== this.#failures) return;
      try {
        await action();
      } catch (error) {
        this.#failures += 1;
        this.say(error.message[0].toUpperCase() + error.message.slice(1), "error");
      }
    });
  }

  /** A click handler for `action`. The second half of a double click must not land on the next item. */
  on = (action) => (event) => {
    const { key } = this.screen;
    if (event.detail < 2) this.run(() => key === this.screen.key && action());
  };

  say(text, tone = "") {
    Object.assign(byId("status"), { textContent: text, className: tone });
  }

  async begin(judge, repeat) {
    const screen = await this.#post("begin", { judge, repeat });
    Object.assign(this, { judge: screen.judge, repeat });
    sessionStorage.setItem("seat", JSON.stringify([this.judge, repeat]));
    this.#take(screen, true);
    this.say("");
    this.#sayIfAllFinished();
  }

  async show(position) {
    this.#take(await this.#post("show", { position }), true);
  }

  async answer(answers, summary) {
    const { key, item } = this.screen;
    this.#take({ item, ...(await this.#post("answer", { key, answers })) }, false);
    this.say(`Saved: ${summary}`, "saved");
  }

  async moveOn() {
    if (this.screen.next_unfinished !== null) await this.show(this.screen.next_unfinished);
    this.#sayIfAllFinished();
  }

  async undo() {
    this.#take(await this.#post("undo"), true);
    this.say("Undone.");
  }

  async save() {
    this.say(`Wrote ${(await this.#post("save")).path}`, "saved");
  }

  #sayIfAllFinished() {
    if (this.screen.finished === this.screen.total) this.say("All finished and saved. Thank you!", "finished");
  }

  #take(screen, moved) {
    this.screen = screen;
    this.draw(moved);
  }

  async #post(action, fields) {
    const body = JSON.stringify({ judge: this.judge, repeat: this.repeat, ...fields });
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, body };
    const response = await fetch(`api/${action}`, request).catch(() => {
      throw new Error("Not saved: the server does not answer. Start `semsim judge` again, then repeat your last key.");
    });
    const reply = await response.json().catch(() => ({}));
    if (!response.ok) throw new Error(reply.error ?? `Not saved: the server answered ${response.status}.`);
    return reply;
  }
}
