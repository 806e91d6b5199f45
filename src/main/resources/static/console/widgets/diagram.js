// @ts-check
// How things connect: feeds lead into dimensions, dimensions into targets, and parents into their children.

import { h, svg } from "../lib/dom.js";
import { href } from "../lib/routes.js";
import { pageOf } from "./status.js";

/** @import { Dimension, StatusItem } from "../lib/types.js" */
/** @typedef {{ left: number, width: number }} Lane */

const FEEDS = { left: 1, width: 92 };
const DIMENSIONS = { left: 122, width: 160 };
const TARGETS = { left: 346, width: 92 };
const ROW = 34;
const BOX = 26;
const LETTER = 7;

/**
 * @param {Dimension[]} dimensions
 * @param {StatusItem[]} items
 */
export function diagram(dimensions, items) {
  const byDimension = Map.groupBy(items, ({ dimension }) => dimension);
  /** @type {Map<string, number>} */
  const middles = new Map();
  let top = ROW * 0.7;

  const blocks = starByStar(dimensions).flatMap(({ name }) => {
    const own = byDimension.get(name) ?? [];
    const [feeds, targets] = [own.filter(({ feed }) => feed), own.filter(({ target }) => target)];
    const height = ROW * Math.max(1, feeds.length, targets.length);
    const middle = top + height / 2;
    middles.set(name, middle);
    top += height + 8;

    /** @type {(parts: StatusItem[], lane: Lane, link: (y: number) => SVGElement) => SVGElement[]} */
    const beside = (parts, lane, link) =>
      parts.flatMap((item, index) => {
        const y = middle + ROW * (index - (parts.length - 1) / 2);
        return [link(y), node(lane, y, item.feed ?? item.target ?? "", item.state, pageOf(item))];
      });
    return [
      ...beside(feeds, FEEDS, (y) => flow(FEEDS, y, DIMENSIONS, middle)),
      ...beside(targets, TARGETS, (y) => flow(DIMENSIONS, middle, TARGETS, y)),
      node(DIMENSIONS, middle, name, "dimension", href.dimension({ name })),
    ];
  });

  const references = dimensions.flatMap(({ name, references = [] }) =>
    references.map(({ dimension }) => arc(middles.get(dimension) ?? 0, middles.get(name) ?? 0, `${name} refers to ${dimension}`)),
  );
  const titles = /** @type {const} */ ([
    [FEEDS, "Feeds"],
    [DIMENSIONS, "Dimensions"],
    [TARGETS, items.some(({ target }) => target) ? "Targets" : ""],
  ]).map(([{ left, width }, title]) => svg("text", { class: "title", x: left + width / 2, y: 8 }, title));
  return h(
    "div",
    { class: "card diagram", role: "group", "aria-label": "Diagram" },
    svg("svg", { viewBox: `0 0 ${TARGETS.left + TARGETS.width + 1} ${top}` }, titles, references, blocks),
    references.length > 0 && h("p", { class: "note" }, "A dashed arrow leads from a parent to what refers to it."),
  );
}

/**
 * Puts each dimension below its parents, and those of one star together.
 * @param {Dimension[]} dimensions
 */
function starByStar(dimensions) {
  /** @type {Set<Dimension>} */
  const placed = new Set();
  /** @type {(child: Dimension, parent: Dimension) => boolean} */
  const refersTo = (child, parent) => child !== parent && (child.references ?? []).some(({ dimension }) => dimension === parent.name);

  /** @param {Dimension} dimension */
  function place(dimension) {
    if (!placed.has(dimension)) {
      dimensions.filter((other) => refersTo(dimension, other)).forEach(place);
    }
    if (!placed.has(dimension)) {
      placed.add(dimension);
      dimensions.filter((other) => refersTo(other, dimension)).forEach(place);
    }
  }
  dimensions.forEach(place);
  return [...placed];
}

/** @type {(lane: Lane, y: number, name: string, kind: string, address: string) => SVGElement} */
function node({ left, width }, y, name, kind, address) {
  const room = Math.floor(width / LETTER) - 1;
  return svg(
    "a",
    { class: kind, href: address, "aria-label": `${name}: ${kind}` },
    svg("title", {}, `${name}: ${kind}`),
    svg("rect", { x: left, y: y - BOX / 2, width, height: BOX, rx: 6 }),
    svg("text", { x: left + width / 2, y }, name.length > room ? `${name.slice(0, room - 1)}…` : name),
  );
}

/** @type {(from: Lane, fromY: number, to: Lane, toY: number) => SVGElement} */
function flow(from, fromY, to, toY) {
  const start = from.left + from.width;
  const bend = (start + to.left) / 2;
  return svg("path", { d: `M${start} ${fromY} C${bend} ${fromY} ${bend} ${toY} ${to.left} ${toY}` });
}

/** @type {(parentY: number, childY: number, title: string) => SVGElement} */
function arc(parentY, childY, title) {
  const edge = DIMENSIONS.left + DIMENSIONS.width;
  const isLoop = parentY === childY;
  const [from, to] = isLoop ? [parentY - 9, childY + 2] : [parentY + 8, childY - 7];
  const reach = edge + Math.min(70, 26 + Math.abs(to - from) / 4);
  return svg(
    "g",
    { class: "reference" },
    svg("title", {}, title),
    svg("path", { d: `M${edge} ${from} C${reach} ${from} ${reach} ${to} ${edge + 6} ${to}` }),
    svg("polygon", { points: `${edge},${to} ${edge + 7},${to - 3.5} ${edge + 7},${to + 3.5}` }),
  );
}
