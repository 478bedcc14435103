// Signing in, and keeping the list and the explanation in step with the question.

import * as api from "./api.js";
import { byId, fill } from "./dom.js";
import { finder } from "./finder.js";
import { count, titleOf } from "./format.js";
import { drawGains } from "./gains.js";
import { drawList, markOpen } from "./list.js";
import { announce, clearProblem, showProblem, toast } from "./messages.js";
import { showPerson } from "./person.js";
import { Question } from "./question.js";
import { drawWhy } from "./why.js";
import { writeButtons } from "./writes.js";

const wide = matchMedia("(min-width: 60rem)"); // as in layout.css
const startList = api.turns(), startWhy = api.turns();
const panel = byId("why");
let question = null;
let opened = null; // the item that is explained

/** Run a step. If it fails, say why and offer to run it again. */
async function attempt(step) {
  clearProblem();
  try {
    await step();
  } catch (error) {
    if (!(error instanceof api.Failure)) throw error;
    if (error.status === 401) signIn("The service did not accept that token.");
    else showProblem(error.message, () => attempt(step));
  }
}

function signIn(problem) {
  api.dropToken();
  byId("console").hidden = true;
  byId("sign-in").hidden = false;
  fill(byId("dataset"));
  byId("token").focus();
  if (problem) showProblem(problem);
}

function drawDataset({ stats, writable }) {
  const sizes = [count(stats.users, "person", "people"), count(stats.items, "item"),
    count(stats.ratings, stats.scale ? "rating" : "like")];
  byId("dataset").textContent = [writable ? stats.dataset : "Files, read-only", ...sizes].join(" · ");
}

async function start() {
  const about = await api.get("about");
  drawDataset(about);
  question = new Question(about, () => attempt(refresh));
  await question.loadGroups();
  byId("sign-in").hidden = true;
  byId("console").hidden = false;
  await refresh();
}

/** Ask for the list. The open item stays open if it is still listed, or if `keep` says so. */
async function refresh(keep = false) {
  const isLatest = startList(), fields = question.fields(), area = byId("answer");
  startWhy();
  byId("welcome").hidden = question.members.length > 0;
  if (!question.members.length) {
    area.hidden = true;
    opened = null;
    return;
  }
  area.setAttribute("aria-busy", "true");
  const compared = fields.strategy && fields.strategy !== "average";
  try {
    const [answer, baseline] = await Promise.all([
      api.post("recommend", fields),
      compared ? api.post("recommend", { ...fields, strategy: "average" }) : null,
    ]);
    if (!isLatest()) return;
    byId("right").append(panel); // out of the rows that are about to go
    drawGains(answer, baseline, question.about.stats.scale);
    drawList(answer, baseline, question.about.stats.scale, toggle);
    area.hidden = false;
    announce(`${count(answer.items.length, "item")} for ${count(answer.members.length, "member")}.`);
    const stays = keep || answer.items.some(({ item }) => item === opened);
    await explain(stays ? opened : (wide.matches && answer.items[0]?.item) || null);
  } catch (error) {
    if (!isLatest()) return;
    area.hidden = true; // an old answer must not pass for this question's
    throw error;
  } finally {
    if (isLatest()) area.removeAttribute("aria-busy");
  }
}

async function explain(item) {
  const isLatest = startWhy(), fields = { ...question.fields(), item };
  const why = item === null ? null : await api.post("explain/item", fields);
  if (!isLatest()) return;
  opened = item;
  placePanel();
  if (!why) return;
  const openPerson = (neighbor) =>
    attempt(async () => showPerson(await api.post("explain/neighbor", { ...fields, neighbor }), why));
  drawWhy(why, question.about.writable && writeButtons(why, question, written), openPerson);
}

/** Beside the list on a wide screen, and under its item on a narrow one. */
function placePanel() {
  const row = markOpen(opened);
  panel.hidden = opened === null;
  (row && !wide.matches ? row : byId("right")).append(panel);
}

function focusPanel() {
  if (panel.hidden) return;
  byId("why-title").focus({ preventScroll: true });
  panel.scrollTop = 0;
  (panel.closest("li") ?? panel).scrollIntoView({ block: wide.matches ? "nearest" : "start" });
}

const open = (item) => attempt(() => explain(item).then(focusPanel));
const toggle = (item) => open(item === opened && !wide.matches ? null : item);

function written(change) {
  toast(change.message);
  attempt(async () => {
    const [about] = await Promise.all([api.get("about"), question.loadGroups()]);
    drawDataset(about);
    await refresh(true);
    focusPanel();
  });
}

finder(byId("other-item"), {
  label: "Why not another item?",
  placeholder: "Search by title",
  async find(text) {
    const { items } = /[\p{L}\p{N}]/u.test(text) ? await api.get("search", { text, n: 8 }) : { items: [] };
    return items.map((one) => ({ value: one.item, label: titleOf(one), detail: count(one.ratings, "rating") }));
  },
  pick: open,
});
wide.addEventListener("change", placePanel);
byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  api.keepToken(byId("token").value);
  event.target.reset();
  attempt(start);
});
addEventListener("hashchange", () => api.takeTokenFromLink() && attempt(start));
api.takeTokenFromLink();
if (api.hasToken()) attempt(start);
else signIn();
