// @ts-check
// Times stay the API's strings, since a Date would drop their microseconds.

/** @import { Definition } from "./types.js" */

const MINUTE_MILLIS = 60_000;
const DAY_MILLIS = 86_400_000;

/** The minutes by which clocks are put back, in both directions. */
const CLOCK_SHIFTS = [60, -60, 30, -30];

/** @type {Map<string, Intl.DateTimeFormat>} */
const clocks = new Map();

/** @param {string} zone as Java spells it, which has prefixes for an offset that browsers do not know */
function clockOf(zone) {
  const timeZone = zone.replace(/^(Z|UT)$/, "UTC").replace(/^(UTC|GMT|UT)(?=[+-]\d\d:)/, "");
  // Swedish dates are written as ISO 8601's are.
  const clock =
    clocks.get(zone) ?? new Intl.DateTimeFormat("sv-SE", { timeZone, dateStyle: "short", timeStyle: "medium" });
  clocks.set(zone, clock);
  return clock;
}

/**
 * One in the year 1 or 9999 stays in UTC, with its Z, since another zone could take it out of the calendar.
 * @param {string} time
 */
const isInstant = (time) =>
  /^(?!0001|9999)\d{4}-.*T.*(Z|[+-]\d\d:?\d\d)$/.test(time) && !Number.isNaN(Date.parse(time));

/**
 * A date as it is, or an instant to the second on the dimension's clock.
 * @param {string} time
 * @param {Definition} dimension
 */
function reading(time, { timeZone }) {
  return isInstant(time) ? clockOf(timeZone).format(new Date(time)).padStart(19, "0") : time;
}

/**
 * The offset, where the clock shows this time twice because it is put back.
 * @param {string} time
 * @param {Definition} dimension
 */
function offsetIfRepeated(time, { timeZone }) {
  if (!isInstant(time)) {
    return "";
  }
  const millis = Date.parse(time);
  const shownAfter = (/** @type {number} */ minutes) => clockOf(timeZone).format(millis + minutes * MINUTE_MILLIS);
  const shown = shownAfter(0);
  if (!CLOCK_SHIFTS.some((minutes) => shownAfter(minutes) === shown)) {
    return "";
  }
  const ahead = Math.round((Date.parse(`${shown.replace(" ", "T")}Z`) - millis) / MINUTE_MILLIS);
  return ` ${ahead < 0 ? "-" : "+"}${new Date(Math.abs(ahead) * MINUTE_MILLIS).toISOString().slice(11, 16)}`;
}

/**
 * A time to show, to the second.
 * @type {(time: string, dimension: Definition) => string}
 */
export const local = (time, dimension) => reading(time, dimension) + offsetIfRepeated(time, dimension);

/**
 * As `local`, with any fraction of a second.
 * @param {string} time
 * @param {Definition} dimension
 */
export function localExact(time, dimension) {
  const fraction = isInstant(time) ? (time.match(/\.\d+/)?.[0] ?? "") : "";
  return reading(time, dimension) + fraction + offsetIfRepeated(time, dimension);
}

/**
 * A time from an address, which may have an offset, as the dimension's clock shows it: "2024-03-01T09:30:00".
 * @param {string} time
 * @param {Definition} dimension
 */
export const onClock = (time, dimension) => reading(time.replace(" ", "T"), dimension).replace(" ", "T");

/** @type {(time: string, dimension: Definition) => string} */
export const dayOf = (time, dimension) => reading(time, dimension).slice(0, 10);

/** @param {Definition} dimension */
export const today = (dimension) => dayOf(new Date().toISOString(), dimension);

/**
 * A time cut to the dimension's grain, in a form that compares as text.
 * @param {string} time
 * @param {Definition} dimension
 */
export function tick(time, dimension) {
  if (dimension.grain === "day") {
    return dayOf(time, dimension);
  }
  const [seconds, fraction = ""] = time.replace("Z", "").split(".");
  return dimension.grain === "second" ? seconds : `${seconds}.${fraction.padEnd(6, "0")}`;
}

/** @type {(day: string, days: number) => string} */
export const addDays = (day, days) => new Date(Date.parse(day) + days * DAY_MILLIS).toISOString().slice(0, 10);

/** @type {(from: string, to: string) => number} */
export const daysBetween = (from, to) => Math.round((Date.parse(to) - Date.parse(from)) / DAY_MILLIS);

/**
 * The day, or the horizon if the day is forgotten.
 * @type {(day: string, dimension: { horizon?: string }) => string}
 */
export const notBeforeHorizon = (day, { horizon = "" }) => (day < horizon ? horizon : day);
