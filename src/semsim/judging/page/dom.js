// Builds the page from nodes and strings. Nothing is ever parsed as HTML, so markup in a corpus stays text.

export const byId = (id) => document.getElementById(id);

/** `name` is a tag with any classes, such as "li.row.current". Children that are false or null are left out. */
export function element(name, properties, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = Object.assign(document.createElement(tag), properties);
  node.classList.add(...classes.filter(Boolean));
  for (const child of children.flat()) if (child || child === 0) node.append(child);
  return node;
}

/** The names whose values hold, as classes for `element`. */
export const classes = (flags) =>
  Object.keys(flags)
    .map((name) => (flags[name] ? `.${name}` : ""))
    .join("");

/** A button for the mouse. Tab passes it by, because a key does the same. */
export const button = (name, properties, ...children) =>
  element(`button${name}`, { tabIndex: -1, ...properties }, ...children);

export const highlighted = (pieces) => pieces.map((piece, at) => (at % 2 ? element("mark", {}, piece) : piece));

export const clamp = (number, count) => Math.max(0, Math.min(number, count - 1));
