// @ts-check
// A member's life from left to right: a lane for its versions, and one for each column that ever changed.

import { h } from "../lib/dom.js";
import { same } from "../lib/json.js";
import { local } from "../lib/time.js";
import { value } from "./values.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Column, Dimension, Version } from "../lib/types.js" */

/**
 * A version, or the gap after a delete.
 * @typedef {{ start: string, version: Version | null }} Stretch
 */

/**
 * @param {Dimension} dimension
 * @param {Version[]} versions oldest first
 * @param {Column[]} columns
 * @param {(version: Version) => Child} origin
 */
export function timeline(dimension, versions, columns, origin) {
  /** @type {Stretch[]} */
  const stretches = versions.flatMap((version) => [
    { start: version.validFrom, version },
    ...(version.deletedAt ? [{ start: version.deletedAt, version: null }] : []),
  ]);
  const lanes = ["Version", ...columns.map((column) => column.name)];

  const marks = stretches.flatMap(({ start, version }, index) => [
    place(h("div", { class: "tick" }, local(start, dimension)), { lane: 0, index }),
    version
      ? place(h("div", { class: "version" }, h("strong", {}, `v${version.version}`), origin(version)), {
          lane: 1,
          index,
        })
      : place(h("div", { class: "gap" }, h("span", {}, "deleted")), { lane: 1, index, lanes: lanes.length }),
  ]);
  const grid = h(
    "div",
    { class: "lanes" },
    place(h("div", { class: "lane-name" }), { lane: 0, index: -1 }),
    lanes.map((name, lane) => place(h("div", { class: "lane-name" }, name), { lane: lane + 1, index: -1 })),
    marks,
    columns.map((column, lane) => runsOf(stretches, column, lane + 2)),
  );
  const tracks = weights(stretches).map((weight) => `minmax(6rem, ${weight}fr)`);
  grid.style.gridTemplateColumns = `max-content ${tracks.join(" ")}`;
  return h("div", { class: "card timeline", role: "group", "aria-label": "Timeline", tabindex: 0 }, grid);
}

/**
 * One box for each run of versions in which a column kept its value.
 * @param {Stretch[]} stretches
 * @param {Column} column
 * @param {number} lane
 */
function runsOf(stretches, column, lane) {
  /** @type {{ index: number, span: number, content: unknown, changed: boolean }[]} */
  const runs = [];
  stretches.forEach(({ version }, index) => {
    if (!version) {
      return;
    }
    const content = version.attributes[column.name];
    const last = runs.at(-1);
    const changed = last !== undefined && !same(last.content, content);
    if (last && !changed && last.index + last.span === index) {
      last.span++;
    } else {
      runs.push({ index, span: 1, content, changed });
    }
  });
  return runs.map(({ index, span, content, changed }) =>
    place(h("div", { class: changed ? "run changed" : "run" }, value(content, column)), { lane, index, span }),
  );
}

/**
 * Widths follow durations, but within bounds: a second beside a century must still be seen.
 * @param {Stretch[]} stretches
 */
function weights(stretches) {
  const times = [...stretches.map(({ start }) => Date.parse(start)), Date.now()];
  const durations = stretches.map((_, index) => Math.max(1, times[index + 1] - times[index]));
  const median = durations.toSorted((one, other) => one - other)[(durations.length - 1) >> 1];
  return durations.map((duration) => 4 * Math.min(4, Math.max(0.25, duration / median)));
}

/**
 * @param {HTMLElement} element
 * @param {{ lane: number, index: number, lanes?: number, span?: number }} area
 */
function place(element, { lane, index, lanes = 1, span = 1 }) {
  element.style.gridArea = `${lane + 1} / ${index + 2} / span ${lanes} / span ${span}`;
  return element;
}
