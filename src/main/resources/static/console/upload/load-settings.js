// @ts-check
// The fields that say what a file is: its feed, mode, time and label, and the options that it needs.

import { h } from "../lib/dom.js";
import { ENDS, HISTORY_FIELDS, LOADING, READING } from "../lib/options.js";
import { field, select } from "../widgets/controls.js";
import { optionControls } from "../widgets/option-controls.js";
import { clockInput, dateInput, typedTime } from "../widgets/time-input.js";
import { dateIn } from "./file-name.js";

/** @import { Destination } from "./load-form.js" */

/** @type {Record<string, { label: string, hint: string }>} */
const MODES = {
  full: { label: "Every member (full)", hint: "Members that it lacks are deleted." },
  incremental: { label: "Some members (incremental)", hint: "Members that it lacks stay as they are." },
  correction: {
    label: "Corrections (correction)",
    hint: "Each row holds until its _valid_to, whatever other loads say.",
  },
  reload: { label: "A fresh start (reload)", hint: "All earlier loads of its feed are set aside." },
  import: { label: "A history table (import)", hint: "Each row is a version, and keeps its surrogate key." },
};

/** @param {Destination} destination */
export function loadSettings(destination) {
  const several = destination.feeds.length > 1;
  const names = destination.feeds.map((name) => /** @type {[string, string]} */ ([name, name]));
  // A file under the wrong feed would look right, so among several none is chosen unasked.
  const feed = select(several ? [["", "Choose one"], ...names] : names, "", {
    oninput: () => modeByHand || (mode.value = destination.usualMode(feed.value)),
  });
  let modeByHand = false;
  const mode = select(
    destination.modes.map((name) => [name, MODES[name].label]),
    destination.usualMode(feed.value),
    { oninput: () => (modeByHand = true) },
  );
  const modeHint = h("span");
  const date = dateInput();
  const dateHint = h("span");
  const clock = clockInput();
  const clockField = field("Time of day", clock, "Leave empty for the start of the day.");
  const label = h("input", { maxlength: 1000, autocomplete: "off" });
  const history = optionControls(HISTORY_FIELDS);
  const options = optionControls([...READING, ...LOADING, ...ENDS]);

  return {
    element: h(
      "section",
      { class: "card stack" },
      h(
        "div",
        { class: "fields" },
        several && field("Feed", feed, "The system that the file is from."),
        field("The file holds", mode, modeHint),
        field("As of", date, dateHint),
        clockField,
        field("Label", label),
      ),
      history.fields,
      options.folded(),
    ),

    waysOut: options.waysOut,
    isImport: () => mode.value === "import",
    lacksFeed: () => several && !feed.value,

    /** Shows the fields that apply to the present choices. */
    update() {
      const { grain, timeZone } = destination.definition();
      modeHint.textContent = MODES[mode.value].hint;
      dateHint.textContent =
        mode.value === "import" ? "For rows with no start of their own." : `In ${timeZone}. Empty means now.`;
      clockField.hidden = grain === "day";
      history.fields.hidden = mode.value !== "import";
    },

    /**
     * What was allowed for one file must not pass unnoticed to the next.
     * @param {File} file
     */
    startWith(file) {
      label.value = file.name;
      date.value = dateIn(file.name);
      clock.value = "";
      history.set({});
      options.set({});
      if (!modeByHand) {
        mode.value = destination.usualMode(feed.value);
      }
    },

    /** @param {Record<string, unknown>} parameters those that the service suggests for a history table */
    importWith(parameters) {
      mode.value = "import";
      history.set({ ...parameters, ...history.values() });
      options.set({ ...parameters, ...options.values() });
    },

    /** How to read the file. */
    reading: () => Object.fromEntries(Object.entries(options.values()).filter(([name]) => isForReading(name))),

    /**
     * How to take its rows.
     * @returns {Record<string, string>}
     */
    loading() {
      if (several && !feed.value) {
        throw new Error("Choose the feed that the file is from.");
      }
      return {
        feed: feed.value,
        mode: mode.value,
        effectiveAt: typedTime(date, clockField.hidden ? undefined : clock),
        label: label.value,
        ...(history.fields.hidden ? {} : history.values()),
        ...Object.fromEntries(Object.entries(options.values()).filter(([name]) => !isForReading(name))),
      };
    },
  };
}

/** @param {string} name */
const isForReading = (name) => READING.some((option) => option.name === name);
