// The explanation as a picture: members, those who speak for them, and the item.
//
// It is laid out in real pixels for the width at hand, so its text never shrinks.

import { percent, rating, signed, titleOf } from "../lib/format.js";
import { h as svg, html, useLayoutEffect, useRef, useState } from "../lib/view.js";
import { flows } from "./flows.js";

const TOP = 26, ROW = 46, BOX = 38, THICKEST = 13, NARROW = 440;
const ruler = document.createElement("canvas").getContext("2d");

/** The text, cut to fit. */
function fit(text, width, size) {
  ruler.font = `600 ${size}px ${getComputedStyle(document.body).fontFamily}`;
  if (ruler.measureText(text).width <= width) return text;
  const letters = [...text].slice(0, 60);
  while (letters.length > 1 && ruler.measureText(`${letters.join("")}…`).width > width) letters.pop();
  return `${letters.join("")}…`;
}

/** Up to three lines that fit. */
function wrap(text, width, size) {
  const lines = [];
  for (const word of text.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length === 3 || (lines.length && fit(longer, width, size) === longer)) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines.map((line) => fit(line, width, size));
}

function box(node, column, detail, { label, ...attributes }) {
  const x = column.x + column.width / 2, room = column.width - 10;
  return svg("g", attributes,
    svg("title", {}, label),
    svg("rect", { x: column.x, y: node.y - BOX / 2, width: column.width, height: BOX, rx: 9 }),
    svg("text", { x, y: node.y + (detail ? -2 : 4.5), class: "name" }, fit(node.label, room, 13)),
    detail && svg("text", { x, y: node.y + 12, class: "detail" }, fit(detail, room + 6, 11)));
}

export function Graph({ why, openPerson }) {
  const frame = useRef(), [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const watcher = new ResizeObserver(([{ contentRect }]) => requestAnimationFrame(() => setWidth(contentRect.width)));
    watcher.observe(frame.current);
    return () => watcher.disconnect();
  }, []);
  return html`<div class="graph" ref=${frame}>${width > 0 && svg(Picture, { why, width, openPerson })}</div>`;
}

function Picture({ why, width, openPerson }) {
  const [lit, setLit] = useState(null); // the place of the node that is pointed at
  const { members, sources } = flows(why);
  const narrow = width < NARROW, radius = narrow ? 22 : 30;
  const left = { x: 2, width: narrow ? 66 : Math.min(width * 0.19, 124) };
  const middle = { width: narrow ? 108 : Math.min(width * 0.25, 160) };
  const item = { x: width - radius - (narrow ? 2 : 16) };
  middle.x = left.width + (item.x - radius - left.width - middle.width) * 0.56;
  const body = Math.max(members.length, sources.length, 3) * ROW;
  item.y = TOP + body / 2;
  for (const nodes of [members, sources]) {
    const step = Math.min(body / nodes.length, 1.7 * ROW);
    nodes.forEach((node, at) => (node.y = item.y + (at - (nodes.length - 1) / 2) * step));
  }

  // Votes are shares of a whole. Ratings are moves from a baseline, which would dwarf them.
  const asShares = why.score > 1e-9 && why.terms.every((term) => term.contribution >= 0 && term.kind !== "baseline");
  const amount = (value) => (asShares ? percent(value / why.score) : signed(value));
  const measured = sources.filter(({ terms }) => terms[0]?.kind !== "baseline");
  const largest = Math.max(...measured.map(({ value }) => Math.abs(value)), 0) || Math.abs(why.score) || 1;

  const edges = [], place = (node) => [...members, ...sources].indexOf(node);
  function edge(ends, kind, value, [x1, y1], [x2, y2]) {
    const bend = (x1 + x2) / 2;
    const faded = lit !== null && !ends.some((end) => place(end) === lit);
    edges.push(svg("path", {
      d: `M${x1},${y1} C${bend},${y1} ${bend},${y2} ${x2},${y2}`,
      class: `edge ${kind}${value < 0 ? " against" : value === 0 ? " indirect" : ""}${faded ? " faded" : ""}`,
      "stroke-width": 1.25 + (THICKEST - 1.25) * Math.min(Math.abs(value) / largest, 1),
    }));
  }
  for (const source of sources) {
    for (const [member, { kind, value }] of source.edges) {
      edge([member, source], kind, value, [left.x + left.width, member.y], [middle.x, source.y]);
    }
    const arrival = item.y + ((source.y - item.y) / body) * radius;
    edge([source], source.kind, source.value, [middle.x + middle.width, source.y], [item.x - radius / 2, arrival]);
  }
  const light = (node) => () => setLit(node && place(node));
  const hover = (node) => ({ onPointerEnter: light(node), onPointerLeave: light(null) });

  function memberBox(node) {
    const detail = node.rating == null ? "" : `${node.seen ? "rated" : "about"} ${rating(node.rating)}`;
    return box(node, left, detail,
      { class: "node member", role: "img", label: `Member: ${node.label} ${detail}`, ...hover(node) });
  }

  function sourceBox(node) {
    const detail = [node.detail, node.terms.length && amount(node.value)].filter(Boolean).join(" · ");
    const shared = { class: `node source ${node.kind}`, ...hover(node) };
    if (node.user === undefined) {
      return box(node, middle, detail, { ...shared, role: "img", label: `${node.label}: ${detail}` });
    }
    return box(node, middle, detail, {
      ...shared, role: "button", tabindex: 0, "aria-haspopup": "dialog",
      label: `${node.label} ${detail}, ${node.kind === "trust" ? "by trust" : "by similar taste"}`,
      onFocus: light(node), onBlur: light(null), onClick: () => openPerson(node.user),
      onKeyDown(event) {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        openPerson(node.user);
      },
    });
  }

  const heading = (x, text) => svg("text", { x, y: 12, class: "heading", "aria-hidden": "true" }, text);
  return svg("svg", { width, height: TOP + body, role: "group", "aria-label": "Who makes up the score" },
    heading(left.x + left.width / 2, "Members"),
    heading(middle.x + middle.width / 2, "Who speaks"),
    heading(item.x, "Item"),
    svg("g", { "aria-hidden": "true" }, edges),
    members.map(memberBox),
    sources.map(sourceBox),
    svg("g", { class: "item", role: "img", "aria-label": `Item: ${titleOf(why)}` },
      svg("circle", { cx: item.x, cy: item.y, r: radius }),
      svg("text", { x: item.x, y: item.y + 6, class: "value" }, rating(why.rating) ?? "★"),
      !narrow && wrap(titleOf(why), 2 * radius + 20, 11).map((line, at) =>
        svg("text", { x: item.x + 6, y: item.y + radius + 17 + 13 * at, class: "detail" }, line))));
}
