// The address holds the screen and its question: #/tonight?group=friday&tag=horror

import { signIn } from "./api.js";
import { signal, useSignal } from "./state.js";

function read() {
  if (location.hash.startsWith("#token=")) {
    signIn(location.hash);
    history.replaceState(null, "", location.pathname);
  }
  const [, screen, query] = location.hash.match(/^#\/([a-z]*)\??(.*)/) ?? [];
  return { screen: screen || "tonight", query: new URLSearchParams(query) };
}

const route = signal(read());
addEventListener("hashchange", () => route.set(read()));

export const useRoute = () => useSignal(route);

/** A field may be a list. Null and "" remove it. */
export function href(screen, fields = {}, from = "") {
  const query = new URLSearchParams(from);
  for (const [name, value] of Object.entries(fields)) {
    query.delete(name);
    for (const one of [value].flat()) if (one != null && one !== "") query.append(name, one);
  }
  return `#/${screen}${query.size ? `?${query}` : ""}`;
}

/** The present address, with these fields changed. */
export const amended = (fields) => href(route.value.screen, fields, route.value.query);

export function go(address, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", address);
  route.set(read());
}

export const amend = (fields, how) => go(amended(fields), how);
