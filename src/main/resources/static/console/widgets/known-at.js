// @ts-check
// Turns a dimension's pages back to what the service knew at an earlier time.

import { fill, h } from "../lib/dom.js";
import { changeQuery } from "../lib/routes.js";
import { localExact, onClock } from "../lib/time.js";
import { field } from "./controls.js";
import { problem } from "./problem.js";
import { clockInput, dateInput, typedTime } from "./time-input.js";

/** @import { Dimension } from "../lib/types.js" */

/** @param {Dimension} dimension */
export function knownAtControl(dimension) {
  const { known } = dimension;
  const time = known ? onClock(known.at, dimension) : "";
  const date = dateInput({ value: time.slice(0, 10) });
  const clock = clockInput({ value: time.slice(11, 19) });
  const untouched = typedTime(date, clock);
  const outlet = h("div");

  /** @param {Event} event */
  function turnBack(event) {
    event.preventDefault();
    try {
      // The fields hold neither a fraction of a second nor an offset, so a time that was left alone stays as it is.
      const typed = typedTime(date, clock);
      changeQuery("knownAt", known && typed === untouched ? known.at : typed);
    } catch (failure) {
      fill(outlet, [problem(failure)]);
    }
  }

  return h(
    "details",
    { class: known ? "guide known" : "known", open: known !== undefined },
    h(
      "summary",
      {},
      known ? `As known at ${localExact(known.at, dimension).replace("T", " ")}, revision ${known.revision}` : "As known at an earlier time",
    ),
    h(
      "form",
      { class: "stack", novalidate: true, onsubmit: turnBack },
      h(
        "div",
        { class: "row" },
        field("Known on", date),
        field(`At, in ${dimension.timeZone}`, clock),
        h("button", {}, "Show"),
        known && h("button", { type: "button", onclick: () => changeQuery("knownAt", "") }, "Back to the latest"),
      ),
      h("p", { class: "note" }, "Loads and reverts that came later are left out. A date alone is that day’s close."),
      outlet,
    ),
  );
}
