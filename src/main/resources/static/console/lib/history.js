// @ts-check
// Reads meaning out of a definition and a member's versions. No DOM here.

import { same } from "./json.js";
import { tick } from "./time.js";

/** @import { Column, Definition, Dimension, MemberPreview, Version } from "./types.js" */

/** @param {Definition} dimension */
export const attributesOf = ({ key, columns }) => columns.filter((column) => !key.includes(column.name));

/** @param {Definition} dimension */
export const keyColumnsOf = ({ key, columns }) =>
  key.flatMap((name) => columns.filter((column) => column.name === name));

/** @param {Dimension} dimension */
export const referencesToItself = ({ name, references = [] }) => references.filter(({ dimension }) => dimension === name);

/**
 * Whether a change of the column opens a version.
 * @type {(column: Column, dimension: Dimension) => boolean}
 */
export const keepsHistory = (column, dimension) => [2, 4, 6].includes(column.scdType ?? dimension.scdType);

/** @param {Dimension} dimension */
export function isVersioned(dimension) {
  const attributes = attributesOf(dimension);
  return (attributes.length ? attributes : dimension.columns).some((column) => keepsHistory(column, dimension));
}

/**
 * Where two histories of a member part: the time, and the version that lives then in each.
 * @param {MemberPreview} preview
 * @param {Definition} dimension
 */
export function firstDifference({ before, after }, dimension) {
  const times = [...before, ...after]
    .flatMap(({ validFrom, deletedAt }) => (deletedAt ? [validFrom, deletedAt] : [validFrom]))
    .map((time) => ({ time, at: tick(time, dimension) }))
    .sort((one, other) => Number(one.at > other.at) - Number(one.at < other.at));

  /** @type {(versions: Version[], at: string) => Version | null} */
  const living = (versions, at) => {
    const version = versions.findLast(({ validFrom }) => tick(validFrom, dimension) <= at);
    return !version || (version.deletedAt && tick(version.deletedAt, dimension) <= at) ? null : version;
  };

  for (const { time, at } of times) {
    const pair = { time, before: living(before, at), after: living(after, at) };
    if (!same(pair.before?.attributes, pair.after?.attributes)) {
      return pair;
    }
  }
  return { time: null, before: before.at(-1) ?? null, after: after.at(-1) ?? null };
}
