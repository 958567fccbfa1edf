// A word pair to translate. Its fields take the letters, so the other keys work after Esc.

import { button, byId, element } from "./dom.js";

const QUESTIONS = ["translation1", "translation2"];

export class TranslationView {
  constructor(session) {
    this.session = session;
  }

  purpose = (total) => `Translate ${total} word pairs`;

  commands = () => [
    { keys: ["Enter"], label: "next", run: () => this.fields[0].focus() },
    { keys: ["Esc"], label: "leave the field, for:", run: () => {} },
    { keys: ["x"], label: "no one-word translation", run: () => this.giveUp() },
  ];

  /** The fields are made once an item, so that what has been typed survives a failed save. */
  enter() {
    const { item, answers } = this.session.screen;
    const field = (question) =>
      element("input", { id: question, value: answers[question] ?? "", autocomplete: "off", maxLength: 100 });
    const isFirst = !this.fields;
    this.fields = QUESTIONS.map(field);
    for (const input of this.fields) input.onkeydown = (event) => this.onKey(event);
    const label = (word, at) => element("label", {}, element("span.word", {}, word), this.fields[at]);
    const giveUp = { ariaPressed: Boolean(answers.unknown), onclick: this.session.on(() => this.giveUp()) };
    byId("item").replaceChildren(
      element("div.translation", {}, item.words.map(label)),
      element("p.centre", {}, button("", giveUp, "No one-word translation")),
    );
    if (isFirst) this.fields[0].focus();
  }

  draw() {}

  onKey(event) {
    if (event.key === "Escape") event.target.blur();
    if (event.key !== "Enter" || event.repeat || event.isComposing) return;
    const words = this.fields.map((field) => field.value.trim());
    const { key } = this.session.screen;
    if (words.includes("")) this.fields[words.indexOf("")].focus();
    else if (event.target === this.fields[0]) this.fields[1].focus();
    else this.session.run(() => key === this.session.screen.key && this.submit(words, null, words.join(" – ")));
  }

  giveUp = () => this.submit([null, null], true, `${this.session.screen.item.words.join(" – ")} has no translation`);

  async submit([translation1, translation2], unknown, summary) {
    await this.session.answer({ translation1, translation2, unknown }, summary);
    await this.session.moveOn();
    this.fields[0].focus();
  }
}
