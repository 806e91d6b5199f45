// @ts-check
// What a file's name tells.

/** Year first, with or without separators, and perhaps a time of day right after it. */
const DATE = /(?<!\d)((?:19|2\d)\d\d)([-_. ]?)(\d\d)\2(\d\d)(?:T?\d{4}(?:\d\d)?)?(?!\d)/g;

/**
 * The date in "sp500_20231105.csv". Empty unless the name has exactly one.
 * @param {string} fileName
 */
export function dateIn(fileName) {
  const days = [...fileName.matchAll(DATE)]
    .map(([, year, , month, day]) => `${year}-${month}-${day}`)
    .filter((day) => new Date(day).toJSON()?.startsWith(day));
  return new Set(days).size === 1 ? days[0] : "";
}

/**
 * "Price List 2024-03-01.csv" gives "price_list".
 * @param {string} fileName
 */
export function dimensionNameFor(fileName) {
  const stem = fileName.replace(DATE, "").split(".")[0].normalize("NFKD").replace(/\p{M}/gu, "");
  const words = stem.toLowerCase().match(/[a-z][a-z0-9]*/g) ?? [];
  // The service keeps these endings for a dimension's SQL relations.
  return words
    .join("_")
    .slice(0, 40)
    .replace(/(_(current|history|as_of|snapshots|keys))+$/, "");
}
