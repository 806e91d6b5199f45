// @ts-check

import { api, pathOf, pause, Refusal, Unreachable } from "./api.js";
import { same } from "./json.js";
import { counted, mergeSummary, summary } from "./words.js";

/** @import { Dimension, Load } from "./types.js" */

const POLL_MILLIS = 300;
const RESEND_MILLIS = [1000, 2000, 4000];

/**
 * Of the last thousand loads, those that count, or counted at the time that the pages are turned back to. Newest first.
 * Merges are left out, since they change no version.
 * @param {Dimension} dimension
 * @returns {Promise<(Load & { effectiveAt: string })[]>}
 */
export async function countingLoads(dimension) {
  const { items: all } = await api.first(1000, `${pathOf(dimension)}/loads`);
  const items = all.filter(({ mode }) => mode !== "merge");
  const then = dimension.known?.revision;
  if (then === undefined) {
    return items.filter(isActive);
  }
  const made = items.filter((load) => (isRevertible(load) || load.revert) && load.revision <= then);
  const standing = made.filter(({ revert }) => !revert || revert.revision > then);
  return standing.filter(({ id }) => !standing.some(({ supersedes }) => supersedes === id));
}

/**
 * The mode of a feed's ordinary loads, or nothing if they differ. A guess could miss a full file's deletes, or make some.
 * @param {Load[]} loads those that count
 * @param {string} feed
 */
export function usualMode(loads, feed) {
  const own = loads.filter((load) => load.feed === feed);
  // Rows for the time of an extract that had bad ones only mend it.
  const extracts = new Set(
    own.filter(({ mode, rejected }) => ["full", "reload"].includes(mode) && rejected > 0).map((load) => load.effectiveAt),
  );
  const modes = new Set(
    own
      .filter(({ mode, effectiveAt }) => mode === "full" || (mode === "incremental" && !extracts.has(effectiveAt)))
      .map(({ mode }) => mode),
  );
  return modes.size === 1 ? [...modes][0] : "";
}

/** @param {{ name: string }} dimension */
export const loadsUnderWay = (dimension) => api.all(`${pathOf(dimension)}/loads`, { status: ["queued", "running"] });

/**
 * Whether a dry run may be out of date. A load that is under way counts, since it would come first.
 * @param {{ name: string }} dimension
 * @param {Pick<Load, "revision">} dryRun
 */
export const hasChangedSince = async (dimension, { revision }) =>
  (await loadsUnderWay(dimension)).length > 0 || (await api.get(pathOf(dimension))).revision !== revision;

/**
 * Whether two dry runs tell of the same changes.
 * @type {(one: Partial<Load>, other: Partial<Load>) => boolean}
 */
export const doTheSame = (one, other) =>
  /** @type {const} */ (["members", "versions", "followers", "sample", "supersedes"]).every((part) =>
    same(one[part], other[part]),
  );

/** @param {Load} load */
export const isRevertible = (load) => ["applied", "superseded"].includes(load.status);

/**
 * @param {Load} load
 * @returns {load is Load & { effectiveAt: string }}
 */
export const isActive = (load) => load.status === "applied";

/** @param {Load} load */
export function outcome({ id, status, rows, members, sincePrevious, merges, rejected }) {
  if (status !== "applied") {
    return `Load ${id} is ${status}: another full load counts for its time.`;
  }
  const own = summary(sincePrevious ?? members);
  return [
    `Load ${id} read ${counted(rows, "row")}: ${merges ? mergeSummary(merges) : summary(members)}.`,
    own !== summary(members) && `Against the full load before it: ${own}.`,
    rejected > 0 && `It set ${counted(rejected, "bad row")} aside.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** @param {{ phase: string, rows: number }} progress */
export const activity = ({ phase, rows }) =>
  phase === "waiting" ? "Waiting for its turn" : `${phase[0].toUpperCase()}${phase.slice(1)}: ${counted(rows, "row")}`;

/**
 * Sends a load until the service answers. Its key makes a repeat harmless, in case only the answer was lost.
 * @param {string} idempotencyKey
 * @param {(headers: Record<string, string>) => Promise<Load>} send
 */
export async function started(idempotencyKey, send) {
  for (const wait of [0, ...RESEND_MILLIS]) {
    await pause(wait);
    const load = await send({ Prefer: "respond-async", "Idempotency-Key": idempotencyKey }).catch(nullIfOutage);
    if (load) {
      return load;
    }
  }
  throw new Error(
    "The service did not answer, so the load may or may not have started. Start it again from here: it is never applied twice.",
  );
}

/**
 * Follows a load that is under way to its end, through any outage.
 * @param {{ name: string }} dimension
 * @param {Load} load
 * @param {(activity: string) => void} onProgress
 * @throws {Refusal} if it fails
 */
export async function finished(dimension, load, onProgress) {
  let reachable = true;
  while (load.progress) {
    onProgress(reachable ? activity(load.progress) : "The load goes on. Waiting for the connection to come back");
    await pause(POLL_MILLIS);
    /** @type {Load | null} */
    const latest = await api.get(`${pathOf(dimension)}/loads/${load.id}`).catch(nullIfOutage);
    reachable = latest !== null;
    load = latest ?? load;
  }
  if (load.problem) {
    throw new Refusal(load.problem);
  }
  return load;
}

/** @param {unknown} failure */
function nullIfOutage(failure) {
  if (failure instanceof Unreachable || (failure instanceof Refusal && failure.code === "unavailable")) {
    return null;
  }
  throw failure;
}
