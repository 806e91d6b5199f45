// @ts-check
// Reads meaning out of a member's versions and observations. No DOM here.

import { same } from "./json.js";
import { tick } from "./time.js";

/** @import { Definition, MemberPreview, Observation, Version } from "./types.js" */

/** @param {Definition} dimension */
export const attributesOf = ({ key, columns }) => columns.filter((column) => !key.includes(column.name));

/** @param {Definition} dimension */
export const keyColumnsOf = ({ key, columns }) =>
  key.flatMap((name) => columns.filter((column) => column.name === name));

/**
 * Finds the observation that gave a version its first values.
 * @param {Observation[]} observations in time order
 * @param {Definition} dimension
 * @returns {(version: Version) => Observation | undefined}
 */
export function originsIn(observations, dimension) {
  const said = observations
    .filter((observation) => observation.active && !observation.deleted && observation.loadId !== null)
    .map((observation) => ({
      observation,
      time: tick(observation.effectiveAt, dimension),
      ownTime: observation.ownTime && tick(observation.ownTime, dimension),
    }));
  const corrections = said.filter(({ observation }) => observation.mode === "correction");
  const rows = said.filter(({ observation }) => observation.mode !== "correction");
  return (version) => {
    const start = tick(version.validFrom, dimension);
    const origin =
      corrections.findLast(({ time }) => time === start) ??
      rows.find(({ time, ownTime }) => ownTime === start && time > start) ??
      // At the start or, where a correction has ended, before it.
      rows.findLast(({ time }) => time <= start) ??
      // A first version may count from before its first row.
      rows.at(0);
    return origin?.observation;
  };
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
