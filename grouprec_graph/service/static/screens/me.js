// One person's own: ratings, vetoes, trust and data. The host can open anyone's.

import { get, signOut, write } from "../lib/api.js";
import { count, day, folded, nameOf, number, tagName, titleOf } from "../lib/format.js";
import { amend, amended, go, href, useRoute } from "../lib/route.js";
import { useAnswer, useSession } from "../lib/state.js";
import { html, useEffect, useState } from "../lib/view.js";
import { Button, Card, Field, Heading, Icon, Loaded, PersonRow, Title, useAction } from "../parts/controls.js";
import { ItemFinder, PersonFinder } from "../parts/finder.js";
import { confirm, say } from "../parts/messages.js";
import { RateSheet, undoable, useRatings } from "../parts/rating.js";
import { Requests } from "../parts/waiting.js";
import { hostAs } from "./club.js";
import { TagPicker } from "./filters.js";
import { Start } from "./start.js";

const PAGE = 30;
const TABS = {
  ratings: ["Ratings", Ratings],
  start: ["Get started", Start],
  vetoes: ["Vetoes", Vetoes],
  trust: ["Trust", Trust],
  data: ["My data", Data],
};

export function Me() {
  const { query } = useRoute(), session = useSession(), user = (session.host && query.get("user")) || session.user;
  if (user) return html`<${Person} key=${user} user=${user} />`;
  return html`<${Heading}>Who are you?<//>
    <${Card} title="Choose your name" hint="This browser will vote and rate as that person.">
      <${PersonFinder} label="Your name" onPick=${(one) => hostAs.set(one)} />
      <p class="quiet">Not there yet? <a href=${href("club")}>Add yourself to the club</a>.</p>
    <//>`;
}

function Person({ user }) {
  const { query } = useRoute(), session = useSession(), ratings = useRatings(user);
  const account = useAnswer(user, () => get("account", { user }), { every: 5 });
  const tab = Object.hasOwn(TABS, query.get("tab")) ? query.get("tab") : ratings.data && (ratings.data.items.length ? "ratings" : "start");
  useEffect(() => void (tab && amend({ tab }, { replace: true })), [tab, query.has("tab")]);
  const View = TABS[tab]?.[1];
  return html`
    <div class="titlebar"><${Heading} over=${user === session.user ? "Me" : "As the host, you are editing"}>${user}<//>
      ${session.host && (user === session.user
        ? html`<button onClick=${() => (hostAs.set(null), go(href("me")))}>Switch person</button>`
        : html`<button onClick=${() => hostAs.set(user)}>This is me</button>`)}</div>
    <nav class="tabs" aria-label="My pages">${Object.entries(TABS).map(([name, [label]]) =>
      html`<a href=${amended({ tab: name })} aria-current=${name === tab ? "page" : null}>${label}</a>`)}</nav>
    <${Loaded} answer=${ratings}>${(history) => html`<${Loaded} answer=${account}>${(own) => html`
      <${Requests} account=${own} />
      <${View} user=${user} account=${own} history=${history} rated=${history.items.length} />`}<//>`}<//>`;
}

function Ratings({ user, history: { items, seen } }) {
  const [open, setOpen] = useState(null), [text, setText] = useState(""), [most, setMost] = useState(PAGE);
  const matching = [...items, ...seen].filter((one) => folded(`${titleOf(one)} ${nameOf(one)}`).includes(folded(text)));
  const unsee = (one) => undoable("unseen", "seen", { user, item: one.item }, `${nameOf(one)} can be suggested again.`);
  return html`<div class="columns">
    <div class="side"><${Card} title="Rate something"><${ItemFinder} label="Find a title" onPick=${setOpen} /><//></div>
    <${Card} title=${count(items.length, "rating") + (seen.length ? `, ${seen.length} more seen` : "")} id="ratings">
      ${items.length + seen.length > 10 && html`<${Field} label="Search these" type="search" value=${text} onInput=${({ target }) => setText(target.value)} />`}
      <ul class="rows">${matching.slice(0, most).map((one) => html`<li key=${one.item}>
        <span class="grow"><span><${Title} item=${one} /></span><small>${"rating" in one ? day(one.at) : "Seen, not rated"}</small></span>
        ${"rating" in one
          ? html`<button class="score" aria-label="${nameOf(one)}: rated ${number(one.rating)}. Change" onClick=${() => setOpen(one)}><${Icon} name="star" />${number(one.rating)}</button>`
          : html`<span class="actions"><${Button} class="plain" aria-label="Not seen: ${nameOf(one)}" onClick=${() => unsee(one)}>Not seen<//>
            <button aria-label="Rate ${nameOf(one)}" onClick=${() => setOpen(one)}>Rate</button></span>`}
      </li>`)}</ul>
      ${matching.length > most && html`<button class="more" onClick=${() => setMost(most + 3 * PAGE)}>Show more</button>`}
    <//>
    ${open && html`<${RateSheet} user=${user} item=${open} onClose=${() => setOpen(null)} />`}
  </div>`;
}

function Vetoes({ user, account: { avoided_tags: tags, avoided_items: items } }) {
  const [busy, run] = useAction();
  const avoid = (what, name) => undoable("avoid", "unavoid", { user, ...what }, `${name} stays off your lists.`);
  const lift = (what, name) => undoable("unavoid", "avoid", { user, ...what }, `${name} can be suggested again.`);
  return html`<div class="grid">
    <${Card} title="Not for me" aria-busy=${busy} hint="A veto holds in every group, whenever you are there. The others can see it.">
      <${TagPicker} label="Never suggest" chosen=${tags} onToggle=${(tag) => run(() => (tags.includes(tag) ? lift : avoid)({ tags: [tag] }, tagName(tag)))} />
    <//>
    <${Card} title="Vetoed titles">
      <${ItemFinder} label="Veto a title" onPick=${(one) => avoid({ items: [one.item] }, nameOf(one))} />
      <ul class="rows">${items.map((one) => html`<li key=${one.item}><span class="grow"><span><${Title} item=${one} /></span></span>
        <${Button} class="plain" aria-label="Allow ${nameOf(one)}" onClick=${() => lift({ items: [one.item] }, nameOf(one))}>Allow<//></li>`)}</ul>
    <//>
  </div>`;
}

function Trust({ user, account }) {
  const { host } = useSession(), [trusts, asked, trusters] = [account.trusts, account.asked, account.trusted_by].map(Object.keys);
  async function ask(trustee) {
    await write("trust/ask", { truster: user, trustee });
    say(`Asked ${trustee}. It counts once they agree.`);
  }
  const end = (truster, trustee, other) => html`<button class="plain" aria-label="End trust with ${other}" onClick=${() => confirm("End this trust?",
    `${trustee}'s taste will no longer shape ${truster}'s lists. Starting again takes a new request.`, "End it",
    () => write("untrust", { truster, trustee }))}>End</button>`;
  return html`<div class="grid">
    <${Card} title="Whose taste I trust" hint="What they like counts toward your lists, once they agree.">
      <ul class="rows">
        ${trusts.map((one) => html`<${PersonRow} key=${one} user=${one}>${end(user, one, one)}<//>`)}
        ${asked.map((one) => html`<${PersonRow} key=${one} user=${one} note="Waiting for their answer">
          <${Button} class="plain" onClick=${() => write("trust/decline", { truster: user, trustee: one })}>Take back<//><//>`)}
      </ul>
      <${PersonFinder} label="Ask to trust someone" except=${[user, ...trusts, ...asked]} onPick=${ask}
        unlisted=${host ? undefined : "Type their exact name, then press Enter."} />
    <//>
    <${Card} title="Who trusts mine" hint=${!trusters.length && "Nobody yet. You are always asked first."}>
      <ul class="rows">${trusters.map((one) => html`<${PersonRow} key=${one} user=${one}>${end(one, user, one)}<//>`)}</ul>
    <//>
  </div>`;
}

function Data({ user }) {
  const { host } = useSession();
  async function download() {
    const file = new Blob([JSON.stringify(await get("takeout", { user }), null, 2)], { type: "application/json" });
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: `${user}.json` });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }
  const erase = () => confirm(`Erase ${user}?`, "All ratings, vetoes, trust and places in groups go for good. This cannot be undone.", "Erase for good", async () => {
    await write("forget", { user });
    go(href(host ? "club" : "tonight"), { replace: true });
    if (!host) signOut();
    say(`${user} is erased.`);
  });
  const leave = () => confirm("Sign out?", "You will need your link to come back.", "Sign out", signOut);
  return html`<div class="grid">
    <${Card} title="Take it with you" hint="One file with your ratings, reviews, vetoes, trust, groups, evenings and votes.">
      <${Button} onClick=${download}>Download my data<//><//>
    <${Card} title="This device" hint="Signing out keeps all your data."><button onClick=${leave}>Sign out</button><//>
    <${Card} title="Leave the club" hint="Erases everything that is kept about you."><button class="danger" onClick=${erase}>Erase ${user}</button><//>
  </div>`;
}
