// A mined link: its clusters, then the phrases of each area, with the sentences behind the row in hand.

import { button, byId, clamp, classes, element, highlighted } from "./dom.js";

const percent = (share) => (share === null ? "–" : `${Math.round(100 * share)}%`);

export class LinkView {
  constructor(session) {
    this.session = session;
  }

  purpose = (total) => `Judge ${total} groups of paraphrases`;

  enter() {
    const { item, answers, undone } = this.session.screen;
    this.groups = [item.clusters, ...item.areas.map((area) => area.phrases)];
    this.rows = this.groups.flat();
    const isWanted = ({ question }) => (undone ? undone.includes(question) : !(question in answers));
    this.cursor = Math.max(this.rows.findIndex(isWanted), 0);
    this.layOut();
  }

  commands() {
    const move = (key) => this.point(this.cursor + ("↓j".includes(key) ? 1 : -1));
    return [
      { keys: ["y", "1"], shown: ["y"], label: "right", run: () => this.mark([this.rows[this.cursor]], true) },
      { keys: ["n", "0"], shown: ["n"], label: "wrong", run: () => this.mark([this.rows[this.cursor]], false) },
      {
        keys: ["Y", "N"],
        label: "with Shift: rest of the group",
        run: (key) => this.mark(this.restOfGroup(), key === "Y"),
      },
      { keys: ["↑", "↓", "k", "j"], shown: ["↑", "↓"], label: "row", run: move, repeats: true },
      { keys: ["d"], label: "next domain", run: () => this.nextDomain() },
    ];
  }

  point(at) {
    this.cursor = clamp(at, this.rows.length);
    this.session.draw(false);
  }

  /** The row in hand, and those of its group that have no verdict yet. */
  restOfGroup() {
    const current = this.rows[this.cursor];
    const isOpen = (row) => row === current || !(row.question in this.session.screen.answers);
    return this.groups.find((group) => group.includes(current)).filter(isOpen);
  }

  async mark(rows, isRight) {
    const wasFinished = this.session.screen.is_finished;
    const summary = `${rows.length > 1 ? `${rows.length} rows are` : `${rows[0].text} is`} ${isRight ? "right" : "wrong"}`;
    await this.session.answer(Object.fromEntries(rows.map((row) => [row.question, isRight])), summary);
    const { answers, is_finished } = this.session.screen;
    if (is_finished && !wasFinished) return this.session.moveOn();
    const open = this.rows.flatMap((row, at) => (row.question in answers ? [] : [at]));
    const last = this.rows.indexOf(rows[0]);
    this.point(is_finished ? last + 1 : (open.find((at) => at > last) ?? open[0]));
  }

  nextDomain() {
    const { figures, item } = this.session.screen;
    const at = figures.findIndex((row) => row.domain === item.domain);
    return this.session.show(figures[(at + 1) % figures.length].position);
  }

  /** A link may have thousands of rows, so they are made once, and only those that change are touched. */
  layOut() {
    const { item } = this.session.screen;
    this.nodes = this.rows.map((row, at) => this.makeRow(row, at));
    this.drawn = [];
    let start = 0;
    const [clusters, ...phrases] = this.groups.map(({ length }) => {
      return element("ul", {}, this.nodes.slice(start, (start += length)));
    });
    const area = ({ instances, more }, at) => {
      const shared = instances.map((pair) => pair.join(" → ")).join(" · ") + (more ? ` · and ${more} more` : "");
      const heading = element("h3", {}, `Area ${at + 1}`, element("span.note", {}, shared));
      return element("section.area", {}, heading, phrases[at]);
    };
    this.list = element("div", {}, element("h3", {}, "Clusters"), clusters, item.areas.map(area));
    this.evidence = element("section.evidence", {});
    byId("item").replaceChildren(
      element("h1.domain", {}, item.domain),
      element("div.link", {}, this.list, this.evidence),
    );
  }

  makeRow(row, at) {
    const types = this.session.screen.item.domain.split(" - ");
    const words = row.text
      .split(/([^\s*,]+)/)
      .map((word) => (types.includes(word) ? element("small", {}, word) : word));
    const samples = row.phrases && element("span.note", {}, row.phrases.join(" · "));
    const verdict = (isRight, name, sign) =>
      button(`.${name}`, { onclick: this.session.on(() => this.mark([row], isRight)), ariaLabel: name }, sign);
    const text = element("span.text", { onclick: this.session.on(() => this.point(at)) }, words, samples);
    return element("li.row", {}, text, verdict(true, "right", "✓"), verdict(false, "wrong", "✕"));
  }

  draw() {
    const { item, answers } = this.session.screen;
    this.nodes.forEach((node, at) => {
      const verdict = answers[this.rows[at].question] ?? null;
      node.classList.toggle("current", at === this.cursor);
      if (this.drawn[at] === verdict) return;
      this.drawn[at] = verdict;
      node.children[1].ariaPressed = verdict === true;
      node.children[2].ariaPressed = verdict === false;
    });
    this.list.classList.toggle(
      "moot",
      item.clusters.every((cluster) => answers[cluster.question] === false),
    );
    const sentences = (this.rows[this.cursor]?.evidence ?? []).map((pieces) => element("p", {}, highlighted(pieces)));
    if (!sentences.length) sentences.push(element("p.note", {}, "The file has no sentences for this."));
    this.evidence.replaceChildren(element("h3", {}, "Evidence"), ...sentences);
    this.drawFigures();
  }

  drawFigures() {
    const { figures, item } = this.session.screen;
    const content = JSON.stringify([figures, item.domain]);
    if (content === this.drawnFigures) return;
    this.drawnFigures = content;
    const cells = (tag, texts) => texts.map((text) => element(tag, {}, text));
    const row = ({ domain, judged, n, pv, ps, position }) =>
      element(
        `tr${classes({ current: domain === item.domain })}`,
        { onclick: this.session.on(() => this.session.show(position)) },
        cells("td", [domain, judged, n, percent(pv), percent(ps)]),
      );
    const table = element(
      "table",
      {},
      element("tr", {}, cells("th", ["domain", "done", "N", "PV", "PS"])),
      figures.map(row),
    );
    const legend = "N links; PV, the share of right clusters; PS, of right phrases.";
    byId("figures").replaceChildren(element("div.scrolls", {}, table), element("p.note", {}, legend));
    table.querySelector(".current").scrollIntoView({ block: "nearest" });
  }
}
