// Calls to the service, and the token that they carry.

import { plain } from "./format.js";
import { changes, plans, signal } from "./state.js";

const KEY = "grouprec-graph-token";

export const token = signal(sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY));
export const refused = signal(false);

/** A member stays signed in on their device. The host's token ends with the tab. */
export function signIn(given) {
  const bare = given.trim().replace(/^.*#token=/, "");
  sessionStorage.setItem(KEY, bare);
  if (bare.startsWith("member-")) localStorage.setItem(KEY, bare);
  refused.set(false);
  token.set(bare);
}

export function signOut() {
  if (localStorage.getItem(KEY) === token.value) localStorage.removeItem(KEY);
  sessionStorage.removeItem(KEY);
  token.set(null);
}

async function call(path, request, type = "application/json") {
  const sent = token.value ?? "";
  const headers = { Authorization: `Bearer ${/^[!-~]+$/.test(sent) ? sent : "none"}`, "Content-Type": type };
  let response, answer;
  try {
    response = await fetch(`v1/${path}`, { ...request, headers });
    answer = await response.json();
  } catch {
    throw new Error("The service does not answer. Check your connection, or ask the host.");
  }
  if (response.status === 401 && sent === token.value) {
    signOut();
    refused.set(true);
  }
  if (!response.ok) throw Object.assign(new Error(plain(answer.message)), { gone: [403, 404].includes(response.status) });
  return answer;
}

const address = (path, query) => `${path}?${new URLSearchParams(query)}`;

export const get = (path, query = {}) => call(address(path, query), { signal: AbortSignal.timeout(30_000) });
export const post = (path, body) => call(path, { method: "POST", body: JSON.stringify(body) });

/** After a write, even one that failed, everything on screen is asked for again. */
const changing = (request, count = changes) => request.finally(() => count.set(count.value + 1));

export const write = (path, body) => changing(post(path, body));
export const plan = (path, body) => changing(post(`tonight/${path}`, body), plans);
export const upload = (path, query, file) =>
  changing(call(address(path, query), { method: "POST", body: file }, "application/octet-stream"));
