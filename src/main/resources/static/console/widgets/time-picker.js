// @ts-check
// Chooses a time: by a slider under a chart of the days' changes, or by date and time of day.

import { h } from "../lib/dom.js";
import { addDays, dayOf, daysBetween, notBeforeHorizon, onClock, today } from "../lib/time.js";
import { CHANGES } from "../lib/words.js";
import { chart, legend } from "./chart.js";
import { clockInput, dateInput, typedTime } from "./time-input.js";

/** @import { Counts, Dimension, Load } from "../lib/types.js" */

const SETTLE_MILLIS = 90;

/**
 * @param {Dimension} dimension
 * @param {object} options
 * @param {(Load & { effectiveAt: string })[]} options.loads those that count
 * @param {string[]} options.days further days that the slider should reach
 * @param {string} options.asOf a date, a date and time, or empty for now
 * @param {(asOf: string) => void} options.onChange
 * @param {() => void} options.onIncomplete called instead while the fields hold half a time
 */
export function timePicker(dimension, { loads, days, asOf, onChange, onIncomplete }) {
  const changes = changesByDay(
    loads.filter((load) => dayOf(load.effectiveAt, dimension) >= (dimension.horizon ?? "")),
    dimension,
  );
  const known = [...loads.map((load) => dayOf(load.effectiveAt, dimension)), ...days]
    .map((day) => notBeforeHorizon(day, dimension))
    .sort();
  const first = known.at(0) ?? today(dimension);
  // One stop for each day up to the last that is known, and then one for now.
  const nowStop = daysBetween(first, known.at(-1) ?? first) + 1;

  const listeners = { onchange: readFields, onkeyup: noticeHalves, onblur: noticeHalves };
  const date = dateInput({ id: "as-of", ...listeners });
  const clock = clockInput({ "aria-label": "Time of day", hidden: dimension.grain === "day", ...listeners });
  const now = h("button", { type: "button", onclick: () => choose("") }, "Now");
  /** @type {HTMLInputElement} */
  const slider = h("input", {
    type: "range",
    max: nowStop,
    "aria-label": "Day",
    oninput: () => choose(slider.valueAsNumber === nowStop ? "" : addDays(first, slider.valueAsNumber)),
  });
  let timer = 0;
  let chosen = asOf;
  let incomplete = false;

  /** A field that goes from empty to half filled, or back, fires no change. So keys are watched too. */
  function noticeHalves() {
    if (incomplete || date.validity.badInput || clock.validity.badInput) {
      readFields();
    }
  }

  function readFields() {
    try {
      choose(typedTime(date, clock));
    } catch {
      incomplete = true;
      clearTimeout(timer);
      timer = setTimeout(onIncomplete, SETTLE_MILLIS);
    }
  }

  /** @param {string} time */
  function show(time) {
    const shown = onClock(time, dimension);
    const day = /^\d{4}-\d\d-\d\d/.exec(shown)?.[0];
    // Writing to a field that is being typed in would move its cursor.
    if (document.activeElement !== date) {
      date.value = day || today(dimension);
    }
    if (document.activeElement !== clock) {
      clock.value = clock.hidden ? "" : shown.slice(11, 19);
    }
    slider.value = String(day ? daysBetween(first, day) : nowStop);
    slider.ariaValueText = day || "now";
    now.ariaPressed = String(!day);
  }

  /** @param {string} time */
  function choose(time) {
    chosen = time;
    incomplete = false;
    show(time);
    clearTimeout(timer);
    timer = setTimeout(onChange, SETTLE_MILLIS, time);
  }

  const bars = [...changes].map(([day, counts]) => ({
    at: daysBetween(first, day) / nowStop,
    counts,
    title: day,
    choose: () => choose(day),
  }));
  show(asOf);
  const element = h(
    "div",
    { class: "card" },
    h(
      "div",
      { class: "row" },
      h("label", { for: "as-of" }, "As of"),
      date,
      clock,
      h("small", {}, dimension.timeZone),
      now,
      legend(),
    ),
    h(
      "div",
      { class: "scrubber" },
      chart("Members changed by each day's loads", bars, { height: 76, slots: nowStop + 1 }),
      slider,
    ),
    h("div", { class: "axis" }, h("span", {}, first), h("span", {}, "now")),
  );
  return {
    element,

    /** The chosen time. Throws while the fields hold only half of one. */
    time: () => (incomplete ? typedTime(date, clock) : chosen),
  };
}

/**
 * @param {(Load & { effectiveAt: string })[]} loads
 * @param {Dimension} dimension
 */
function changesByDay(loads, dimension) {
  /** @type {Map<string, Counts>} */
  const days = new Map();
  for (const load of loads) {
    const day = dayOf(load.effectiveAt, dimension);
    const counts = days.get(day) ?? { new: 0, updated: 0, deleted: 0, unchanged: 0 };
    CHANGES.forEach((change) => (counts[change] += load.members[change]));
    days.set(day, counts);
  }
  return days;
}
