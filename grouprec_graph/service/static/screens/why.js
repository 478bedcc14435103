// Why an item is or is not listed: reasons for a member, and every figure for the host.

import { get, post } from "../lib/api.js";
import { KINDS, capital, count, nameOf, number, percent, plain, rating, signed, sum, titleOf, whole } from "../lib/format.js";
import { amended } from "../lib/route.js";
import { useAnswer, useSession } from "../lib/state.js";
import { html, useState } from "../lib/view.js";
import { Button, Figures, Loaded, PersonRow, Table, Title } from "../parts/controls.js";
import { Graph } from "../parts/graph.js";
import { undoable } from "../parts/rating.js";
import { Sheet } from "../parts/sheet.js";

const MOST_ROWS = 200, MOST_SHARED = 50, MOST_OWN = 3;
const BASES = {
  ratings: "Their own ratings speak for them",
  trust: "The people they trust speak for them",
  popularity: "No ratings yet, so popular taste stands in",
  nothing: "Nothing speaks for them yet",
};

export function Why({ item, question, listed, actions, onClose }) {
  const { host, user } = useSession(), [person, setPerson] = useState(null);
  const answer = useAnswer([item, question], () => post("explain/item", { ...question, item })), { data } = answer;
  const title = data ?? listed;
  const veto = () => undoable("avoid", "unavoid", { user, items: [item] }, `${nameOf(data)} stays off your lists.`);
  return html`<${Sheet} wide=${host} onClose=${onClose} over=${data && data.status !== "listed" ? "Why not this one" : "Why this one"}
    title=${title ? html`<${Title} item=${title} />` : "One moment"}>
    <${Loaded} answer=${answer}>${(why) => html`
      <p class="lead">${why.status === "listed" ? why.reason : plain(why.verdict)}</p>
      ${user && listed && Object.hasOwn(listed.personal, user) && html`<p class="personal"><b>Just for you</b> ${listed.personal[user]}</p>`}
      <p class="quiet">${why.status === "listed" && why.verdict} ${["listed", "outranked"].includes(why.status) && why.decided}</p>
      <div class="actions">${actions(why)}</div>
      ${host ? html`<${Workings} why=${why} openPerson=${setPerson} />` : html`<${Reasons} views=${why.views} />`}
      <${Similar} item=${why.item} />
      ${user && why.status !== "vetoed" && html`<${Button} class="link" onClick=${veto}>Never suggest this to me<//>`}`}<//>
  <//>
  ${person !== null && html`<${Neighbor} question=${{ ...question, item, neighbor: person }} why=${data} onClose=${() => setPerson(null)} />`}`;
}

function Similar({ item }) {
  const [open, setOpen] = useState(false), answer = useAnswer(open ? item : null, () => get("similar", { item, n: 5 }));
  return html`<details onToggle=${({ target }) => setOpen(target.open)}><summary>More like this</summary>
    ${open && html`<${Loaded} answer=${answer}>${({ items }) => !items.length ? html`<p class="quiet">Nothing is known to be like it.</p>` : html`
      <ul class="rows">${items.map((one) => html`<li><span class="grow">
        <a href=${amended({ why: one.item })}><${Title} item=${one} /></a><small>${one.reason}</small></span></li>`)}</ul>`}<//>`}
  </details>`;
}

/** Only the reader's own view names any rating. */
function Reasons({ views }) {
  const own = views.flatMap(({ because }) => because);
  const side = (title, raised) => {
    const some = own.filter((one) => one.raised === raised).slice(0, MOST_OWN);
    return some.length > 0 && html`<div><h3>${title}</h3><ul class="rows">${some.map((one) => html`<li>
      <span class="grow"><span><${Title} item=${one} /></span></span><small>You gave it ${number(one.rating)}</small></li>`)}</ul></div>`;
  };
  return html`${side("Ratings of yours that speak for it", true)}${side("Ratings of yours that speak against it", false)}
    <details><summary>Who speaks for whom</summary><ul class="rows">${views.map((view) =>
      html`<${PersonRow} user=${view.user} note=${view.seen ? "Has seen it" : BASES[view.basis]} />`)}</ul></details>`;
}

function Workings({ why, openPerson }) {
  const person = ({ user }) => user && html`<button class="link" aria-haspopup="dialog" onClick=${() => openPerson(user)}>${user}</button>`;
  const section = (title, rows, columns) => rows.length > 0 && html`<details><summary>${title}</summary>
    <${Table} label=${title} rows=${rows.slice(0, MOST_ROWS)} columns=${columns} />
    ${rows.length > MOST_ROWS && html`<p class="quiet">And ${whole(rows.length - MOST_ROWS)} more${"contribution" in rows[0] &&
      `, which add ${signed(sum(rows.slice(MOST_ROWS).map((row) => row.contribution)))}`}.</p>`}</details>`;
  const has = (kind) => why.terms.some((term) => term.kind === kind), voters = new Set(why.terms.map(({ user }) => user));
  return html`
    ${why.terms.some(({ contribution }) => Math.abs(contribution) > 1e-9) && html`
      <${Graph} why=${why} openPerson=${openPerson} />
      <ul class="legend" aria-label="Legend">
        ${has("neighbor") && html`<li class="neighbor">Similar taste</li>`}
        ${(why.trusted.length > 0 || has("trust")) && html`<li class="trust">Trust</li>`}
        ${why.trusted.some(({ user }) => !voters.has(user)) && html`<li class="trust indirect">Moves the rating only</li>`}
        ${why.terms.some(({ contribution }) => contribution < 0) && html`<li class="against">Counts against</li>`}
      </ul>
      <p class="quiet">A thicker line adds more support, and support sets the order. The ratings below are a separate guess, at how
        much you would enjoy it. Select a person to see why they count.</p>`}
    <${Figures} pairs=${{
      "Members alone": rating(why.members_rating),
      "People they trust": rating(why.trusted_rating),
      "Say of the trusted": why.trusted_rating === null ? null : percent(why.balance),
      "Together": rating(why.rating),
      "Disagreement": why.disagreement?.toFixed(2),
    }} />
    <div>
      ${section("Each member's part", why.views, {
        "Member": (view) => view.user,
        "Rests on": (view) => view.basis,
        "Rating": (view) => (view.rating === null ? null : rating(view.rating) + (view.seen ? " (their own)" : "")),
        "Say": (view) => percent(view.say),
        "Adds": (view) => number(view.contribution),
      })}
      ${section("Own ratings that moved the guess", why.views.flatMap(({ user, because }) => because.map((one) => ({ ...one, user }))), {
        "Member": (row) => row.user,
        "Title": titleOf,
        "Rated": (row) => number(row.rating),
        "Moves it": (row) => signed(row.contribution),
      })}
      ${section("Trusted people who rated it", why.trusted, {
        "Who": person,
        "Trusted by": (row) => row.member,
        "Trust": (row) => number(row.trust),
        "Rated": (row) => number(row.rating),
      })}
      ${section(`The score, in ${count(why.terms.length, "part")}`, why.terms, {
        "Who": person,
        "Through": (term) => KINDS[term.kind],
        "For": (term) => term.member,
        "Rated": (term) => number(term.rating),
        "Review reads as": (term) => number(term.inferred),
        "Adds": (term) => signed(term.contribution),
      })}
    </div>`;
}

function Neighbor({ question, why, onClose }) {
  const answer = useAnswer(question, () => post("explain/neighbor", question));
  return html`<${Sheet} title="Why ${question.neighbor}?" onClose=${onClose}><${Loaded} answer=${answer}>${(found) => {
    const [adds] = Object.values(found.contributions);
    const related = found.links.filter((link) => link.chosen || link.shared.length || link.trusts || link.trusted_by)
      .sort((a, b) => (b.similarity ?? 0) - (a.similarity ?? 0));
    const strangers = found.links.length - related.length;
    return html`
      <p>${found.verdict} ${adds !== undefined && `They add ${number(adds)} to the score of ${nameOf(why)}, which is ${number(why.score)}.`}</p>
      <div>${related.map((link, at) => html`<${Link} found=${found} link=${link} open=${at === 0} />`)}</div>
      ${strangers > 0 && html`<p class="quiet">Nothing links them to ${count(strangers, related.length ? "other member" : "member")}.</p>`}
      ${found.notes.map((note) => html`<p class="quiet">${plain(note)}</p>`)}`;
  }}<//><//>`;
}

function Link({ found: { neighbor, method }, link, open }) {
  const more = link.shared.length - MOST_SHARED;
  return html`<details open=${open}>
    <summary>With ${link.member}: ${count(link.shared.length, "title")} in common${link.trusts ? ", and trusted" : ""}</summary>
    <${Figures} pairs=${{
      "Rank among candidates": whole(link.rank),
      "Similarity": method === "blend" ? null : number(link.similarity),
      ...Object.fromEntries(Object.entries(link.parts).map(([name, value]) => [capital(name), number(value)])),
      "Trust in them": number(link.trusts),
      "Their trust in return": number(link.trusted_by),
    }} />
    ${link.shared.length > 0 && html`<${Table} label="Rated by both ${link.member} and ${neighbor}" rows=${link.shared.slice(0, MOST_SHARED)} columns=${{
      "Both rated": titleOf,
      [`${link.member}'s rating`]: (row) => number(row.member_rating),
      [`${neighbor}'s rating`]: (row) => number(row.neighbor_rating),
    }} />`}
    ${more > 0 && html`<p class="quiet">And ${whole(more)} more.</p>`}
  </details>`;
}
