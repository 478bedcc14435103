// The list: each item with its reason and every member's predicted rating.

import { bar, byId, fill, html, quiet } from "./dom.js";
import { rating, titleOf } from "./format.js";

/** `baseline` is the list under "average", where another strategy is in force. */
export function drawList(answer, baseline, scale, toggle) {
  const before = baseline && new Map(baseline.items.map(({ item, rank }) => [item, rank]));
  fill(byId("list"), answer.items.map((item) => html("li", { "data-item": item.item },
    html("div", { class: "entry" },
      html("span", { class: "rank", "aria-hidden": "true" }, item.rank),
      html("div", {},
        html("h3", {},
          html("button", { "aria-controls": "why", onclick: () => toggle(item.item) }, titleOf(item)),
          before && move(item.rank, before.get(item.item))),
        quiet(item.reason)),
      item.rating !== null &&
        html("p", { class: "group-rating" }, html("b", {}, rating(item.rating)), " ", html("small", {}, "together")),
      predictions(item, answer.members, scale)))));
  fill(byId("notes"), answer.notes.map(quiet));
}

/** Mark the open item, and return its row if it is on the list. */
export function markOpen(item) {
  const rows = [...byId("list").children];
  for (const row of rows) {
    row.querySelector("h3 button").setAttribute("aria-expanded", String(row.dataset.item === item));
  }
  return rows.find((row) => row.dataset.item === item);
}

function move(rank, before) {
  if (before === rank) return null;
  const text = before ? `${before > rank ? "up" : "down"} ${Math.abs(before - rank)}` : "new";
  return html("span", { class: `badge ${before < rank ? "loss" : "gain"}` }, text);
}

function predictions(item, members, scale) {
  const values = new Map(Object.entries(item.predictions));
  if (!values.size || !scale) return null;
  const [low, high] = scale;
  return html("ul", { class: "predictions", "aria-label": "Predicted ratings" }, members.map((user) => {
    const value = values.get(user), share = ((value ?? low) - low) / (high - low);
    return html("li", { class: value < (low + high) / 2 - 0.05 && "low" },
      html("span", { title: user }, user), " ", html("b", {}, rating(value) ?? "–"), bar(share));
  }));
}
