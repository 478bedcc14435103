// How well the list serves each member, and who gains from the strategy.

import { bar, byId, fill, html, quiet } from "./dom.js";
import { percent, rating, signed, sum, words } from "./format.js";

const SERVED = {
  legend: "100% is the list that they would get alone.",
  of: (answer, user) => answer.shares.find((share) => share.user === user)?.served ?? null,
  text: percent,
  share: (value) => value,
  change: (now, before) => Math.round(100 * now) - Math.round(100 * before),
};

/** For the methods that define no share: the mean of a member's predicted ratings. */
const predicted = (scale) => ({
  legend: "Each member's mean predicted rating of the list.",
  of(answer, user) {
    const values = answer.items.map((item) => item.predictions[user]).filter(Number.isFinite);
    return values.length ? sum(values) / values.length : null;
  },
  text: rating,
  share: (value) => (value - scale[0]) / (scale[1] - scale[0]),
  change: (now, before) => Math.round(100 * (now - before)) / 100,
});

export function drawGains(answer, baseline, scale) {
  const measure = answer.shares.some(({ served }) => served !== null) ? SERVED : predicted(scale);
  const rows = answer.members
    .map((user) => ({ user, value: measure.of(answer, user), before: baseline && measure.of(baseline, user) }))
    .filter(({ value }) => value !== null)
    .map((row) => ({ ...row, change: row.before === null ? 0 : measure.change(row.value, row.before) }));
  byId("gains").hidden = rows.length < 2;
  const same = rows.every(({ change }) => !change) ? "nobody gains or loses" : "changes are marked";
  fill(byId("gains"),
    html("h2", { id: "gains-title" }, baseline ? `Who gains from “${words(answer.strategy)}”` : "Who is served"),
    quiet(measure.legend + (baseline ? ` Against “Average”, ${same}.` : "")),
    html("ul", { class: "gains" }, rows.map(({ user, value, change }) => html("li", {},
      html("span", { title: user }, user), " ",
      html("b", {}, measure.text(value), " ",
        change !== 0 && html("span", { class: `badge ${change > 0 ? "gain" : "loss"}` }, signed(change))),
      bar(measure.share(value))))));
}
