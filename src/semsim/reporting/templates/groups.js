// Draws and searches the groups of the enclosing section. Text goes in through textContent alone.
{
  const GROUPS_AT_ONCE = 50;
  const find = Element.prototype.querySelector.bind(document.currentScript.parentElement);
  const [search, inSentences] = [find("[type=search]"), find("[type=checkbox]")];
  const [list, more] = [find(".groups"), find("button")];
  const groups = JSON.parse(find("script").textContent);
  const searchable = new Map();
  let matches = groups;

  const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

  const element = (tag, text, note) => {
    const made = Object.assign(document.createElement(tag), { textContent: text ?? "" });
    if (note) made.append(" ", Object.assign(element("span", note), { className: "note" }));
    return made;
  };

  const drawMember = ([text, note, evidence]) => {
    if (!evidence.length) return element("p", text, note);
    const details = element("details");
    details.append(element("summary", text, note), ...evidence.map((sentence) => element("blockquote", sentence)));
    return details;
  };

  const drawMore = () => {
    const drawn = list.childElementCount;
    for (const [heading, note, members] of matches.slice(drawn, drawn + GROUPS_AT_ONCE)) {
      const article = list.appendChild(element("article"));
      article.append(element("h3", heading, note));
      for (const member of members) article.append(drawMember(member));
    }
    more.hidden = list.childElementCount === matches.length;
  };

  const textsOfGroups = (deep) => {
    const textOf = ([heading, note, members]) =>
      fold([heading, note, members.map((member) => (deep ? member : member[0]))].flat(3).join("\n"));
    if (!searchable.has(deep)) searchable.set(deep, groups.map(textOf));
    return searchable.get(deep);
  };

  const update = () => {
    const words = fold(search.value).split(/\s+/).filter(Boolean);
    const texts = words.length ? textsOfGroups(inSentences.checked) : [];
    matches = groups.filter((_, at) => words.every((word) => texts[at].includes(word)));
    find("[role=status]").textContent = `${matches.length.toLocaleString()} of ${groups.length.toLocaleString()}`;
    list.replaceChildren();
    drawMore();
  };

  search.oninput = inSentences.onchange = update;
  more.onclick = drawMore;
  update();
}
