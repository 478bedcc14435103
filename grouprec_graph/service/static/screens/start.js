// Two ways to get started: a quiz, and an export from another site.

import { post, upload } from "../lib/api.js";
import { count, nameOf, plain } from "../lib/format.js";
import { href } from "../lib/route.js";
import { signal, useAnswer, useSession, useSignal } from "../lib/state.js";
import { html, useState } from "../lib/view.js";
import { Card, Loaded, Title, useAction } from "../parts/controls.js";
import { confirm } from "../parts/messages.js";
import { Stars, rate } from "../parts/rating.js";

const ENOUGH = 10;
const SITES = {
  letterboxd: ["Letterboxd", "In Letterboxd's settings, under Data, export your data. Bring the zip as it is."],
  imdb: ["IMDb", "On IMDb, open Your Ratings and export them. Bring the CSV file."],
  goodreads: ["Goodreads", "In My Books, under Import and export, export your library. Bring the CSV file."],
};

const skipped = signal(new Map()); // by user, until the page is closed

export const Start = ({ user, rated }) => html`<div class="grid"><${Quiz} user=${user} rated=${rated} /><${Import} user=${user} /></div>`;

function Quiz({ user, rated }) {
  const skip = useSignal(skipped).get(user) ?? [], setSkip = (items) => skipped.set(skipped.value.set(user, items));
  const answer = useAnswer([user, skip, rated], () => post("quiz", { user, n: 1, skip }));
  return html`<${Card} title="Take the quiz" id="quiz" hint="Rate what you know. Each answer chooses the next question.">
    <${Loaded} answer=${answer}>${({ items: [item] }) => !item ? html`<p class="empty">There is nothing more to ask.</p>` : html`
      <div class="question" aria-busy=${Boolean(answer.busy)}>
        <h3 aria-live="polite"><${Title} item=${item} /></h3>
        <${Stars} label="Your rating of ${nameOf(item)}" onRate=${(value) => answer.busy || rate(user, item, value)} />
        <button onClick=${() => answer.busy || setSkip([...skip, item.item])}>Haven't seen it</button>
      </div>`}<//>
    <progress max=${ENOUGH} value=${rated} aria-label="Ratings toward a first list" />
    <p class="quiet">${count(rated, "rating")} so far. ${rated < ENOUGH ? `${ENOUGH} make a good start.` : html`<a href=${href("tonight")}>See your list</a>`}</p>
  <//>`;
}

function Import({ user }) {
  const { host, stats } = useSession(), [busy, run] = useAction();
  const [site, setSite] = useState("letterboxd"), [adding, setAdding] = useState(host && !stats.items), [report, setReport] = useState(null);
  function choose({ target }) {
    const [file] = target.files;
    if (!file) return;
    confirm(`Import ${file.name}?`, `Its ratings become ${user}'s. A rating given here more recently stays.`, "Import", () => {
      run(async () => {
        setReport(null);
        setReport(await upload("import", { site, user, add_items: adding }, file).finally(() => (target.value = "")));
      });
    });
  }
  return html`<${Card} title="Bring your history">
    <div class="chips" role="radiogroup" aria-label="Site">${Object.entries(SITES).map(([name, [label]]) => html`
      <label class="chip"><input type="radio" name="site" checked=${site === name} onChange=${() => setSite(name)} />${label}</label>`)}</div>
    <p class="quiet">${SITES[site][1]}</p>
    ${host && html`<label class="check"><input type="checkbox" checked=${adding} onChange=${() => setAdding(!adding)} />Add titles that the catalog lacks</label>`}
    <label class="drop" aria-busy=${busy}>${busy ? "Matching your titles…" : "Drop your export here, or choose the file"}
      <input type="file" accept=".zip,.csv" disabled=${busy} onClick=${({ target }) => (target.value = "")} onChange=${choose} /></label>
    <div role="status">${report && html`
      <p><b>${count(report.ratings, "rating")}</b> found a place, ${report.added} of them new. ${report.seen > 0 && `${report.seen} more count as seen.`}</p>
      ${report.unmatched.length > 0 && html`<details><summary>${count(report.unmatched.length, "title")} not found</summary>
        <ul>${report.unmatched.map((title) => html`<li>${title}</li>`)}</ul></details>`}
      ${report.notes.map((note) => html`<p class="quiet">${plain(note)}</p>`)}`}</div>
  <//>`;
}
