// Values that outlive a component, and answers that stay current.

import { createContext, useContext, useEffect, useLayoutEffect, useState } from "./view.js";

export function signal(value) {
  const self = {
    value,
    watchers: new Set(),
    set(next) {
      self.value = next;
      for (const watcher of self.watchers) watcher({});
    },
  };
  return self;
}

export function useSignal(source) {
  const [, redraw] = useState();
  useLayoutEffect(() => {
    source.watchers.add(redraw);
    return () => source.watchers.delete(redraw);
  }, [source]);
  return source.value;
}

/** A signal that this browser keeps. */
export function remembered(name) {
  const key = `grouprec-graph-${name}`, kept = signal(localStorage.getItem(key));
  kept.watchers.add(() => (kept.value === null ? localStorage.removeItem(key) : localStorage.setItem(key, kept.value)));
  return kept;
}

export const changes = signal(0); // counts this page's writes
export const plans = signal(0); // and its changes to who is here and to votes

/** `host`, `user` (whom the page acts for), `account`, `writable`, `stats` and `catalog`. */
export const Session = createContext();
export const useSession = () => useContext(Session);

/**
 * The answer to `ask()`, asked again when `question` changes, after a write, when `version` changes,
 * and `every` so many seconds. A null question is not asked. While `busy`, `data` is the last answer.
 */
export function useAnswer(question, ask, { every, version } = {}) {
  const key = JSON.stringify(question), written = useSignal(changes);
  const [state, setState] = useState({}), [tries, setTries] = useState(0);
  useEffect(() => {
    if (question === null) return;
    let current = true, timer;
    async function run(first) {
      if (first || !document.hidden) {
        const next = await ask().then((data) => ({ data }), (error) => ({ error }));
        if (!current) return;
        setState((last) => ({ key, data: last.key === key && !next.error?.gone ? last.data : undefined, ...next }));
      }
      if (every) timer = setTimeout(run, every * 1000);
    }
    run(true);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [key, written, version, tries]);
  if (question === null) return {};
  const retry = () => {
    setState(({ data }) => ({ data }));
    setTries(tries + 1);
  };
  return state.key === key ? { ...state, retry } : { data: state.data, busy: true, retry };
}

/** The value, once it has stopped changing. */
export function useSettled(value) {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), 180);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
