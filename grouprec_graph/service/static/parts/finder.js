// A box that finds a person or a title. Enter takes only an exact or a highlighted match.

import { get } from "../lib/api.js";
import { folded, nameOf, titleOf } from "../lib/format.js";
import { useAnswer, useSettled } from "../lib/state.js";
import { html, useId, useState } from "../lib/view.js";
import { Failure, useAction } from "./controls.js";
import { say } from "./messages.js";

/** `find` gives options, each with `value`, `label` and the `names` that mean exactly it. */
function Finder({ label, placeholder, find, onPick, unlisted }) {
  const id = useId(), [text, setText] = useState(""), [at, setAt] = useState(-1), [busy, run] = useAction();
  const typed = text.trim(), settled = useSettled(typed);
  const found = useAnswer(settled || null, () => find(settled));
  const ready = typed && typed === settled && !found.busy, options = (ready && found.data) || [];

  async function take(value) {
    await onPick(value);
    setText("");
    setAt(-1);
  }
  async function enter() {
    if (options[at]) return take(options[at].value);
    const all = await find(typed), same = all.filter((one) => one.names.includes(typed));
    const exact = same.length ? same : all.filter((one) => one.names.map(folded).includes(folded(typed)));
    if (exact.length === 1) return take(exact[0].value);
    if (unlisted) return take(typed);
    say(all.length ? "Choose one from the list." : `Nothing matches “${typed}”.`);
  }
  function onKeyDown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && options.length) setAt((Math.max(at, step > 0 ? -1 : 0) + step + options.length) % options.length);
    else if (event.key === "Enter") typed && run(enter);
    else if (event.key === "Escape" && text) setText("");
    else return;
    event.preventDefault();
  }
  return html`<div class="finder">
    <label class="field">${label}
      <input role="combobox" autocomplete="off" autocapitalize="off" enterkeyhint="search" placeholder=${placeholder}
        value=${text} aria-busy=${busy || (typed !== "" && !ready)} aria-autocomplete="list" aria-controls=${id}
        aria-expanded=${options.length > 0} aria-activedescendant=${options[at] && `${id}-${at}`} onKeyDown=${onKeyDown}
        onInput=${({ target }) => (setText(target.value), setAt(-1))} />
    </label>
    <ul id=${id} role="listbox" aria-label="Matches" hidden=${!options.length}>
      ${options.map((one, place) => html`<li id="${id}-${place}" role="option" aria-selected=${place === at}
        onClick=${() => run(() => take(one.value))}>${one.label}</li>`)}
    </ul>
    ${ready && found.data?.length === 0 && html`<p class="quiet" role="status">${unlisted ?? "No match."}</p>`}
    <${Failure} answer=${found} />
  </div>`;
}

/** With `unlisted`, which is the hint to show, a name that is not on offer can be entered too. */
export function PersonFinder({ except = [], ...rest }) {
  const find = async (holding) => (await get("users", { holding, n: 8 + except.length })).users
    .filter((user) => !except.includes(user)).slice(0, 8).map((user) => ({ value: user, label: user, names: [user] }));
  return html`<${Finder} placeholder="Name" find=${find} ...${rest} />`;
}

export function ItemFinder(given) {
  const find = async (text) => (await get("search", { text, n: 8 })).items
    .map((item) => ({ value: item, label: titleOf(item), names: [titleOf(item), nameOf(item)] }));
  return html`<${Finder} placeholder="Search by title" find=${find} ...${given} />`;
}
