// Numbers and names as text. What is null stays null.

const unlessNull = (format) => (value) => (value == null ? null : format(value));
const digits = (options) => unlessNull(new Intl.NumberFormat("en-US", options).format);

export const whole = digits({});
export const number = digits({ maximumSignificantDigits: 3 });
export const signed = digits({ maximumSignificantDigits: 2, signDisplay: "exceptZero" });
export const rating = unlessNull((value) => value.toFixed(1));
export const percent = unlessNull((share) =>
  share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);

export const count = (n, one, many = `${one}s`) => `${whole(n)} ${n === 1 ? one : many}`;
export const titleOf = (item) => item.title ?? item.item;
export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const words = (name) => capital(name.replaceAll("-", " "));
export const sum = (values) => values.reduce((total, value) => total + value, 0);

export const KINDS = {
  neighbor: "similar taste",
  trust: "trust",
  popularity: "popularity",
  "own-rating": "own rating",
  baseline: "usual rating",
  clipping: "scale's end",
};
