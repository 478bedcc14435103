// Building elements. Strings become text nodes, so users' text is never read as markup.

export const byId = (id) => document.getElementById(id);

/** Replace an element's children. Arrays are flattened; null, false and "" are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export const html = (tag, attributes = {}, ...children) =>
  build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const quiet = (text) => text && html("p", { class: "quiet" }, text);

/** `columns` maps each heading to a function of a row. A column with no value is left out. */
export function table(label, rows, columns) {
  const shown = Object.entries(columns).filter(([, cell]) => rows.some((row) => cell(row) != null));
  const headings = shown.map(([name]) => html("th", { scope: "col" }, name));
  const line = (row) => html("tr", {}, shown.map(([, cell]) => html("td", {}, cell(row) ?? "–")));
  return html("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": label },
    html("table", {},
      html("thead", {}, html("tr", {}, headings)),
      html("tbody", {}, rows.map(line))));
}

/** A bar filled to a share from 0 to 1. The figure beside it is what a screen reader hears. */
export const bar = (share) =>
  html("span", { class: "bar", "aria-hidden": "true", "--share": Math.min(Math.max(share, 0), 1) });

/** Terms and their figures, without those that the method does not define. */
export function figures(pairs) {
  const defined = Object.entries(pairs).filter(([, value]) => value != null);
  return defined.length > 0 && html("dl", { class: "figures" },
    defined.map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value))));
}
