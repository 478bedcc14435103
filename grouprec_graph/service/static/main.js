// The frame around every screen: signing in, who you are, and the navigation.

import { get, refused, signIn, signOut, token } from "./lib/api.js";
import { href, useRoute } from "./lib/route.js";
import { Session, useAnswer, useSignal } from "./lib/state.js";
import { html, render, useEffect, useRef } from "./lib/view.js";
import { Failure, Field, Form, Icon, Loaded } from "./parts/controls.js";
import { Confirmation, Toast } from "./parts/sheet.js";
import { Club, hostAs } from "./screens/club.js";
import { Groups } from "./screens/groups.js";
import { Me } from "./screens/me.js";
import { Tonight } from "./screens/tonight.js";

const SCREENS = {
  tonight: { label: "Tonight", icon: "ticket", View: Tonight },
  groups: { label: "Groups", icon: "group", View: Groups },
  me: { label: "Me", icon: "person", View: Me },
  club: { label: "Club", icon: "key", View: Club, forHost: true },
};

const Brand = () => html`<span class="brand"><img src="static/icon.svg" alt="" width="28" height="28" />grouprec</span>`;

function SignIn() {
  return html`<main class="welcome">
    <${Brand} />
    <h1>What shall we watch together?</h1>
    <p class="quiet">Open the link or scan the code that your host gave you, or paste it here.</p>
    ${useSignal(refused) && html`<p class="notice failed" role="alert">That link does not work, or no longer does. Ask your host for a new one.</p>`}
    <${Form} class="stack" submit="Come in" onSubmit=${(form) => signIn(form.get("token"))}>
      <${Field} label="Your link or token" name="token" type="password" required />
    <//>
  </main>`;
}

async function readSession(actingAs) {
  const [me, about, catalog] = await Promise.all([get("me"), get("about"), get("catalog")]);
  const host = me.role === "operator";
  const known = host && about.writable && actingAs && (await get("users", { holding: actingAs })).users.includes(actingAs);
  return { ...about, catalog, host, user: known ? actingAs : me.user };
}

function App() {
  const actingAs = useSignal(hostAs), session = useAnswer([actingAs], () => readSession(actingAs), { every: 60 });
  if (session.data) return html`<${Frame} session=${session.data} />`;
  return html`<main class="welcome"><${Brand} /><${Loaded} answer=${session} />
    ${session.error && html`<button onClick=${signOut}>Use another link</button>`}</main>`;
}

function Frame({ session }) {
  const { screen } = useRoute(), main = useRef(), { user, host, writable } = session;
  const offered = Object.entries(SCREENS).filter(([name, one]) => (writable || name === "tonight") && (host || !one.forHost));
  const [current, { View, label }] = offered.find(([name]) => name === screen) ?? offered[0];
  const own = useAnswer(user, () => get("account", { user }), { every: 5 });
  const account = own.data?.user === user ? own.data : undefined;
  useEffect(() => {
    document.title = `${label} · grouprec`;
    main.current.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [current]);
  return html`<${Session.Provider} value=${{ ...session, account }}>
    <header class="masthead">
      <${Brand} />
      ${writable && html`<nav aria-label="Main">${offered.map(([name, one]) => html`
        <a href=${href(name)} aria-current=${name === current ? "page" : null}><${Icon} name=${one.icon} />${one.label}</a>`)}</nav>`}
      <span class="quiet">${[user, host && "host", !writable && "read-only"].filter(Boolean).join(" · ")}</span>
    </header>
    <main ref=${main} tabindex="-1">${!account && html`<${Failure} answer=${own} />`}<${View} /></main>
    <${Confirmation} />
  <//>`;
}

function Root() {
  const held = useSignal(token);
  return html`${held ? html`<${App} key=${held} />` : html`<${SignIn} />`}<${Toast} />`;
}

render(html`<${Root} />`, document.getElementById("app"));
