// @ts-check
// A browser gives a date that is half typed, or does not exist, as empty. Empty has a meaning here, so those are refused.

import { h } from "../lib/dom.js";

/** @import { Attributes } from "../lib/dom.js" */

/** @param {Attributes} [attributes] */
export const dateInput = (attributes) => h("input", { type: "date", max: "9999-12-31", ...attributes });

/** @param {Attributes} [attributes] */
export const clockInput = (attributes) => h("input", { type: "time", step: 1, ...attributes });

/**
 * A date, a date and time, or empty if nothing is typed.
 * @param {HTMLInputElement} date
 * @param {HTMLInputElement} [clock]
 */
export function typedTime(date, clock) {
  if (date.validity.badInput || date.validity.rangeOverflow) {
    throw new Error("The date is incomplete, or does not exist. Mend it, or clear it.");
  }
  if (clock?.validity.badInput) {
    throw new Error("The time of day is incomplete. Finish it, or clear it.");
  }
  if (clock?.value && !date.value) {
    throw new Error("The time of day has no date. Give one, or clear the time.");
  }
  return [date.value, clock?.value].filter(Boolean).join("T");
}
