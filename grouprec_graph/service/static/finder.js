// A text box that suggests matches: the ARIA combobox pattern.

import { turns } from "./api.js";
import { fill, html } from "./dom.js";

/** `find(text)` resolves to [{value, label, detail}]. `pick(value)` hears the choice. */
export function finder(root, { label, placeholder, find, pick }) {
  const start = turns();
  const id = (part) => `${root.id}-${part}`;
  let matches = [], active = 0, searching = Promise.resolve();

  const list = html("ul", { id: id("matches"), role: "listbox", "aria-label": "Matches", hidden: true });
  const note = html("p", { class: "finder-note", role: "status" });
  const input = html("input", {
    role: "combobox", placeholder, autocomplete: "off", autocapitalize: "off", spellcheck: "false",
    "aria-autocomplete": "list", "aria-controls": list.id, "aria-expanded": "false",
    oninput: search, onclick: search, onblur: close, onkeydown: press,
  });
  fill(root, html("label", {}, label, input), list, note).classList.add("finder");

  function show(found, message = "") {
    matches = found;
    note.textContent = message;
    list.hidden = found.length === 0;
    input.setAttribute("aria-expanded", String(!list.hidden));
    fill(list, found.map((match, at) => html("li", {
      id: id(at), role: "option",
      onmousedown: (event) => event.preventDefault(), // which keeps the focus in the box
      onclick: () => choose(match),
    }, html("span", {}, match.label), match.detail && html("small", {}, match.detail))));
    activate(0);
  }

  function activate(at) {
    input.removeAttribute("aria-activedescendant");
    if (!matches.length) return;
    active = (at + matches.length) % matches.length;
    [...list.children].forEach((row, n) => row.setAttribute("aria-selected", String(n === active)));
    input.setAttribute("aria-activedescendant", id(active));
    list.children[active].scrollIntoView({ block: "nearest" });
  }

  function search() {
    const isLatest = start(), text = input.value.trim();
    searching = find(text).then(
      (found) => isLatest() && show(found, found.length || !text ? "" : "No match."),
      (error) => isLatest() && show([], error.message));
  }

  function close() {
    start();
    show([]);
  }

  function choose(match) {
    input.value = "";
    close();
    pick(match.value);
  }

  async function press(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      if (matches.length) activate(active + step);
      else search();
    } else if (event.key === "Enter" && !event.isComposing) {
      await searching; // a quick typist is ahead of the matches
      if (matches.length) choose(matches[active]);
    } else if (event.key === "Escape") close();
  }
}
