// @ts-check
// Warns before work or an edit is lost by leaving, and drops dimensions that are half made.

import { api, nullIfMissing, pathOf } from "./api.js";

const ITEM = "hindsight.abandoned";

/** Any later, and a dimension of that name could be someone's new one. */
const RELOAD_MILLIS = 20_000;

/** @type {Set<{ halfMade?: string[] }>} */
const unfinished = new Set();

let hasEdits = () => false;

addEventListener("beforeunload", (event) => (unfinished.size > 0 || hasEdits()) && event.preventDefault());
addEventListener("pagehide", () => {
  const names = [...unfinished].flatMap(({ halfMade }) => halfMade ?? []);
  if (names.length) {
    sessionStorage.setItem(ITEM, JSON.stringify({ names, at: Date.now() }));
    names.forEach(dropDimension);
  }
});

/**
 * @template T
 * @param {() => Promise<T>} work
 * @param {{ halfMade?: string[] }} [options] the dimensions that are of no use unless the work ends, children first
 */
export async function withoutLeaving(work, options = {}) {
  const entry = { ...options };
  unfinished.add(entry);
  try {
    return await work();
  } finally {
    unfinished.delete(entry);
  }
}

/** After a reload, waits for what the page before began to drop, so that this one does not list it. */
export async function dropAbandoned() {
  const { names = [], at = 0 } = JSON.parse(sessionStorage.getItem(ITEM) ?? "{}");
  sessionStorage.removeItem(ITEM);
  if (Date.now() - at < RELOAD_MILLIS) {
    for (const name of names) {
      await dropDimension(name).catch(() => null);
    }
  }
}

/**
 * @param {() => boolean} areUnsaved
 * @param {AbortSignal} signal aborts when the page is left
 */
export function guardEdits(areUnsaved, signal) {
  hasEdits = () => !signal.aborted && areUnsaved();
}

export const mayLeave = () => !hasEdits() || confirm("Leave this page, and lose your edits?");

/** @param {string} name */
export const dropDimension = (name) => api.delete(pathOf({ name }), { confirm: name }).catch(nullIfMissing);
