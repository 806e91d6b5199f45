// @ts-check
// The fields that say what a file is: its feed, mode, time and label, and the options that it needs.

import { h } from "../lib/dom.js";
import { ENDS, HISTORY_FIELDS, LOADING, READING } from "../lib/options.js";
import { onClock } from "../lib/time.js";
import { field, select } from "../widgets/controls.js";
import { optionControls } from "../widgets/option-controls.js";
import { clockInput, dateInput, typedTime } from "../widgets/time-input.js";
import { timeIn } from "./file-name.js";
import { settingsOfRejects } from "./rejects.js";

/** @import { Destination } from "./load-form.js" */

/** @type {Record<string, { label: string, hint: string }>} */
const MODES = {
  "": { label: "Choose one", hint: "The earlier loads do not tell." },
  full: { label: "Every member (full)", hint: "Members that it lacks are deleted." },
  incremental: { label: "Some members (incremental)", hint: "Members that it lacks stay as they are." },
  correction: {
    label: "Corrections (correction)",
    hint: "Each row holds until its _valid_to, whatever other loads say.",
  },
  reload: { label: "A fresh start (reload)", hint: "All earlier loads of its feed are set aside." },
  import: { label: "A history table (import)", hint: "Each row is a version." },
};

/** @param {Destination} destination */
export function loadSettings(destination) {
  const several = destination.feeds.length > 1;
  const names = destination.feeds.map((name) => /** @type {[string, string]} */ ([name, name]));
  // A file under the wrong feed would look right, so among several none is chosen unasked.
  const feed = select(several ? [["", "Choose one"], ...names] : names, "", {
    oninput: () => isModeSettled || (mode.value = destination.usualMode(feed.value)),
  });
  let isModeSettled = false;
  const mode = select(
    ["", ...destination.modes].map((name) => [name, MODES[name].label]),
    "",
    { oninput: () => (isModeSettled = true) },
  );
  const modeHint = h("span");
  /** The time in the file's name, until another is typed. The fields cannot hold its offset or its fraction. */
  let named = "";
  /** Why the file's name gives no time, though it seems to have one. */
  let unclearName = "";
  const oninput = () => (named = "");
  const date = dateInput({ oninput });
  const dateHint = h("span");
  const clock = clockInput({ oninput });
  const clockField = field("Time of day", clock, "Leave empty for the start of the day.");
  const shownTime = () => typedTime(date, clockField.hidden ? undefined : clock);
  const label = h("input", { maxlength: 1000, autocomplete: "off" });
  const mendingNote = h(
    "p",
    { class: "guide", hidden: true },
    "These are the bad rows of an earlier load. They need its feed, its date, and any options that it had. Those of a full load are incremental.",
  );
  const history = optionControls(HISTORY_FIELDS);
  const options = optionControls([...READING, ...LOADING, ...ENDS]);

  return {
    element: h(
      "section",
      { class: "card stack" },
      mendingNote,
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
    lacksChoice: () => (several && !feed.value) || !mode.value,
    shownTime,

    /** With no date, a file whose name seems to have one would be dated now. */
    requireDate() {
      if (unclearName && !date.value && mode.value !== "import") {
        throw new Error(`${unclearName} Enter the file’s date under “As of”.`);
      }
    },

    /** Shows the fields that apply to the present choices. */
    update() {
      const definition = destination.definition();
      const { grain, timeZone } = definition;
      if (named) {
        const [day, time = ""] = onClock(named, definition).split("T");
        date.value = day;
        clock.value = time.slice(0, 8);
      }
      modeHint.textContent = MODES[mode.value].hint;
      dateHint.textContent =
        mode.value === "import" ? "For rows with no start of their own." : `In ${timeZone}. Empty means now.`;
      clockField.hidden = grain === "day";
      history.fields.hidden = mode.value !== "import";
    },

    /**
     * What was allowed for one file must not pass unnoticed to the next.
     * @param {File} file
     * @param {AbortSignal} signal aborts when another file takes its place
     */
    async startWith(file, signal) {
      label.value = file.name;
      date.value = named = unclearName = "";
      clock.value = "";
      history.set({});
      options.set({});
      feed.selectedIndex = 0;
      mode.value = destination.usualMode(feed.value);
      isModeSettled = false;
      const mending = await settingsOfRejects(file, destination.loadsWithRejects).catch(() => null);
      if (signal.aborted) {
        return;
      }
      mendingNote.hidden = !mending;
      if (mending) {
        feed.value = mending.feed || feed.value;
        mode.value = mending.mode;
        isModeSettled = true;
        named = mending.effectiveAt;
        unclearName = "These are rows that a load set aside, and they need that load’s date.";
        return;
      }
      const [time, fault] = await timeIn(file.name).then(
        (found) => [found, ""],
        (failure) => ["", failure.message],
      );
      if (!signal.aborted) {
        [named, unclearName] = [time, fault];
      }
    },

    /** @param {Record<string, unknown>} parameters those that the service suggests for a history table */
    importWith(parameters) {
      mode.value = "import";
      isModeSettled = true;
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
      if (!mode.value) {
        throw new Error("Choose what the file holds.");
      }
      return {
        feed: feed.value,
        mode: mode.value,
        effectiveAt: named || shownTime(),
        label: label.value,
        ...(history.fields.hidden ? {} : history.values()),
        ...Object.fromEntries(Object.entries(options.values()).filter(([name]) => !isForReading(name))),
      };
    },
  };
}

/** @param {string} name */
const isForReading = (name) => READING.some((option) => option.name === name);
