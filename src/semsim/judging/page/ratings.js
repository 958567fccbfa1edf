// A word pair: two scores, and contexts to keep.

import { button, byId, clamp, classes, element, highlighted } from "./dom.js";

const SCALES = { similarity: ["unlike", "same meaning"], relatedness: ["unrelated", "inseparable"] };
const SCORES = [0, 1, 2, 3, 4, 5];
const TOP = 5;
const PAGE = 3;
/** For the first word, the second and both: the question that each key answers with a context. */
const SLOTS = [{ c: "context1", o: "other_sense1" }, { c: "context2", o: "other_sense2" }, { c: "context_both" }];
const SLOT_NAMES = { c: "context", o: "other sense" };

export class RatingView {
  constructor(session) {
    this.session = session;
  }

  purpose = (total) => `Rate ${total} word pairs`;

  enter() {
    const { answers, undone } = this.session.screen;
    const isHalfDone = "similarity" in answers && (!("relatedness" in answers) || undone?.join() === "relatedness");
    this.scale = isHalfDone ? "relatedness" : "similarity";
    this.pages = [0, 0, 0];
    this.cursor = 0;
  }

  commands() {
    const rating = [
      { keys: SCORES.map(String), shown: ["0–5"], label: "score", run: (key) => this.rate(this.scale, Number(key)) },
      { keys: ["x"], label: "unknown word", run: () => this.giveUp() },
      { keys: [" "], run: () => this.change({ scale: this.scale === "similarity" ? "relatedness" : "similarity" }) },
    ];
    if (!this.session.screen.item.contexts) return rating;
    const move = (key) => this.change({ cursor: this.cursor + ("↓j".includes(key) ? 1 : -1) });
    return [
      ...rating,
      { keys: ["↑", "↓", "k", "j"], shown: ["↑", "↓"], label: "contexts", run: move, repeats: true },
      { keys: ["c"], label: "keep", run: (key) => this.keep(this.lines()[this.cursor], key) },
      { keys: ["o"], label: "other sense", run: (key) => this.keep(this.lines()[this.cursor], key) },
      { keys: ["m"], label: "more", run: () => this.turnPage(this.lines()[this.cursor]?.list) },
    ];
  }

  change(state) {
    Object.assign(this, state);
    this.cursor = clamp(this.cursor, this.lines().length);
    this.session.draw(false);
  }

  async rate(scale, score) {
    const { answers, item } = this.session.screen;
    const changes = { [scale]: score, unknown: null };
    const scores = { ...answers, ...changes };
    if (scores.similarity === TOP && (scores.relatedness ?? TOP) !== TOP) {
      if (scale === "relatedness") throw new Error("Similarity 5 implies relatedness 5. Press 5, or U to undo.");
      changes.relatedness = scores.relatedness = null;
    }
    const given = Object.keys(SCALES).filter((name) => (scores[name] ?? null) !== null);
    await this.session.answer(
      changes,
      [item.words.join(" – "), ...given.map((name) => `${name} ${scores[name]}`)].join(", "),
    );
    if (scale === "relatedness" && this.session.screen.is_finished) await this.session.moveOn();
    else this.change({ scale: scale === "similarity" ? "relatedness" : "similarity" });
  }

  async giveUp() {
    const summary = `${this.session.screen.item.words.join(" – ")}, unknown word`;
    await this.session.answer({ unknown: true, similarity: null, relatedness: null }, summary);
    await this.session.moveOn();
  }

  /** The contexts in view, top to bottom. */
  lines() {
    return (this.session.screen.item.contexts ?? []).flatMap((passages, list) =>
      passages
        .slice(this.pages[list] * PAGE)
        .slice(0, PAGE)
        .map((pieces) => ({ list, pieces })),
    );
  }

  /** Keep a context, or let go of one that is kept. One line cannot show both senses. */
  async keep(line, key) {
    const question = line && SLOTS[line.list][key];
    if (!question) return;
    const [text, { answers }] = [line.pieces.join(""), this.session.screen];
    const holders = Object.values(SLOTS[line.list]).filter((slot) => answers[slot] === text);
    const changes = { [question]: text, ...Object.fromEntries(holders.map((slot) => [slot, null])) };
    await this.session.answer(changes, `${SLOT_NAMES[key]} ${changes[question] ? "kept" : "dropped"}`);
  }

  turnPage(list) {
    if (list === undefined) return;
    this.pages[list] = (this.pages[list] + 1) % Math.ceil(this.session.screen.item.contexts[list].length / PAGE);
    this.change({ cursor: this.lines().findIndex((line) => line.list === list) });
  }

  draw() {
    const { item, answers } = this.session.screen;
    const [first, second] = item.words.map((word) => element("span.word", {}, word));
    const titles = item.contexts ? [...item.words, "both words"] : [];
    const unknown = answers.unknown && element("span.tag.wrong", {}, "unknown word");
    byId("item").replaceChildren(
      element(
        `div.question${classes({ alone: !item.contexts })}`,
        {},
        element("h1.pair", {}, first, element("span.dash", {}, "–"), second, unknown),
        element(
          "div.scales",
          {},
          Object.keys(SCALES).map((scale) => this.drawScale(scale)),
        ),
      ),
      element(
        "div.passages",
        {},
        titles.map((title, list) => this.drawContexts(title, list)),
      ),
    );
  }

  drawScale(scale) {
    const { answers } = this.session.screen;
    const choice = (score) => {
      const disabled = scale === "relatedness" && answers.similarity === TOP && score !== TOP;
      const onclick = this.session.on(() => this.rate(scale, score));
      return button("", { onclick, disabled, ariaPressed: answers[scale] === score }, score);
    };
    return element(
      `section.scale${classes({ active: scale === this.scale })}`,
      { id: scale },
      element("h2", {}, scale, scale !== this.scale && element("kbd", {}, "Space")),
      element("div.scores", {}, SCORES.map(choice)),
      element(
        "div.ends",
        {},
        SCALES[scale].map((end) => element("span", {}, end)),
      ),
    );
  }

  drawContexts(title, list) {
    const { item, answers } = this.session.screen;
    const total = item.contexts[list].length;
    const row = (line, at) => {
      const keeper = (key) => {
        const ariaPressed = answers[SLOTS[list][key]] === line.pieces.join("");
        const onclick = this.session.on(() => this.keep(line, key));
        return button(".tag", { ariaPressed, onclick, title: SLOT_NAMES[key] }, key);
      };
      const onclick = this.session.on(() => this.change({ cursor: at }));
      const text = element("span.text", { onclick }, highlighted(line.pieces));
      const keepers = element("span.keepers", {}, Object.keys(SLOTS[list]).map(keeper));
      return element(`li.row${classes({ current: at === this.cursor })}`, {}, text, keepers);
    };
    const rows = this.lines()
      .map((line, at) => line.list === list && row(line, at))
      .filter(Boolean);
    const start = this.pages[list] * PAGE;
    const range = `${start + 1}–${start + rows.length} of ${total}`;
    const done = Object.keys(SLOTS[list]).filter((key) => SLOTS[list][key] in answers);
    return element(
      "section.contexts",
      {},
      element(
        "h3",
        {},
        title,
        done.map((key) => element("span.note.kept", { title: answers[SLOTS[list][key]] }, `✓ ${SLOT_NAMES[key]}`)),
        total > PAGE && button(".plain", { onclick: this.session.on(() => this.turnPage(list)) }, range),
      ),
      total ? element("ul", {}, rows) : element("p.note", {}, "Not found in the corpus."),
    );
  }
}
