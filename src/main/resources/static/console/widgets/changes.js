// @ts-check
// What changed, or would: counts, and members before and after.

import { h } from "../lib/dom.js";
import { attributesOf, firstDifference } from "../lib/history.js";
import { same } from "../lib/json.js";
import { localExact } from "../lib/time.js";
import { CHANGES, counted, grouped } from "../lib/words.js";
import { table } from "./table.js";
import { alignment, badge, keyColumns, value } from "./values.js";

/** @import { Column, Counts, Definition, Difference, Load } from "../lib/types.js" */
/** @import { TableColumn } from "./table.js" */

/** @param {Counts} counts */
export function countTiles(counts) {
  const tiles = [...CHANGES, /** @type {const} */ ("unchanged")].map((change) =>
    h("li", { class: counts[change] > 0 && change }, h("strong", {}, grouped(counts[change])), " ", change),
  );
  return h("ul", { class: "tiles", "aria-label": "Members" }, tiles);
}

/** @param {Load} load */
export const versionCounts = ({ versions }) =>
  `${grouped(versions.added)} added, ${grouped(versions.changed)} changed, ${grouped(versions.removed)} removed`;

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
      cell: (/** @type {Difference} */ difference) => beforeAndAfter(difference, column),
    })),
  ];
}

/**
 * What a dry run answered.
 * @param {Definition} dimension
 * @param {Load} report
 */
export function preview(dimension, report) {
  const rows = (report.sample ?? []).map((member) => ({ ...member, ...firstDifference(member, dimension) }));
  const changed = CHANGES.reduce((sum, change) => sum + report.members[change], 0);
  return h(
    "div",
    { class: "stack preview" },
    countTiles(report.members),
    rows.length > 0 &&
      table("Members that would change", rows, [
        { title: "From", class: "time", cell: ({ time }) => time && localExact(time, dimension) },
        ...differenceColumns(dimension, rows),
      ]),
    h(
      "p",
      { class: "note" },
      rows.length < changed && `Showing ${rows.length} of ${counted(changed, "member")}. `,
      changed ? `Versions: ${versionCounts(report)}.` : "History would stay as it is.",
    ),
  );
}

/**
 * @param {Difference} difference
 * @param {Column} column
 */
function beforeAndAfter({ before, after }, column) {
  const [old, now] = [before, after].map((version) => version && value(version.attributes[column.name], column));
  if (!before || !after) {
    return now ?? h("del", {}, old);
  }
  return same(before.attributes[column.name], after.attributes[column.name])
    ? h("span", { class: "muted" }, now)
    : [h("del", {}, old), h("span", { class: "arrow" }, " → "), h("ins", {}, now)];
}
