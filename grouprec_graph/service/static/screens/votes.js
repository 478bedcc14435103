// Everyone's yes or no.

import { plan } from "../lib/api.js";
import { listed, nameOf } from "../lib/format.js";
import { amended } from "../lib/route.js";
import { html, useEffect, useState } from "../lib/view.js";
import { Avatar, Button, Card, Icon, Title } from "../parts/controls.js";
import { Sheet } from "../parts/sheet.js";

const ANSWERS = [["yes", "Yes"], ["no", "No"]], MOST_FACES = 5;

/** Pressing the same answer again takes it back. */
export function Vote({ evening: { group, voter, votes }, item }) {
  const cast = votes.find((one) => one.item === item.item);
  return ANSWERS.map(([answer, label]) => {
    const given = Boolean(cast?.[answer].includes(voter));
    return html`<${Button} class=${answer} aria-pressed=${given} aria-label="${label} to ${nameOf(item)}"
      onClick=${() => plan("vote", { group, user: voter, item: item.item, yes: given ? null : answer === "yes" })}>
      <${Icon} name=${answer} />${label}<//>`;
  });
}

export function Voters({ votes }) {
  return votes && html`<p class="voters">${ANSWERS.map(([answer, label]) => votes[answer].length > 0 && html`
    <span class=${answer}>${votes[answer].slice(0, MOST_FACES).map((user) => html`<${Avatar} user=${user} />`)}
      <span>${answer === "yes" && votes.agreed ? "Everyone says yes" : `${label} from ${listed(votes[answer])}`}</span></span>`)}</p>`;
}

/** What has a yes. On a phone it is a tray, since a growing card would move the list under a thumb. */
export function OnTheTable({ evening }) {
  const wanted = evening.votes.filter(({ yes }) => yes.length), [first] = wanted, [open, setOpen] = useState(false);
  useEffect(() => setOpen(false), [evening.last?.item]);
  const rows = () => html`<ul class="table">${wanted.map((one) => html`<li key=${one.item} class=${one.agreed ? "agreed" : null}>
    <h3><a href=${amended({ why: one.item })} onClick=${() => setOpen(false)}><${Title} item=${one} /></a></h3>
    <${Voters} votes=${one} />
    <div class="actions">
      ${evening.voter && html`<${Vote} evening=${evening} item=${one} />`}
      <button class=${one.agreed ? "primary" : "plain"} aria-label="Pick ${nameOf(one)}" onClick=${() => evening.pick(one)}>Pick</button>
    </div>
  </li>`)}</ul>`;
  const lead = first && `${nameOf(first)}: ${first.agreed ? "everyone says yes" : `${first.yes.length} of ${evening.present.length} say yes`}`;
  return html`
    <${Card} title="On the table" id="table" hint=${!first && "Whatever gets a yes shows up here, for everyone."}>${rows()}<//>
    <p class="unseen" role="status">${lead}</p>
    ${first && html`<button class="tray ${first.agreed ? "agreed" : ""}" aria-haspopup="dialog" onClick=${() => setOpen(true)}>
      <span class="grow"><small>On the table · ${wanted.length}</small> <span>${lead}</span></span><${Icon} name="up" /></button>`}
    ${open && html`<${Sheet} title="On the table" onClose=${() => setOpen(false)}>${rows()}<//>`}`;
}
