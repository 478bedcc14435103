// The panel that explains one item.

import { byId, figures, fill, html, quiet, table } from "./dom.js";
import { KINDS, count, number, percent, rating, signed, sum, titleOf, whole } from "./format.js";
import { drawGraph } from "./graph.js";

const MOST_ROWS = 200;
let watcher;

export function drawWhy(why, actions, openPerson) {
  const picture = html("div", { class: "graph" });
  fill(byId("why"),
    html("header", {},
      html("div", {},
        html("p", { class: "eyebrow" }, why.status === "listed" ? "Why this one" : "Why not this one"),
        html("h2", { id: "why-title", tabindex: -1 }, titleOf(why))),
      actions),
    html("p", {}, `${why.verdict} ${why.decided}`),
    why.terms.length > 0 && [picture, legend(why)],
    figures({
      "Members alone": rating(why.members_rating),
      "People they trust": rating(why.trusted_rating),
      "Say of the trusted (λ)": why.trusted_rating === null ? null : percent(why.balance),
      "Together": rating(why.rating),
      "Disagreement": why.disagreement?.toFixed(2),
    }),
    details(why, openPerson));
  let drawnAt = 0;
  const draw = () => {
    const width = picture.clientWidth;
    if (width && width !== drawnAt) fill(picture, drawGraph(why, (drawnAt = width), openPerson));
  };
  draw();
  watcher?.disconnect();
  watcher = new ResizeObserver(() => requestAnimationFrame(draw));
  watcher.observe(picture);
}

function legend(why) {
  const key = (kind, text) => html("li", { class: kind }, text);
  const voters = new Set(why.terms.map(({ user }) => user));
  return [
    html("ul", { class: "legend", "aria-label": "Legend" },
      why.terms.some(({ kind }) => kind === "neighbor") && key("neighbor", "Shared items"),
      (why.trusted.length > 0 || why.terms.some(({ kind }) => kind === "trust")) && key("trust", "Trust"),
      why.trusted.some(({ user }) => !voters.has(user)) && key("trust indirect", "Moves the rating only"),
      why.terms.some(({ contribution }) => contribution < 0) && key("against", "Counts against")),
    quiet("A thicker line adds more to the score. Select a person to see why they were chosen."),
  ];
}

function details(why, openPerson) {
  const person = ({ user }) => user &&
    html("button", { class: "link", "aria-haspopup": "dialog", onclick: () => openPerson(user) }, user);
  const section = (title, ...content) => html("details", {}, html("summary", {}, title), content);
  const rest = why.terms.slice(MOST_ROWS).map(({ contribution }) => contribution);
  return html("div", {},
    section("Each member's part", table("Members", why.views, {
      "Member": (view) => view.user,
      "Rests on": (view) => view.basis,
      "Rating": (view) => view.rating === null ? null : rating(view.rating) + (view.seen ? " (their own)" : ""),
      "Say": (view) => percent(view.say),
      "Adds": (view) => number(view.contribution),
    })),
    why.trusted.length > 0 && section("Trusted people who rated it", table("Trusted people", why.trusted.slice(0, MOST_ROWS), {
      "Who": person,
      "Trusted by": (row) => row.member,
      "Trust": (row) => number(row.trust),
      "Rated": (row) => number(row.rating),
    }), why.trusted.length > MOST_ROWS && quiet(`And ${whole(why.trusted.length - MOST_ROWS)} more.`)),
    why.terms.length > 0 && section(`The score of ${number(why.score)}, in ${count(why.terms.length, "part")}`,
      table("Parts of the score", why.terms.slice(0, MOST_ROWS), {
        "Who": person,
        "Through": (term) => KINDS[term.kind],
        "For": (term) => term.member,
        "Rated": (term) => number(term.rating),
        "Review reads as": (term) => number(term.inferred),
        "Adds": (term) => signed(term.contribution),
      }),
      rest.length > 0 && quiet(`And ${count(rest.length, "smaller part")}: ${signed(sum(rest))}.`)));
}
