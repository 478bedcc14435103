// The group's list.

import { post } from "../lib/api.js";
import { hue, nameOf, percent, plain } from "../lib/format.js";
import { amend, amended, href, useRoute } from "../lib/route.js";
import { useAnswer, useSession } from "../lib/state.js";
import { html, useState } from "../lib/view.js";
import { Bar, Card, Loaded, Title } from "../parts/controls.js";
import { ItemFinder } from "../parts/finder.js";
import { RateSheet } from "../parts/rating.js";
import { Filters, optionsOf } from "./filters.js";
import { Vote, Voters } from "./votes.js";
import { Why } from "./why.js";

const PAGE = 10, MOST_TAGS = 4;

export function List({ who, evening, version }) {
  const { query } = useRoute(), session = useSession(), { host, user } = session;
  const n = Number(query.get("n")) || PAGE, question = { ...who, ...optionsOf(query, session), n };
  const answer = useAnswer(question, () => post("recommend", question), { version });
  const [rating, setRating] = useState(null), why = query.get("why");
  const actions = (item) => html`
    ${evening?.voter && html`<${Vote} evening=${evening} item=${item} />`}
    ${user && html`<button class="plain" aria-label="Seen it: ${nameOf(item)}" onClick=${() => setRating(item)}>Seen it</button>`}`;
  const pickButton = (item) => evening && html`<button class="primary" onClick=${() => evening.pick(item)}>Pick this</button>`;

  return html`<section class="listing" aria-label="Suggestions">
    <${Filters} />
    <${Loaded} answer=${answer}>${({ items, notes, shares }) => {
      const best = Math.max(...items.map(({ score }) => score ?? 0));
      const newcomer = shares.some((share) => share.user === user && share.basis !== "ratings");
      return html`
        ${newcomer && html`<div class="notice"><p>This list does not know your taste yet.</p>
          <a class="button primary" href=${href("me", { tab: "start" })}>Get started</a></div>`}
        ${host && best > 0 && html`<p class="quiet">Support sets the order: how strongly each title is backed for these people, beside the strongest.</p>`}
        <ol id="list" aria-busy=${Boolean(answer.busy)}>${items.map((item) => html`
          <li key=${item.item} class="film" style=${{ "--hue": hue(item.tags[0] ?? item.item) }}>
            <span class="stub" aria-hidden="true">${item.rank}</span>
            <div class="about">
              <div class="top"><h3><${Title} item=${item} /></h3>
                <a href=${amended({ why: item.item })} aria-label="Why ${nameOf(item)}?">Why?</a></div>
              ${item.tags.length > 0 && html`<p class="tags">${item.tags.slice(0, MOST_TAGS).join(" · ")}</p>`}
              <p class="reason">${item.reason}</p>
              ${user && Object.hasOwn(item.personal, user) && html`<p class="personal"><b>Just for you</b> ${item.personal[user]}</p>`}
              ${best > 0 && item.score >= 0 && html`<p class="support"><${Bar} share=${item.score / best} />${percent(item.score / best)} support</p>`}
              <${Voters} votes=${evening?.votes.find((one) => one.item === item.item)} />
              <div class="actions">
                ${actions(item)}
                ${evening && html`<button class="plain" aria-label="Pick ${nameOf(item)}" onClick=${() => evening.pick(item)}>Pick</button>`}
              </div>
            </div>
          </li>`)}</ol>
        ${!items.length && html`<p class="empty">Nothing is left to suggest. Try fewer filters, or allow what some of you have seen.</p>`}
        ${notes.map((note) => html`<p class="quiet">${plain(note)}</p>`)}
        ${(items.length >= n || answer.busy) && html`<button class="more" aria-busy=${Boolean(answer.busy)}
          onClick=${() => answer.busy || amend({ n: n + PAGE }, { replace: true })}>Show more</button>`}`;
    }}<//>
    <${Card} title="Something else in mind?">
      <${ItemFinder} label="Look up a title" onPick=${({ item }) => amend({ why: item })} />
    <//>
    ${why !== null && html`<${Why} key=${why} item=${why} question=${question}
      listed=${answer.data?.items.find(({ item }) => item === why)} onClose=${() => amend({ why: null }, { replace: true })}
      actions=${(item) => item.status !== "chosen" && [actions(item), pickButton(item)]} />`}
    ${rating && html`<${RateSheet} user=${user} item=${rating} onClose=${() => setRating(null)} />`}
  </section>`;
}
