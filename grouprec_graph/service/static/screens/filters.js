// What shapes the list. All of it is in the address.

import { METHODS, STRATEGIES, tagName } from "../lib/format.js";
import { amend, useRoute } from "../lib/route.js";
import { useSession } from "../lib/state.js";
import { html, useId, useState } from "../lib/view.js";
import { Field, Form, Icon } from "../parts/controls.js";
import { Sheet } from "../parts/sheet.js";

const MOST_CHIPS = 30;
const NOVELTY = { "": "Well known", 0.5: "A mix", 1: "Hidden gems" };
const SEEN = { "": "Nobody", 1: "One of us", 2: "Up to two" };

const usable = (query, { methods }) => (methods.find(({ name }) => name === query.get("method")) ?? methods[0]).options;

/** The fields of a question. An option that the method cannot use is left out. */
export function optionsOf(query, session) {
  const ifUsable = (name) => (usable(query, session).includes(name) && query.get(name)) || undefined;
  const [from, to] = ["from", "to"].map((end) => query.get(end) ?? "");
  return {
    method: (session.host && query.get("method")) || undefined,
    strategy: ifUsable("strategy"),
    novelty: Number(ifUsable("novelty")) || undefined,
    year: from || to ? `${from}:${to}` : undefined,
    allow_seen: Number(query.get("seen")) || undefined,
    tags: query.getAll("tag"),
    without_tags: query.getAll("without"),
  };
}

export function Filters() {
  const { query } = useRoute(), [open, setOpen] = useState(false);
  const labels = {
    tag: tagName,
    without: (tag) => `No ${tagName(tag)}`,
    from: (year) => `From ${year}`,
    to: (year) => `Until ${year}`,
    novelty: (level) => NOVELTY[level] ?? `Novelty ${level}`,
    seen: (most) => `Seen by up to ${most}`,
    strategy: (name) => STRATEGIES[name]?.[0] ?? name,
    method: (name) => METHODS[name] ?? name,
  };
  const active = Object.entries(labels).flatMap(([name, label]) => query.getAll(name).map((value) => [name, value, label(value)]));
  return html`
    <div class="titlebar"><h2>Suggestions</h2>
      <button aria-haspopup="dialog" onClick=${() => setOpen(true)}><${Icon} name="sliders" />Filters</button></div>
    ${active.length > 0 && html`<ul class="chips">${active.map(([name, value, label]) => html`<li key=${label}>
      <button class="chip on" aria-label="Remove filter: ${label}"
        onClick=${() => amend({ [name]: query.getAll(name).filter((one) => one !== value) })}>${label}<${Icon} name="no" /></button></li>`)}</ul>`}
    ${open && html`<${FilterSheet} onClose=${() => setOpen(false)} />`}`;
}

/** Chips for a few tags, or a box with suggestions for many. */
export function TagPicker({ label, chosen, onToggle }) {
  const { tags } = useSession().catalog, id = useId(), few = tags.length <= MOST_CHIPS;
  return tags.length > 0 && html`<fieldset><legend>${label}</legend>
    <div class="chips">${[...new Set([...(few ? tags : []), ...chosen])].map((tag) => html`
      <button type="button" key=${tag} class="chip" aria-pressed=${chosen.includes(tag)} onClick=${() => onToggle(tag)}>${tagName(tag)}</button>`)}</div>
    ${!few && html`<${Form} class="inline" submit="Add" onSubmit=${(form) => onToggle(form.get("tag").trim().toLowerCase())}>
      <${Field} label="Tag" name="tag" list=${id} required /><datalist id=${id}>${tags.map((tag) => html`<option value=${tag} />`)}</datalist><//>`}
  </fieldset>`;
}

function FilterSheet({ onClose }) {
  const { query } = useRoute(), session = useSession(), options = usable(query, session);
  const tags = (label, name, other) => html`<${TagPicker} label=${label} chosen=${query.getAll(name)} onToggle=${(tag) => {
    const without = (key) => query.getAll(key).filter((one) => one !== tag);
    amend({ [name]: query.has(name, tag) ? without(name) : [...without(name), tag], [other]: without(other) });
  }} />`;
  const choice = (label, name, choices, hint) => html`<fieldset><legend>${label}</legend>
    <div class="chips">${choices.map(([value, text]) => html`<label class="chip">
      <input type="radio" name=${name} checked=${(query.get(name) ?? "") === value} onChange=${() => amend({ [name]: value })} />${text}</label>`)}</div>
    ${hint && html`<p class="quiet">${hint}</p>`}</fieldset>`;
  const inOrder = (choices) => Object.entries(choices).sort(([a], [b]) => a - b);
  const year = (label, name) => html`<${Field} label=${label} type="number" min="1" max="9999" placeholder="Any"
    defaultValue=${query.get(name)} onChange=${({ target }) => target.reportValidity() && amend({ [name]: target.value })} />`;
  const method = query.get("method") ?? "blend";
  const strategies = session.strategies
    .filter(({ name, needs_ratings }) => (session.stats.scale || !needs_ratings) && (name !== "fair" || method === "blend"))
    .filter(({ name }) => name in STRATEGIES)
    .map(({ name }) => [name === "average" ? "" : name, STRATEGIES[name][0]]);
  return html`<${Sheet} title="Filters" onClose=${onClose}>
    ${tags("In the mood for", "tag", "without")}
    <div class="pair">${year("From the year", "from")}${year("Until the year", "to")}</div>
    ${options.includes("novelty") && choice("How famous", "novelty", inOrder(NOVELTY))}
    ${options.includes("strategy") && choice("Who decides", "strategy", strategies, STRATEGIES[query.get("strategy") ?? "average"]?.[1])}
    ${choice("Who may have seen it", "seen", inOrder(SEEN))}
    ${session.catalog.tags.length > 0 && html`<details><summary>Leave something out tonight</summary>${tags("Not tonight", "without", "tag")}</details>`}
    ${session.host && html`<label class="field">How to recommend
      <select value=${method} onChange=${({ target }) => amend({ method: target.value === "blend" ? null : target.value, strategy: null, novelty: null })}>
        ${session.catalog.methods.map((name) => html`<option value=${name}>${METHODS[name] ?? name}</option>`)}</select></label>`}
    <button class="primary" onClick=${onClose}>Show the list</button>
  <//>`;
}
