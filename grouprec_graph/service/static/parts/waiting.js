// What waits for one person: invitations, requests for trust, and picks to rate.

import { get, write } from "../lib/api.js";
import { listed, nameOf } from "../lib/format.js";
import { useAnswer, useSession } from "../lib/state.js";
import { html } from "../lib/view.js";
import { Button } from "./controls.js";
import { confirm, say } from "./messages.js";
import { Stars, markSeen, rate } from "./rating.js";

function Request({ text, verb, accept, decline }) {
  const no = () => confirm("Say no?", `${text} They can ask again.`, "Say no", decline);
  return html`<div class="notice"><p>${text}</p>
    <span class="actions"><${Button} class="primary" onClick=${accept}>${verb}<//><button onClick=${no}>No thanks</button></span></div>`;
}

export function Requests({ account }) {
  const { user } = account;
  async function join(name) {
    await write("group/join", { name, user });
    say(`You are in ${name}.`);
  }
  async function allow(edge) {
    await write("trust/accept", edge);
    say(`${edge.truster} now follows your taste.`, { undo: () => write("untrust", edge) });
  }
  return [
    ...account.invitations.map(({ name, members }) => html`<${Request} key="group ${name}" verb="Join"
      text="You are invited to ${name}, with ${listed(members)}. Its members will see which titles you have seen, but not your stars."
      accept=${() => join(name)} decline=${() => write("group/decline", { name, user })} />`),
    ...Object.keys(account.asked_by).map((truster) => html`<${Request} key="trust ${truster}" verb="Allow"
      text="${truster} asks to trust your taste. Their lists would then show much of what you like."
      accept=${() => allow({ truster, trustee: user })} decline=${() => write("trust/decline", { truster, trustee: user })} />`),
  ];
}

export function Nudge({ version }) {
  const { user } = useSession();
  const { data, busy } = useAnswer(user ?? null, () => get("unrated", { user }), { version });
  const pick = !busy && data?.items[0];
  return pick && html`<section class="card nudge" key=${pick.item}>
    <p class="eyebrow">Picked for ${pick.group}</p>
    <h2>How was ${nameOf(pick)}, ${user}?</h2>
    <${Stars} label="Your rating of ${nameOf(pick)}" onRate=${(value) => rate(user, pick, value)} />
    <${Button} class="link" onClick=${() => markSeen(user, pick)}>Seen it, no rating<//>
  </section>`;
}
