// The evening: who is here, what is on the table, and the list.

import { get, plan, write } from "../lib/api.js";
import { count, listed, nameOf } from "../lib/format.js";
import { amend, amended, go, href, useRoute } from "../lib/route.js";
import { plans, remembered, useAnswer, useSession, useSignal } from "../lib/state.js";
import { html, useEffect } from "../lib/view.js";
import { Avatar, Button, Card, Field, Form, Heading, Icon, Loaded } from "../parts/controls.js";
import { PersonFinder } from "../parts/finder.js";
import { confirm, question, say } from "../parts/messages.js";
import { Nudge, Requests } from "../parts/waiting.js";
import { FirstSteps } from "./club.js";
import { List } from "./list.js";
import { OnTheTable } from "./votes.js";

const POLL_SECONDS = 2;
const lastGroup = remembered("group");

export function Tonight() {
  const { query } = useRoute(), { host, writable, account, stats } = useSession();
  const saved = useAnswer([], () => get("groups"), { version: account?.groups.length });
  const names = saved.data?.groups.map(({ name }) => name) ?? [], group = writable ? query.get("group") : null;
  const casual = query.has("with") || query.has("anyone") || !writable;
  const usual = names.includes(lastGroup.value) ? lastGroup.value : names[0];
  useEffect(() => {
    if (group !== null) lastGroup.set(group);
    else if (!casual && usual !== undefined) amend({ group: usual }, { replace: true });
  }, [group, casual, usual]);

  return html`<${Loaded} answer=${saved}>${({ groups }) => {
    const switcher = html`<${Switcher} groups=${groups} group=${group} />`;
    return html`
      ${account && html`<${Requests} account=${account} />`}
      ${host && writable && !casual && !(names.length && stats.ratings) ? html`<${FirstSteps} groups=${names.length} />`
        : group !== null ? html`<${Evening} key=${group} group=${group} switcher=${switcher} />`
        : (casual || !names.length) && html`<${Casual} switcher=${switcher} />`}`;
  }}<//>`;
}

function Switcher({ groups, group }) {
  const { host, writable } = useSession();
  function choose({ target: { value } }) {
    const one = groups[value];
    go(href("tonight", !one ? { anyone: 1 } : writable ? { group: one.name } : { with: one.members }));
  }
  return groups.length > 0 && html`
    <select aria-label="Group" value=${groups.findIndex(({ name }) => name === group)} onChange=${choose}>
      ${groups.map(({ name }, at) => html`<option value=${at}>${name}</option>`)}
      <option value="-1">${host ? "Anyone" : "Just me"}</option>
    </select>`;
}

/** A saved group. Who is here and the votes are kept by the service, so every phone shows the same. */
function Evening({ group, switcher }) {
  const { user } = useSession();
  const answer = useAnswer(group, () => get("tonight", { group }), { every: POLL_SECONDS, version: useSignal(plans) });
  return html`
    <div class="titlebar"><${Heading} over="Tonight">${group}<//>${switcher}</div>
    <${Loaded} answer=${answer}>${(tonight) => {
      const { present, guests, absent, revision } = tonight;
      const pick = (item) => confirm(`Pick ${nameOf(item)}?`,
        `It goes into the history for ${listed(present)}, and a new evening starts.`, "Pick it", async () => {
          await write("tonight/pick", { group, item: item.item, present, evening: tonight.evening }).catch((error) => {
            question.set(null); // it may name the wrong people by now
            throw error;
          });
          amend({ why: null }, { replace: true });
          scrollTo(0, 0);
          say(`Enjoy ${nameOf(item)}!`, { undo: () => write("group/unchoose", { group, item: item.item }) });
        });
      const evening = { ...tonight, pick, voter: present.includes(user) ? user : null };
      return html`<div class="columns">
        <div class="side">
          <${LastPick} tonight=${tonight} />
          <${Nudge} version=${tonight.last?.at} />
          <${Presence} tonight=${tonight} />
          <${OnTheTable} evening=${evening} />
        </div>
        ${present.length ? html`<${List} who=${{ group, members: guests, absent }} evening=${evening} version=${revision} />`
          : html`<p class="empty">Nobody is here yet. Tap a name to bring them in.</p>`}
      </div>`;
    }}<//>`;
}

const FRESH = 12 * 3600 * 1000;

function LastPick({ tonight: { last, group } }) {
  return last && Date.now() - last.at < FRESH && html`<section class="card picked" role="status">
    <p class="eyebrow">The pick</p><h2>${nameOf(last)}</h2><a href=${href("groups", { name: group })}>See the history</a>
  </section>`;
}

function Presence({ tonight: { group, members, guests, present, turn } }) {
  const { host, user } = useSession(), { query } = useRoute();
  const attend = (who, here) => plan("attend", { group, user: who, here });
  async function dismiss(guest) {
    await attend(guest, false);
    say(`${guest} is no longer a guest.`, host ? { undo: () => attend(guest, true) } : {});
  }
  return html`<${Card} title="Who's here">
    <ul class="chips">
      ${members.map((one) => html`<li key=${one}>
        <${Button} class="chip person" aria-pressed=${present.includes(one)} onClick=${() => attend(one, !present.includes(one))}>
          <${Avatar} user=${one} />${one}${!present.includes(one) && html`<small aria-hidden="true">away</small>`}<//></li>`)}
      ${guests.map((one) => html`<li key=${one}>
        <${Button} class="chip person" aria-label="Remove ${one} (guest)" disabled=${!host} onClick=${() => dismiss(one)}>
          <${Avatar} user=${one} />${one} <small>(guest)</small>${host && html`<${Icon} name="no" />`}<//></li>`)}
    </ul>
    <p class="quiet">Tap a name to mark them away, or back.</p>
    ${turn && html`<p class="turn">It's <b>${turn === user ? "your" : `${turn}'s`}</b> turn.${" "}
      ${query.get("strategy") === "fair" ? "The list leans that way." : html`<a href=${amended({ strategy: "fair" })}>Take turns</a>`}</p>`}
    ${host && html`<details><summary>Add a guest</summary>
      <${PersonFinder} label="Guest's name" except=${[...members, ...guests]} onPick=${(one) => attend(one, true)} /></details>`}
    ${host && !user && html`<p class="quiet">To vote and rate, <a href=${href("me")}>say who you are</a>.</p>`}
  <//>`;
}

/** People who are no saved group. The address holds them. */
function Casual({ switcher }) {
  const { query } = useRoute(), { host, user, writable } = useSession();
  const people = [...new Set([...(host ? [] : [user]), ...query.getAll("with")])];
  const change = (next) => amend({ with: next, anyone: 1 });
  async function save(form) {
    const name = form.get("name").trim();
    await write("group/create", { name, members: people });
    amend({ group: name, with: null, anyone: null });
  }
  return html`
    <div class="titlebar"><${Heading} over="Tonight">${host ? "Anyone" : people.length > 1 ? count(people.length, "person", "people") : "Just you"}<//>${switcher}</div>
    <div class="columns">
      <div class="side">
        <${Nudge} />
        <${Card} title="Who's here">
          <ul class="chips">${people.map((one) => html`<li key=${one}>
            <button class="chip person" aria-label="Remove ${one}" disabled=${!host && one === user}
              onClick=${() => change(people.filter((other) => other !== one))}>
              <${Avatar} user=${one} />${one}${(host || one !== user) && html`<${Icon} name="no" />`}</button></li>`)}</ul>
          <${PersonFinder} label="Add a person" except=${people} onPick=${(one) => change([...people, one])} />
          ${!host && html`<p class="quiet">To vote and pick together, <a href=${href("groups")}>start a group</a>.</p>`}
          ${host && writable && people.length > 0 && html`<details><summary>Save as a group, to vote and pick</summary>
            <${Form} class="inline" submit="Save" onSubmit=${save}><${Field} label="Group name" name="name" required /><//></details>`}
        <//>
      </div>
      ${people.length ? html`<${List} who=${{ members: people }} />` : html`<p class="empty">Add the people who are watching, and the list appears.</p>`}
    </div>`;
}
