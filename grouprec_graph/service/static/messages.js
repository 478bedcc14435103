// Telling the user: a toast for what was done, a banner for what failed, and a dialog.

import { byId, fill, html } from "./dom.js";

let timer;

export function toast(text) {
  byId("toast").textContent = text;
  clearTimeout(timer);
  timer = setTimeout(() => fill(byId("toast")), 6000);
}

export function announce(text) {
  byId("announcer").textContent = text;
}

export const clearProblem = () => fill(byId("problem"));

export function showProblem(message, retry) {
  const again = retry && html("button", { onclick: retry }, "Try again");
  fill(byId("problem"), html("p", {}, message), again).scrollIntoView({ block: "nearest" });
}

export const closeDialog = () => byId("dialog").close();

export function openDialog(title, ...content) {
  const close = html("button", { class: "icon", "aria-label": "Close", onclick: closeDialog }, "×");
  const heading = html("header", {}, html("h2", { id: "dialog-title" }, title), close);
  fill(byId("dialog"), html("div", { class: "sheet" }, heading, content)).showModal();
}

byId("dialog").addEventListener("mousedown", (event) => {
  if (event.target === event.currentTarget) closeDialog(); // on the backdrop
});
