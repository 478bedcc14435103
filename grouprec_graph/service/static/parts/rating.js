// Giving, changing and removing one person's rating.

import { get, write } from "../lib/api.js";
import { nameOf, number } from "../lib/format.js";
import { useAnswer, useSession } from "../lib/state.js";
import { html } from "../lib/view.js";
import { Button, Field, Form, Icon, Loaded, Title } from "./controls.js";
import { say } from "./messages.js";
import { Sheet } from "./sheet.js";

const MOST_BUTTONS = 11;

export const useRatings = (user) => useAnswer(user ?? null, () => get("ratings", { user }));

/** `before` is the rating that this replaces, and `seen` whether it replaces that mark. */
export async function rate(user, item, value, { before, seen } = {}) {
  const who = { user, item: item.item };
  await (value === null ? write("unrate", who) : write("rate", { ...who, value }));
  async function undo() {
    if (before) return write("rate", { ...who, value: before.rating, at: before.at && new Date(before.at).toISOString() });
    await write("unrate", who);
    if (seen) await write("seen", who);
  }
  say(value === null ? `Removed the rating of ${nameOf(item)}.` : `${user} gave ${nameOf(item)} ${number(value)}.`, { undo });
}

/** A write that the opposite write takes back. */
export async function undoable(path, opposite, fields, text) {
  await write(path, fields);
  say(text, { undo: () => write(opposite, fields) });
}

export const markSeen = (user, item) =>
  undoable("seen", "unseen", { user, item: item.item }, `Marked ${nameOf(item)} as seen.`);

/** Offers only the values that the data uses. */
export function Stars({ label, value, onRate }) {
  const { stats: { scale }, catalog: { step } } = useSession();
  if (!scale) return html`<${Button} class="yes" aria-pressed=${value != null} onClick=${() => onRate(1)}>I like it<//>`;
  const [low, high] = scale, size = step ? Math.floor((high - low) / step + 1e-9) + 1 : Infinity;
  if (size > MOST_BUTTONS) {
    return html`<${Form} class="inline" submit="Rate" onSubmit=${(form) => onRate(Number(form.get("value")))}>
      <${Field} label="${label}, ${low} to ${high}" name="value" type="number" required min=${low} max=${high}
        step=${step ?? "any"} defaultValue=${value} /><//>`;
  }
  const values = Array.from({ length: size }, (_, at) => Number((low + at * step).toFixed(6)));
  return html`<div class="stars" role="group" aria-label=${label}>${values.map((one) => html`
    <${Button} key=${one} class=${one <= value && "lit"} aria-pressed=${one === value} aria-label="${one} of ${high}"
      onClick=${() => onRate(one)}><${Icon} name="star" />${one}<//>`)}</div>`;
}

export function RateSheet({ user, item, onClose }) {
  const ratings = useRatings(user);
  const closing = (action) => async (...given) => {
    await action(...given);
    onClose();
  };
  return html`<${Sheet} over="Rating as ${user}" title=${html`<${Title} item=${item} />`} onClose=${onClose}>
    <${Loaded} answer=${ratings}>${(own) => {
      const [before, seen] = [own.items, own.seen].map((all) => all.find((one) => one.item === item.item));
      const give = closing((value) => rate(user, item, value, { before, seen }));
      return html`
        <${Stars} label="Rating" value=${before?.rating} onRate=${give} />
        ${before && html`<${Button} onClick=${() => give(null)}>Remove the rating of ${number(before.rating)}<//>`}
        ${!before && !seen && html`<${Button} onClick=${closing(() => markSeen(user, item))}>Seen it, no rating<//>`}`;
    }}<//>
  <//>`;
}
