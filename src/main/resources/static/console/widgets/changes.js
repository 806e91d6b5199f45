// @ts-check
// What changed, or would: counts, and members before and after.

import { h } from "../lib/dom.js";
import { attributesOf } from "../lib/history.js";
import { same } from "../lib/json.js";
import { CHANGES, grouped } from "../lib/words.js";
import { alignment, badge, keyColumns, value } from "./values.js";

/** @import { Column, Counts, Definition, Difference, MergeCounts } from "../lib/types.js" */
/** @import { TableColumn } from "./table.js" */

/**
 * @param {Partial<Counts>} counts
 * @param {string} [name]
 */
export function countTiles(counts, name = "Members") {
  const tiles = [...CHANGES, /** @type {const} */ ("unchanged")].map((change) => {
    const count = counts[change];
    return count !== undefined && h("li", { class: count > 0 && change }, h("strong", {}, grouped(count)), " ", change);
  });
  return h("ul", { class: "tiles", "aria-label": name }, tiles);
}

/** @param {MergeCounts} merges */
export function mergeTiles(merges) {
  const tiles = Object.entries(merges).map(([kind, count]) => h("li", {}, h("strong", {}, grouped(count)), " ", kind));
  return h("ul", { class: "tiles", "aria-label": "Merges" }, tiles);
}

/**
 * @param {Definition} dimension
 * @param {Difference[]} differences
 * @returns {TableColumn<Difference>[]}
 */
export function differenceColumns(dimension, differences) {
  // In a wide table the changes must not be out of sight. The first column stays first, since it is often the name.
  const attributes = attributesOf(dimension);
  const leading = attributes.filter(
    ({ name }, index) =>
      index === 0 ||
      differences.some(
        ({ before, after }) => before && after && !same(before.attributes[name], after.attributes[name]),
      ),
  );
  return [
    { title: "Change", cell: ({ change }) => badge(change) },
    ...keyColumns(dimension),
    ...[...new Set([...leading, ...attributes])].map((column) => ({
      title: column.name,
      class: alignment(column),
      cell: (/** @type {Difference} */ difference) => beforeAndAfter(difference, column, dimension),
    })),
  ];
}

/**
 * @param {Difference} difference
 * @param {Column} column
 * @param {Definition} dimension
 */
function beforeAndAfter({ before, after }, column, dimension) {
  const [old, now] = [before, after].map(
    (version) => version && value(version.attributes[column.name], column, dimension),
  );
  if (!before || !after) {
    return now ?? h("del", {}, old);
  }
  return same(before.attributes[column.name], after.attributes[column.name])
    ? h("span", { class: "muted" }, now)
    : [h("del", {}, old), h("span", { class: "arrow" }, " → "), h("ins", {}, now)];
}
