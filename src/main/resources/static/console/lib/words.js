// @ts-check

/** @import { Change, Counts, MergeCounts, VersionCounts } from "./types.js" */

/** @type {Change[]} */
export const CHANGES = ["new", "updated", "deleted"];

/** @type {Record<number, string>} */
export const SCD_TYPES = {
  0: "Type 0: keep the first value",
  1: "Type 1: overwrite",
  2: "Type 2: keep history",
  3: "Type 3: overwrite, keep previous",
  4: "Type 4: keep history apart",
  6: "Type 6: history, current, previous",
};

/** @param {number} number */
export const grouped = (number) => number.toLocaleString("en");

/** @type {(number: number, noun: string) => string} */
export const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;

/** @param {Counts} counts */
export function summary(counts) {
  const parts = CHANGES.filter((change) => counts[change]).map((change) => `${grouped(counts[change])} ${change}`);
  return parts.join(", ") || "no change";
}

/** @param {MergeCounts} merges */
export function mergeSummary(merges) {
  const parts = Object.entries(merges).filter(([kind, count]) => count > 0 && kind !== "unchanged");
  return parts.map(([kind, count]) => `${grouped(count)} ${kind}`).join(", ") || "no change";
}

/** @param {{ versions: VersionCounts }} effect */
export const versionCounts = ({ versions }) =>
  `${grouped(versions.added)} added, ${grouped(versions.changed)} changed, ${grouped(versions.removed)} removed`;
