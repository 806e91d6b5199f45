// @ts-check
// A member's life from left to right: a lane for its versions, one for each column that ever changed, and one for
// each feed and each parent, with what it said.

import { h } from "../lib/dom.js";
import { same } from "../lib/json.js";
import { local, tick } from "../lib/time.js";
import { loadLink, value } from "./values.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Column, Dimension, Origin, Version } from "../lib/types.js" */

/**
 * It lasts until the next box of its lane.
 * @typedef {{ start: string, element: HTMLElement | null }} Box
 */
/** @typedef {{ name: Child, boxes: Box[] }} Lane */

/**
 * @param {Dimension} dimension
 * @param {object} member
 * @param {Version[]} member.versions oldest first
 * @param {Column[]} member.columns
 * @param {Origin[]} member.changes those to draw, oldest first
 * @param {(version: Version) => Child} member.openedBy
 * @param {(version: Version) => Child} member.deletedBy
 */
export function timeline(dimension, { versions, columns, changes, openedBy, deletedBy }) {
  const bySayer = Map.groupBy(changes, ({ feed, reference }) => (reference ? `parent ${reference}` : `feed ${feed}`));
  const lanes = [
    versionLane(versions, openedBy, deletedBy),
    ...columns.map((column) => columnLane(dimension, versions, column)),
    ...[...bySayer].map(([name, said]) => sayerLane(dimension, name, said)),
  ];
  const byTick = new Map(lanes.flatMap(({ boxes }) => boxes.map(({ start }) => [tick(start, dimension), start])));
  const starts = [...byTick].sort(([one], [other]) => (one < other ? -1 : 1)).map(([, start]) => start);
  const indexes = new Map(starts.map((start, index) => [tick(start, dimension), index]));
  const indexOf = (/** @type {Box | undefined} */ each) =>
    (each && indexes.get(tick(each.start, dimension))) ?? starts.length;

  const grid = h(
    "div",
    { class: "lanes" },
    place(h("div", { class: "lane-name" }), 0, -1),
    starts.map((start, index) => place(h("div", { class: "tick" }, local(start, dimension)), 0, index)),
    lanes.map(({ name, boxes }, lane) => [
      place(h("div", { class: "lane-name" }, name), lane + 1, -1),
      ...boxes.map(
        (each, index) => each.element && place(each.element, lane + 1, indexOf(each), indexOf(boxes[index + 1])),
      ),
    ]),
  );
  const tracks = weights(starts).map((weight) => `minmax(7.5rem, ${weight}fr)`);
  grid.style.gridTemplateColumns = `var(--names) ${tracks.join(" ")}`;
  return h("div", { class: "card timeline", role: "group", "aria-label": "Timeline", tabindex: 0 }, grid);
}

/**
 * @param {Version[]} versions
 * @param {(version: Version) => Child} openedBy
 * @param {(version: Version) => Child} deletedBy
 * @returns {Lane}
 */
function versionLane(versions, openedBy, deletedBy) {
  const boxes = versions.flatMap((version) => {
    const life = box("version", h("strong", {}, `v${version.version}`), openedBy(version));
    return [
      { start: version.validFrom, element: life },
      ...(version.deletedAt ? [{ start: version.deletedAt, element: gap("deleted", deletedBy(version)) }] : []),
    ];
  });
  return { name: "Version", boxes };
}

/**
 * One box for each run of versions in which the column kept its value.
 * @param {Dimension} dimension
 * @param {Version[]} versions
 * @param {Column} column
 * @returns {Lane}
 */
function columnLane(dimension, versions, column) {
  /** @type {Box[]} */
  const boxes = [];
  versions.forEach(({ attributes, validFrom, deletedAt }, index) => {
    const before = versions[index - 1];
    const changed = index > 0 && !same(before.attributes[column.name], attributes[column.name]);
    if (index === 0 || changed || before.deletedAt) {
      const content = value(attributes[column.name], column, dimension);
      boxes.push({ start: validFrom, element: box(changed ? "run changed" : "run", content) });
    }
    if (deletedAt) {
      boxes.push({ start: deletedAt, element: null });
    }
  });
  return { name: column.name, boxes };
}

/**
 * @param {Dimension} dimension
 * @param {string} name
 * @param {Origin[]} changes
 * @returns {Lane}
 */
function sayerLane(dimension, name, changes) {
  /** @param {Origin} origin */
  const said = ({ attributes, loadId, change, dimension: loaded }) => [
    h(
      "div",
      {},
      change === "correction-ended" && h("small", {}, "end of "),
      loadLink({ ...dimension, name: loaded }, loadId),
    ),
    ...dimension.columns
      .filter(({ name }) => Object.hasOwn(attributes, name))
      .map((column) =>
        h("div", {}, h("small", {}, `${column.name} `), value(attributes[column.name], column, dimension)),
      ),
  ];
  const boxes = [...Map.groupBy(changes, ({ from }) => from)].map(([start, together]) => {
    const [{ change, loadId, reference }] = together;
    return {
      start,
      element:
        !reference && (change === "deleted" || change === "feed-ended")
          ? gap(change === "deleted" ? "deleted" : "ended", loadLink(dimension, loadId))
          : box("said", together.map(said)),
    };
  });
  return { name, boxes };
}

/**
 * @param {string} word
 * @param {Child} link
 */
const gap = (word, link) => box("gap", h("span", {}, word), link);

/**
 * The content has an element of its own, which stays in sight while a long box is scrolled.
 * @param {string} kind
 * @param {Child[]} content
 */
const box = (kind, ...content) => h("div", { class: kind }, h("div", { class: "content" }, ...content));

/**
 * Widths follow durations, but within bounds: a second beside a century must still be seen.
 * @param {string[]} starts
 */
function weights(starts) {
  const times = [...starts.map((start) => Date.parse(start)), Date.now()];
  const durations = starts.map((_, index) => Math.max(1, times[index + 1] - times[index]));
  const median = durations.toSorted((one, other) => one - other)[(durations.length - 1) >> 1];
  return durations.map((duration) => 4 * Math.min(4, Math.max(0.25, duration / median)));
}

/**
 * @param {HTMLElement} element
 * @param {number} lane
 * @param {number} from
 * @param {number} [to]
 */
function place(element, lane, from, to = from + 1) {
  element.style.gridArea = `${lane + 1} / ${from + 2} / span 1 / ${to + 2}`;
  return element;
}
