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
export const capital = (text) => text.replace(/^./u, (first) => first.toUpperCase());
export const sum = (values) => values.reduce((total, value) => total + value, 0);

export const KINDS = {
  neighbor: "similar taste",
  trust: "trust",
  popularity: "popularity",
  trend: "catching on",
  "own-rating": "own rating",
  baseline: "usual rating",
  clipping: "scale's end",
};

export const listed = (names) => new Intl.ListFormat("en-GB").format(names);
export const day = unlessNull((at) => new Date(at).toLocaleDateString("en-GB", { dateStyle: "medium" }));
export const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();
export const tagName = (tag) => tag.replace(/(^|[ -])\p{L}/gu, (start) => start.toUpperCase());

/** A title as people say it, and its year: "Matrix, The (1999)" is "The Matrix" and 1999. */
export function titleParts(item) {
  const [, name, year] = titleOf(item).match(/^(.+?)(?: \((\d{4})\))?\s*$/s) ?? [null, titleOf(item)];
  return { name: name.replace(/^([^(]+), (The|An?)(?= \(|$)/, "$2 $1"), year: item.year ?? year };
}
export const nameOf = (item) => titleParts(item).name;

/** One of twelve hues, always the same for the same text. */
export const hue = (text) => (20 + 150 * [...text].reduce((all, one) => (all * 31 + one.codePointAt(0)) % 9973, 7)) % 360;

const FILTERS = { tags: "your filter", without_tags: "your filter", year: "your filter" };

/** The library's words, without its advice on keywords, which the app has controls for. */
export const plain = (text) => text
  .replace(/`(\w+)=`/g, (all, name) => FILTERS[name] ?? all)
  .replace(/; [^.;`]*`[^`]*`[^.]*\./g, ".")
  .replace(/(?<=\.) [^.`]*`[^`]*`[^.]*\./g, "")
  .replace(/ in dataset "[^"]*"/g, "");

// Those that the app offers.
export const STRATEGIES = {
  average: ["Everyone equally", "Everyone has the same say."],
  fair: ["Take turns", "Something for each of you. Whoever gave way before counts for more."],
  "least-misery": ["Nobody suffers", "The least keen person decides."],
  "average-without-misery": ["No strong dislikes", "Leaves out what any of you would probably dislike."],
  "most-pleasure": ["Someone's favorite", "The keenest person decides."],
};

export const METHODS = {
  blend: "Taste and trust (recommended)",
  ngr: "The group as one person",
  dpgr: "The group as one, all equal",
  cngr1: "Stars and reviews together",
  cngr2: "Stars first, then reviews",
  gritrust: "Each person, then whom they trust",
  "ngr-trust": "The group as one, then whom it trusts",
  popular: "What most people like",
  svmgr: "Titles like those that each person rated",
};
