// The dialog that says why one person was chosen.

import { figures, html, quiet, table } from "./dom.js";
import { capital, count, number, titleOf, whole } from "./format.js";
import { openDialog } from "./messages.js";

const MOST_SHARED = 50;

export function showPerson(answer, why) {
  const [adds] = Object.values(answer.contributions);
  const related = answer.links
    .filter((link) => link.chosen || link.shared.length || link.trusts || link.trusted_by)
    .sort((a, b) => (b.similarity ?? 0) - (a.similarity ?? 0));
  const strangers = answer.links.length - related.length;
  openDialog(`Why ${answer.neighbor}?`,
    html("p", {}, answer.verdict,
      adds !== undefined && ` They add ${number(adds)} to the score of ${titleOf(why)}, which is ${number(why.score)}.`),
    html("div", {}, related.map((link, at) => withMember(answer, link, at === 0))),
    strangers > 0 && quiet(`Nothing links them to ${count(strangers, related.length ? "other member" : "member")}.`),
    answer.notes.map(quiet));
}

function withMember({ neighbor, method }, link, open) {
  const parts = Object.entries(link.parts).map(([name, value]) => [capital(name), number(value)]);
  const more = link.shared.length - MOST_SHARED;
  return html("details", { open },
    html("summary", {}, `With ${link.member}`,
      html("small", {}, `${count(link.shared.length, "item")} in common`),
      link.trusts && html("span", { class: "badge trust" }, "trusted")),
    figures({
      "Rank among candidates": whole(link.rank),
      "Similarity": method === "blend" ? null : number(link.similarity),
      ...Object.fromEntries(parts),
      "Trust in them": number(link.trusts),
      "Their trust in return": number(link.trusted_by),
    }),
    link.shared.length > 0 && table(`Rated by both ${link.member} and ${neighbor}`, link.shared.slice(0, MOST_SHARED), {
      "Both rated": titleOf,
      [`${link.member}'s rating`]: (row) => number(row.member_rating),
      [`${neighbor}'s rating`]: (row) => number(row.neighbor_rating),
    }),
    more > 0 && quiet(`And ${whole(more)} more.`));
}
