// @ts-check

import { api, pathOf, pause, Refusal } from "./api.js";
import { counted, summary } from "./words.js";

/** @import { Dimension, Load } from "./types.js" */

const POLL_MILLIS = 300;

/**
 * Newest first.
 * @param {Dimension} dimension
 * @returns {Promise<Load[]>}
 */
export const recentLoads = async (dimension) => (await api.get(`${pathOf(dimension)}/loads`, { limit: 1000 })).items;

/** @param {Load} load */
export const isRevertible = (load) => ["applied", "superseded"].includes(load.status);

/**
 * @param {Load} load
 * @returns {load is Load & { effectiveAt: string }}
 */
export const isActive = (load) => load.status === "applied";

/** @param {Load} load */
export const outcome = (load) =>
  load.status === "applied"
    ? `Load ${load.id} read ${counted(load.rows, "row")}: ${summary(load.members)}.`
    : `Load ${load.id} is ${load.status}: another full load counts for its time.`;

/** @param {{ phase: string, rows: number }} progress */
export const activity = ({ phase, rows }) =>
  phase === "waiting" ? "Waiting for its turn" : `${phase[0].toUpperCase()}${phase.slice(1)}: ${counted(rows, "row")}`;

/**
 * Follows a load that is under way to its end.
 * @param {{ name: string }} dimension
 * @param {Load} load
 * @param {(progress: { phase: string, rows: number }) => void} onProgress
 * @throws {Refusal} if it fails
 */
export async function finished(dimension, load, onProgress) {
  while (load.progress) {
    onProgress(load.progress);
    await pause(POLL_MILLIS);
    load = await api.get(`${pathOf(dimension)}/loads/${load.id}`);
  }
  if (load.problem) {
    throw new Refusal(load.problem);
  }
  return load;
}
