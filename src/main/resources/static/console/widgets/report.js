// @ts-check
// What a load did, or would do: its counts, the rows that it set aside, and an import's keys and ends.

import { h } from "../lib/dom.js";
import { firstDifference } from "../lib/history.js";
import { same } from "../lib/json.js";
import { inPageWords } from "../lib/options.js";
import { localExact } from "../lib/time.js";
import { CHANGES, counted, grouped, versionCounts } from "../lib/words.js";
import { countTiles, differenceColumns, mergeTiles } from "./changes.js";
import { consequences } from "./consequences.js";
import { table } from "./table.js";
import { badge, keyColumns, value } from "./values.js";

/** @import { Definition, Dimension, Load, MemberPreview, Reject } from "../lib/types.js" */
/** @typedef {Pick<Load, "members" | "versions"> & Partial<Load>} Report */

/**
 * A late file's deletes are mostly undone by the files after it, so the whole history's counts would hide them.
 * @param {Report} load
 */
export function loadCounts({ members, sincePrevious, merges }) {
  if (merges) {
    return [mergeTiles(merges)];
  }
  if (!sincePrevious || CHANGES.every((change) => sincePrevious[change] === members[change])) {
    return [countTiles(members)];
  }
  return [
    h("p", { class: "note" }, "Against the full load before it in time"),
    countTiles(sincePrevious, "Against the full load before it"),
    h("p", { class: "note" }, "In the whole history, with the other loads"),
    countTiles(members),
  ];
}

/**
 * What its counts do not tell.
 * @param {Report} load
 */
export function loadRemarks({ supersedes, deletesHeld, suppressed = 0, keys, ends, merges }) {
  const remarks = [
    supersedes && `It takes the place of load ${supersedes}, the full load for the same time.`,
    deletesHeld && "It deletes nobody, since a bad row’s key cannot be read and could be anybody’s.",
    suppressed > 0 && `Skipped: ${counted(suppressed, "row")} of erased members, or of the unknown member.`,
    merges && merges.unmatched > 0 && "The unmatched rows are among the others, and name a key that has no version.",
    keys && `Surrogate keys: ${grouped(keys.kept)} kept, and ${grouped(keys.retired)} retired, which still resolve.`,
    ends &&
      ends.overlaps + ends.gaps + ends.deletes > 0 &&
      `Ends: ${counted(ends.overlaps, "overlap")} trimmed, ${counted(ends.gaps, "gap")}, and ${counted(ends.deletes, "member")} deleted at the last row.`,
  ].filter((remark) => typeof remark === "string");
  return h(
    "ul",
    { class: "guide remarks" },
    remarks.map((remark) => h("li", {}, remark)),
  );
}

/** @param {Reject[]} rejects */
export function rejectsTable(rejects) {
  const names = [...new Set(rejects.flatMap(({ fields }) => Object.keys(fields)))];
  return table("Rows set aside", rejects, [
    { title: "Row", class: "number", cell: ({ row }) => row },
    {
      title: "Fault",
      class: "prose",
      cell: ({ errors }) =>
        errors.map(({ column, message }) => [column, inPageWords(message)].filter(Boolean).join(": ")).join(" "),
    },
    ...names.map((name) => ({
      title: name,
      cell: (/** @type {Reject} */ { fields }) => Object.hasOwn(fields, name) && value(fields[name]),
    })),
  ]);
}

/**
 * What a dry run answered.
 * @param {Definition | Dimension} dimension
 * @param {Report} report
 */
export function preview(dimension, report) {
  const { sample = [], rejects = [], unmetEnds = [], rejected = 0 } = report;
  const rows = sample.map((member) => firstChange(member, dimension));
  const changed = CHANGES.reduce((sum, change) => sum + report.members[change], 0);
  return h(
    "div",
    { class: "stack preview" },
    loadCounts(report),
    loadRemarks(report),
    "name" in dimension ? consequences(dimension.name, report) : null,
    rejects.length > 0 && [h("h3", {}, `${counted(rejected, "bad row")} would be set aside`), rejectsTable(rejects)],
    unmetEnds.length > 0 &&
      table("Overlaps and gaps", unmetEnds, [
        { title: "Row", class: "number", cell: ({ row }) => row },
        { title: "Has", cell: ({ kind }) => badge(kind, "late") },
        ...keyColumns(dimension),
        { title: "Its end", class: "time", cell: ({ end }) => (end ? localExact(end, dimension) : "open") },
        { title: "The next start", class: "time", cell: ({ nextStart }) => localExact(nextStart, dimension) },
      ]),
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
      report.merges && " Merges only change where keys lead.",
    ),
  );
}

/**
 * Named for what happens at that time: a member that a late file deletes is deleted, even if it comes back.
 * @param {MemberPreview} member
 * @param {Definition} dimension
 */
function firstChange(member, dimension) {
  const { time, before, after } = firstDifference(member, dimension);
  const differs = !same(before?.attributes, after?.attributes);
  /** @type {MemberPreview["change"]} */
  const change = !differs ? member.change : !before ? "new" : !after ? "deleted" : "updated";
  return { key: member.key, time, before, after, change };
}
