// @ts-check
// What a file's name tells.

import { api } from "../lib/api.js";

/**
 * The date or time in "sp500_20231105.csv", as the command line reads it. Empty if the name has none.
 * @param {string} fileName
 * @returns {Promise<string>}
 */
export const timeIn = async (fileName) => (await api.get("time-suggestions", { fileName })).effectiveAt ?? "";

/**
 * "Price List 2024-03-01.csv" gives "price_list".
 * @param {string} fileName
 */
export function dimensionNameFor(fileName) {
  const undated = fileName.replace(/\d{4}[-_. ]?\d\d[-_. ]?\d\d(T\d[\d_:+-]*Z?)?/g, " ");
  const stem = undated.split(".")[0].normalize("NFKD").replace(/\p{M}/gu, "");
  const words = stem.toLowerCase().match(/[a-z][a-z0-9]*/g) ?? [];
  // The service keeps these endings for a dimension's SQL relations.
  return words
    .join("_")
    .slice(0, 40)
    .replace(/(_(current|history|as_of|snapshots|keys))+$/, "");
}
