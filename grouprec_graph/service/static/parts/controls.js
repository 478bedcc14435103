// Small parts that every screen uses.

import { hue, titleParts } from "../lib/format.js";
import { html, useState } from "../lib/view.js";
import { say } from "./messages.js";

const ICONS = {
  ticket: "M3 9V6h18v3a3 3 0 0 0 0 6v3H3v-3a3 3 0 0 0 0-6zM15 7v2m0 2v2m0 2v2",
  group: "M9 11a3.5 3.5 0 1 0 0-7 3.5 3.5 0 0 0 0 7zM2 20c0-8 14-8 14 0M16 4.5a3.5 3.5 0 0 1 0 6.5M18 14.5c2.5.7 4 2.5 4 5.5",
  person: "M12 12a4 4 0 1 0 0-8 4 4 0 0 0 0 8zM4 21c0-8 16-8 16 0",
  key: "M8 19a4 4 0 1 0 0-8 4 4 0 0 0 0 8zM11 12l9-9M16 7l3 3",
  yes: "M5 12.5l4.5 4.5L19 7",
  no: "M6 6l12 12M18 6L6 18",
  up: "M6 15l6-6 6 6",
  sliders: "M4 7h16M4 17h16M9 4v6M15 14v6",
  star: "M12 2.5l2.9 6.1 6.6.9-4.8 4.6 1.2 6.6-5.9-3.2-5.9 3.2 1.2-6.6L2.5 9.5l6.6-.9z",
};

export const Icon = ({ name }) => html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${ICONS[name]} /></svg>`;

export const Avatar = ({ user }) =>
  html`<span class="avatar" aria-hidden="true" data-letter=${[...user][0]} style=${{ "--hue": hue(user) }} />`;

export function Title({ item }) {
  const { name, year } = titleParts(item);
  return html`<span class="name">${name}</span>${year && html` <span class="year">${year}</span>`}`;
}

/** Runs one action at a time, and says when it fails. */
export function useAction() {
  const [busy, setBusy] = useState(false);
  async function run(action) {
    if (busy) return;
    setBusy(true);
    try {
      await action();
    } catch (error) {
      say(error.message, { failed: true });
    }
    setBusy(false);
  }
  return [busy, run];
}

export function Button({ onClick, children, ...rest }) {
  const [busy, run] = useAction();
  return html`<button type="button" aria-busy=${busy} onClick=${() => run(onClick)} ...${rest}>${children}</button>`;
}

/** `onSubmit` gets the fields' `FormData`. The form is cleared once that succeeds. */
export function Form({ onSubmit, submit, children, ...rest }) {
  const [busy, run] = useAction();
  function send(event) {
    const form = event.currentTarget;
    event.preventDefault();
    run(async () => {
      await onSubmit(new FormData(form));
      form.reset();
    });
  }
  return html`<form onSubmit=${send} ...${rest}>${children}<button class="primary" aria-busy=${busy}>${submit}</button></form>`;
}

export const Field = ({ label, ...rest }) =>
  html`<label class="field">${label}<input autocomplete="off" ...${rest} /></label>`;

export const Failure = ({ answer }) => answer.error && html`
  <div class="notice failed" role="alert"><p>${answer.error.message}</p><button onClick=${answer.retry}>Try again</button></div>`;

/** What `children` makes of an answer, once there is one. */
export const Loaded = ({ answer, children }) => html`
  <${Failure} answer=${answer} />
  ${answer.data ? children(answer.data) : !answer.error && html`<p class="loading" role="status">Loading…</p>`}`;

export const Card = ({ title, hint, children, ...rest }) => html`
  <section class="card" ...${rest}><h2>${title}</h2>${hint && html`<p class="quiet">${hint}</p>`}${children}</section>`;

export const Heading = ({ over, children }) =>
  html`<div class="heading">${over && html`<p class="eyebrow">${over}</p>`}<h1>${children}</h1></div>`;

export const PersonRow = ({ user, note, children }) => html`
  <li><${Avatar} user=${user} /><span class="grow"><b>${user}</b>${note && html`<small>${note}</small>`}</span>
    <span class="actions">${children}</span></li>`;

/** A bar filled to a share from 0 to 1. The text beside it is what a screen reader hears. */
export const Bar = ({ share }) =>
  html`<span class="bar" aria-hidden="true" style=${{ "--share": Math.min(Math.max(share, 0), 1) }} />`;

/** `columns` maps each heading to a function of a row. A column with no value is left out. */
export function Table({ label, rows, columns }) {
  const shown = Object.entries(columns).filter(([, cell]) => rows.some((row) => cell(row) != null));
  return html`<div class="scroll" tabindex="0" role="group" aria-label=${label}><table>
    <thead><tr>${shown.map(([name]) => html`<th scope="col">${name}</th>`)}</tr></thead>
    <tbody>${rows.map((row) => html`<tr>${shown.map(([, cell]) => html`<td>${cell(row) ?? "–"}</td>`)}</tr>`)}</tbody>
  </table></div>`;
}

/** Terms and their figures, without those that the method does not define. */
export function Figures({ pairs }) {
  const defined = Object.entries(pairs).filter(([, value]) => value != null);
  return defined.length > 0 &&
    html`<dl class="figures">${defined.map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`;
}
