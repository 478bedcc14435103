// An explanation reduced to what a picture can hold: the strongest parts, and the rest summed.
//
// A source is a person, or a kind of term that has no person. It has an edge from each member on
// whose behalf it speaks. The sources' values still add up to the score.

import { KINDS, capital, count, number, sum } from "../lib/format.js";

const MOST_MEMBERS = 6, MOST_PEOPLE = 7, MOST_TRUSTED = 2;

const strength = (source) => sum(source.terms.map((term) => Math.abs(term.contribution)));
const strongestFirst = (a, b) => strength(b) - strength(a);
const total = (terms) => sum(terms.map((term) => term.contribution));

/** The first `most` and the others, but never a remainder of one. */
const split = (all, most) => (all.length > most + 1 ? [all.slice(0, most), all.slice(most)] : [all, []]);

export function flows(why) {
  const members = memberNodes(why);
  const nodeOf = new Map(members.flatMap((node) => node.users.map((user) => [user, node])));
  const sources = sourceNodes(why);
  for (const source of sources) {
    source.value = total(source.terms);
    source.edges = edges(source, nodeOf);
  }
  return { members, sources };
}

/** By member's node. One member may trust a person whom another merely resembles. */
function edges(source, nodeOf) {
  const found = new Map();
  function add(member, kind, value) {
    const node = nodeOf.get(member), before = found.get(node) ?? { kind, value: 0 };
    const tone = source.kind === "other" ? "other" : kind === "trust" ? kind : before.kind;
    found.set(node, { kind: tone, value: before.value + value });
  }
  for (const { member, kind, contribution } of source.terms) {
    const users = member === null ? [...nodeOf.keys()] : [member]; // null: for the whole group
    for (const user of users) add(user, kind, contribution / users.length);
  }
  for (const member of source.trustedBy) add(member, "trust", 0);
  return found;
}

function memberNodes(why) {
  const size = (view) => Math.abs(view.contribution ?? 0);
  const [shown, rest] = split([...why.views].sort((a, b) => size(b) - size(a)), MOST_MEMBERS);
  const nodes = why.views.filter((view) => shown.includes(view))
    .map(({ user, rating, seen }) => ({ label: user, users: [user], rating, seen }));
  if (rest.length) nodes.push({ label: `${rest.length} more`, users: rest.map(({ user }) => user) });
  return nodes;
}

function sourceNodes(why) {
  const people = new Map(), others = new Map();
  const find = (map, key, facts) => {
    if (!map.has(key)) map.set(key, { ...facts, terms: [], trustedBy: [] });
    return map.get(key);
  };
  const person = ({ user, rating }) => find(people, user,
    { user, label: user, kind: "neighbor", detail: rating === null ? "liked it" : `rated ${number(rating)}` });
  for (const term of why.terms) {
    const byPerson = term.user !== null && term.kind !== "own-rating";
    const source = byPerson ? person(term) : find(others, term.kind, { label: capital(KINDS[term.kind]), kind: "other" });
    source.terms.push(term);
    if (term.kind === "trust") source.kind = "trust";
  }
  for (const rated of why.trusted) Object.assign(person(rated), { kind: "trust" }).trustedBy.push(rated.member);

  // Trusted people move the group's rating even with no term, so a few are drawn whatever their size.
  const [strongest, weaker] = split([...people.values()].sort(strongestFirst), MOST_PEOPLE);
  const trusted = weaker.filter(({ kind }) => kind === "trust").slice(0, MOST_TRUSTED);
  const rest = weaker.filter((source) => !trusted.includes(source));
  const summed = {
    label: count(rest.length, "other"),
    kind: "other",
    terms: rest.flatMap(({ terms }) => terms),
    trustedBy: rest.flatMap(({ trustedBy }) => trustedBy),
  };
  return [...strongest, ...trusted, ...(rest.length ? [summed] : []), ...[...others.values()].filter(strength)];
}
