// What the app says after an action, and the questions that it asks before one.

import { signal } from "../lib/state.js";

export const message = signal(null), question = signal(null);
let timer;

/** A failure stays until it is dismissed. `undo` takes the action back. */
export function say(text, { undo, failed } = {}) {
  clearTimeout(timer);
  message.set({ text, undo, failed });
  if (!failed) timer = setTimeout(() => message.set(null), undo ? 15_000 : 5_000);
}

/** Ask first. `action` runs on the button named `verb`, and the question stays open if it fails. */
export const confirm = (title, text, verb, action) => question.set({ title, text, verb, action });
addEventListener("hashchange", () => question.set(null)); // it was about the screen that has gone
