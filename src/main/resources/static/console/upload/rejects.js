// @ts-check
// Knows the download of a load's bad rows when it comes back mended.

/** @import { Load } from "../lib/types.js" */

const HEADER_BYTES = 100_000;

/** @param {Pick<Load, "id">} load */
export const rejectsName = ({ id }) => `load-${id}-rejects`;

/**
 * How to load a file of mended rows, or nothing for any other file. All are empty if its load is not certain.
 * @param {File} file
 * @param {Load[]} loadsWithRejects
 */
export async function settingsOfRejects(file, loadsWithRejects) {
  const isNamed = /load-\d+-rejects/.test(file.name);
  const header = (await file.slice(0, HEADER_BYTES).text()).split("\n")[0];
  if (!isNamed && !header.includes("_reject_reason")) {
    return null;
  }
  const candidates = loadsWithRejects.filter((load) => !isNamed || file.name.includes(rejectsName(load)));
  if (candidates.length !== 1) {
    return { feed: "", effectiveAt: "", mode: "" };
  }
  const [{ feed, effectiveAt, mode }] = candidates;
  return {
    feed: feed ?? "",
    effectiveAt: effectiveAt ?? "",
    mode: ["import", "correction"].includes(mode) ? mode : "incremental",
  };
}
