// Making and editing groups, and each group's history.

import { get, write } from "../lib/api.js";
import { count, day, listed, nameOf, percent } from "../lib/format.js";
import { go, href, useRoute } from "../lib/route.js";
import { useAnswer, useSession } from "../lib/state.js";
import { html, useState } from "../lib/view.js";
import { Avatar, Bar, Button, Card, Field, Form, Heading, Icon, Loaded, PersonRow, Title } from "../parts/controls.js";
import { PersonFinder } from "../parts/finder.js";
import { confirm, say } from "../parts/messages.js";
import { RateSheet, undoable } from "../parts/rating.js";
import { Requests } from "../parts/waiting.js";

export function Groups() {
  const name = useRoute().query.get("name");
  return name === null ? html`<${AllGroups} />` : html`<${OneGroup} key=${name} name=${name} />`;
}

function AllGroups() {
  const { account } = useSession(), answer = useAnswer([], () => get("groups"), { version: account?.groups.length });
  return html`
    <${Heading}>Groups<//>
    ${account && html`<${Requests} account=${account} />`}
    <div class="grid">
      <${Loaded} answer=${answer}>${({ groups }) => groups.map(({ name, members, history }) => html`
        <a class="card group" key=${name} href=${href("groups", { name })}>
          <h2>${name}</h2>
          <span class="faces">${members.slice(0, 8).map((user) => html`<${Avatar} user=${user} />`)}</span>
          <p>${members.length > 8 ? count(members.length, "member") : listed(members)}</p>
          <p class="quiet">${history.length ? `Last pick: ${nameOf(history.at(-1))}` : "No evenings yet"}</p>
        </a>`)}<//>
      <${NewGroup} />
    </div>`;
}

function NewGroup() {
  const { host, user } = useSession(), [members, setMembers] = useState(user ? [user] : []);
  async function create(form) {
    const name = form.get("name").trim();
    if (!members.length) throw new Error("Add at least one person.");
    await write("group/create", { name, members });
    go(href("groups", { name }));
  }
  return html`<${Card} title="New group" hint=${!host && "Start it, then invite your friends."}>
    <${Form} class="stack" submit="Create group" onSubmit=${create}>
      <${Field} label="Group name" name="name" placeholder="Friday films" required />
      ${host && html`
        <${PersonFinder} label="Add a person" except=${members} onPick=${(one) => setMembers([...members, one])} />
        <ul class="chips">${members.map((one) => html`<li key=${one}><button type="button" class="chip person" aria-label="Remove ${one}"
          onClick=${() => setMembers(members.filter((other) => other !== one))}><${Avatar} user=${one} />${one}<${Icon} name="no" /></button></li>`)}</ul>`}
    <//>
  <//>`;
}

function OneGroup({ name }) {
  const answer = useAnswer(name, () => Promise.all([get("group", { name }), get("tonight", { group: name })]), { every: 5 });
  return html`
    <div class="titlebar"><${Heading} over="Group">${name}<//><a class="button primary" href=${href("tonight", { group: name })}>Plan tonight</a></div>
    <${Loaded} answer=${answer}>${([group, { turn }]) => html`
      <div class="columns"><div class="side"><${Members} group=${group} /></div><${History} group=${group} turn=${turn} /></div>`}<//>`;
}

function Members({ group: { name, members, history } }) {
  const { host, user, account } = useSession();
  const invited = account?.groups.find((one) => one.name === name)?.invited ?? [];
  async function add(one) {
    if (host) return undoable("group/add", "group/remove", { name, members: [one] }, `${one} is in ${name}.`);
    await write("group/invite", { name, members: [one] });
    say(`Invited ${one}. They are in once they accept.`);
  }
  const remove = (one) => undoable("group/remove", "group/add", { name, members: [one] }, `${one} is out of ${name}.`);
  const ending = (verb, text, path, fields) => html`<button class="danger" onClick=${() => confirm(`${verb}?`, text, verb, async () => {
    await write(path, fields);
    go(href("groups"), { replace: true });
  })}>${verb}</button>`;
  return html`<${Card} title="Members">
    <ul class="rows">
      ${members.map((one) => html`<${PersonRow} key=${one} user=${one} note=${one === user && "You"}>
        ${host && html`<${Button} class="plain" aria-label="Remove ${one}" onClick=${() => remove(one)}>Remove<//>`}<//>`)}
      ${invited.map((one) => html`<${PersonRow} key=${one} user=${one} note="Invited">
        <${Button} class="plain" onClick=${() => write("group/decline", { name, user: one })}>Take back<//><//>`)}
    </ul>
    <${PersonFinder} label=${host ? "Add a member" : "Invite someone"} except=${members} onPick=${add}
      unlisted=${host ? undefined : "Type their exact name, then press Enter."} />
    ${host || members.length === 1
      ? ending("Delete group", `${name} and its ${count(history.length, "evening")} go for good. Everyone keeps their ratings.`, "group/delete", { name })
      : ending("Leave group", `You will need a new invitation to come back to ${name}.`, "group/remove", { name, members: [user] })}
  <//>`;
}

function History({ group: { name, history }, turn }) {
  const { user } = useSession(), [rating, setRating] = useState(null);
  const remove = (evening) => confirm(`Remove ${nameOf(evening)}?`, "That evening will no longer count toward whose turn it is.",
    "Remove", () => write("group/unchoose", { group: name, item: evening.item }));
  return html`<${Card} title="History" id="history" hint=${history.length ? "The bars show how well each pick suited each person." : "Your picks will be listed here."}>
    ${history.length > 0 && html`<p class="turn">${turn ? html`It's <b>${turn}'s</b> turn: past picks suited them least.` : "You are all about even."}</p>`}
    <ol class="evenings">${history.toReversed().map((evening) => html`<li key=${evening.item}>
      <p class="eyebrow">${day(evening.at)}</p>
      <h3><${Title} item=${evening} /></h3>
      <ul class="served">${Object.entries(evening.served).map(([one, level]) => html`<li><span>${one}</span><${Bar} share=${level} /><span>${percent(level)}</span></li>`)}</ul>
      <div class="actions">
        ${user && html`<button aria-label="Rate it: ${nameOf(evening)}" onClick=${() => setRating(evening)}>Rate it</button>`}
        <button class="plain" aria-label="Remove ${nameOf(evening)}" onClick=${() => remove(evening)}>Remove</button>
      </div>
    </li>`)}</ol>
    ${rating && html`<${RateSheet} user=${user} item=${rating} onClose=${() => setRating(null)} />`}
  <//>`;
}
