// Calls to the service, and the token that they carry.

const KEY = "grouprec-graph-token";

export class Failure extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const hasToken = () => sessionStorage.getItem(KEY) !== null;
export const keepToken = (token) => sessionStorage.setItem(KEY, token.trim());
export const dropToken = () => sessionStorage.removeItem(KEY);

/** Move the link's token out of the address bar. True if there was one. */
export function takeTokenFromLink() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token === null) return false;
  keepToken(token);
  history.replaceState(null, "", location.pathname);
  return true;
}

async function call(path, request = {}) {
  const token = sessionStorage.getItem(KEY) ?? "";
  if (!/^[!-~]+$/.test(token)) throw new Failure(401, "That is not a token.");
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  let response, answer;
  try {
    response = await fetch(`v1/${path}`, { ...request, headers });
    answer = await response.json();
  } catch {
    throw new Failure(0, "The service does not answer. Is it still running?");
  }
  if (!response.ok) throw new Failure(response.status, answer.message);
  return answer;
}

export const get = (path, query = {}) => call(`${path}?${new URLSearchParams(query)}`);
export const post = (path, body) => call(path, { method: "POST", body: JSON.stringify(body) });

/** Answers can overtake each other. `start()` gives a test of whether no later one has started. */
export function turns() {
  let latest = 0;
  return () => {
    const mine = ++latest;
    return () => mine === latest;
  };
}
