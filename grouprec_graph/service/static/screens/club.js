// The host's desk: people and their links, the catalog, and the first steps.

import { get, post, write } from "../lib/api.js";
import { count } from "../lib/format.js";
import { go, href } from "../lib/route.js";
import { remembered, useAnswer, useSession, useSettled, useSignal } from "../lib/state.js";
import { html, useState } from "../lib/view.js";
import { Button, Card, Field, Form, Heading, Icon, Loaded, PersonRow } from "../parts/controls.js";
import { PersonFinder } from "../parts/finder.js";
import { confirm, say } from "../parts/messages.js";
import { Sheet } from "../parts/sheet.js";

const POLL_SECONDS = 5;
export const hostAs = remembered("host-as"); // the person as whom the host votes and rates
const publicAddress = remembered("address");

export function Club() {
  const { stats } = useSession();
  return html`
    <${Heading} over="${count(stats.items, "title")} · ${count(stats.ratings, "rating")}">Club<//>
    <div class="columns wide-first"><${People} /><div class="side"><${Crowd} /><${NewTitle} />
      <${Card} title="Anyone else" hint="Open the ratings of someone who is not listed.">
        <${PersonFinder} label="Find a person" onPick=${(user) => go(href("me", { user }))} /><//>
    </div></div>`;
}

function People() {
  const { user: self } = useSession(), answer = useAnswer([], () => get("people"), { every: POLL_SECONDS }), [invitation, setInvitation] = useState(null);
  const invite = async (user) => setInvitation(await write("invite", { user }));
  async function add(form) {
    const user = form.get("user").trim();
    await write("user/add", { user });
    if (form.has("self")) hostAs.set(user);
    else await invite(user);
  }
  const renew = (user) => confirm(`A new link for ${user}?`, "Their old link stops working.", "Make a new link", () => invite(user));
  const revoke = (user) => confirm(`End ${user}'s link?`, "They are signed out everywhere. Their ratings stay.", "End the link", () => write("revoke", { user }));
  return html`<${Card} title="People" id="people" hint="Each friend gets a link of their own, with no password.">
    <${Form} class="inline" submit="Add" onSubmit=${add}>
      <${Field} label="New person's name" name="user" required />
      ${!self && html`<label class="check"><input type="checkbox" name="self" />This is me</label>`}
    <//>
    <${Loaded} answer=${answer}>${({ people }) => html`<ul class="rows">${people.map(({ user, has_token, ratings }) => html`
      <${PersonRow} key=${user} user=${user} note=${html`<a href=${href("me", { user })} aria-label="${count(ratings, "rating")} by ${user}">${count(ratings, "rating")}</a>`}>
        ${has_token ? html`<button class="plain" aria-label="End link of ${user}" onClick=${() => revoke(user)}>End link</button>
            <button aria-label="New link for ${user}" onClick=${() => renew(user)}>New link</button>`
          : html`<${Button} aria-label="Invite ${user}" onClick=${() => invite(user)}>Invite<//>`}
      <//>`)}</ul>`}<//>
    ${invitation && html`<${Invitation} ...${invitation} onClose=${() => setInvitation(null)} />`}
  <//>`;
}

function Invitation({ user, link: given, token, onClose }) {
  const local = /^(localhost|127\.|0\.0\.0\.0|\[::1?\])/.test(new URL(given).hostname), address = useSignal(publicAddress);
  const link = local && address ? `${address.replace(/^(?!https?:\/\/)/, "http://").replace(/\/*$/, "/")}#token=${token}` : given;
  const text = useSettled(link), code = useAnswer(text, () => post("qr", { text }));
  async function copy() {
    await navigator.clipboard.writeText(link);
    say("Copied.");
  }
  return html`<${Sheet} over="Invitation" title="For ${user} only" onClose=${onClose}>
    <${Loaded} answer=${code}>${({ rows }) => html`
      <svg class="code" viewBox="0 0 ${rows.length} ${rows.length}" role="img" aria-label="QR code of the link">
        <path d=${rows.flatMap((row, y) => [...row.matchAll(/1+/g)].map((run) => `M${run.index} ${y}h${run[0].length}v1H${run.index}z`)).join("")} /></svg>`}<//>
    <p class="quiet">Let ${user} scan this, or send the link privately. Whoever has it acts as ${user}. It is shown only now.</p>
    <div class="inline"><${Field} label="Link" readonly value=${link} onFocus=${({ target }) => target.select()} />
      ${navigator.clipboard && html`<${Button} class="primary" onClick=${copy}>Copy<//>`}</div>
    ${local && html`<div class="notice"><p>Phones cannot reach this computer's private address. If the service is open to your network, give its address there.</p>
      <${Field} label="Address for phones" placeholder="192.168.1.20:8000" value=${address ?? ""} onInput=${({ target }) => publicAddress.set(target.value.trim())} /></div>`}
  <//>`;
}

function NewTitle() {
  async function add(form) {
    const [name, year] = [form.get("title").trim(), Number(form.get("year")) || null], item = year ? `${name} (${year})` : name;
    const tags = form.get("tags").split(",").map((tag) => tag.trim()).filter(Boolean);
    await write("item/add", { item, title: item, tags, year });
    say(`Added ${item}.`, { undo: () => write("item/remove", { item }) });
  }
  return html`<${Card} title="Add a title" hint="For something too new or too rare for the catalog.">
    <${Form} class="stack" submit="Add title" onSubmit=${add}>
      <${Field} label="Title" name="title" required />
      <div class="pair"><${Field} label="Year" name="year" type="number" min="1" max="9999" /><${Field} label="Tags" name="tags" placeholder="Drama, Comedy" /></div>
    <//>
  <//>`;
}

function Crowd() {
  const { stats } = useSession();
  const borrow = () => confirm("Borrow MovieLens?",
    "The service downloads GroupLens's small release: 610 people's ratings of 9,742 films, up to 2018. It may not be used commercially without GroupLens's permission.",
    "Download it", async () => {
      await write("crowd", {});
      say("The crowd is in.");
    });
  return !stats.items && html`<${Card} title="Borrow a crowd" hint="A few friends' ratings are too few to recommend from. Start from a public set of film ratings.">
    <button class="primary" onClick=${borrow}>Borrow MovieLens</button><//>`;
}

export function FirstSteps({ groups }) {
  const { stats, user } = useSession(), people = useAnswer([], () => get("people")).data?.people ?? [];
  const steps = [
    [stats.ratings > 0, "Bring in ratings", "Borrow a crowd, or import your own history.", stats.items && user ? href("me", { tab: "start" }) : href("club")],
    [people.length > 0, "Add your people", "Each gets a link or a QR code for their phone.", href("club")],
    [groups > 0, "Make a group", "Then vote and pick together.", href("groups")],
  ];
  const next = steps.findIndex(([done]) => !done);
  return html`<${Heading} over="Welcome">Set up your club<//>
    <ol class="steps">${steps.map(([done, title, text, address], at) => html`<li class="card ${done ? "done" : ""}">
      <span class="step" aria-hidden="true">${done ? html`<${Icon} name="yes" />` : at + 1}</span>
      <div class="grow"><h2>${title}</h2><p class="quiet">${done ? "Done." : text}</p></div>
      ${!done && html`<a class="button ${at === next ? "primary" : ""}" href=${address} aria-label="Start: ${title}">Start</a>`}
    </li>`)}</ol>
    ${stats.ratings > 0 && html`<p><a href=${href("tonight", { anyone: 1 })}>Or try a list for anyone in the data</a></p>`}`;
}
