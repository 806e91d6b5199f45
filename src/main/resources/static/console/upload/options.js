// @ts-check
// The options that get a refused file through. A refusal names the one that would help.

import { Refusal } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { field, select } from "../widgets/controls.js";

/**
 * @typedef {object} Option
 * @property {string} name the API's parameter
 * @property {string} label
 * @property {RegExp} namedBy matches the refusals that it answers
 * @property {string} usual what happens without it
 * @property {[value: string, label: string][]} [choices] otherwise it is typed
 */

/** @type {Option[]} */
const READING = [
  {
    name: "dateOrder",
    label: "03/05/2023 means",
    namedBy: /dateOrder=/,
    usual: "What the file shows",
    choices: [
      ["dmy", "3 May: day first"],
      ["mdy", "March 5: month first"],
    ],
  },
  {
    name: "decimalSeparator",
    label: "Decimals follow",
    namedBy: /decimalSeparator=/,
    usual: "What the file shows",
    choices: [
      [".", "A point: 1,234.5"],
      [",", "A comma: 1.234,5"],
    ],
  },
  {
    name: "charset",
    label: "Character set",
    namedBy: /charset=/,
    usual: "UTF-8",
    choices: [
      ["windows-1252", "Western (Windows-1252)"],
      ["windows-1250", "Central European (Windows-1250)"],
      ["windows-1251", "Cyrillic (Windows-1251)"],
      ["shift_jis", "Japanese (Shift JIS)"],
      ["gb18030", "Chinese (GB 18030)"],
      ["utf-16le", "UTF-16"],
    ],
  },
  { name: "sheet", label: "Sheet", namedBy: /sheet|header|malformed-body|-column/, usual: "The first" },
  { name: "delimiter", label: "Separator", namedBy: /delimiter/, usual: "Found from the header" },
  { name: "nullValue", label: "Text that means null", namedBy: /nullValue/, usual: "Such as N/A" },
];

/** @type {Option[]} */
const LOADING = [
  {
    name: "duplicates",
    label: "Rows with the same key",
    namedBy: /duplicates=/,
    usual: "Refuse",
    choices: [
      ["last", "Keep the last"],
      ["first", "Keep the first"],
    ],
  },
  {
    name: "unknown",
    label: "Fields that match no column",
    namedBy: /unknown=/,
    usual: "Refuse",
    choices: [["ignore", "Ignore them"]],
  },
  {
    name: "missing",
    label: "Columns that the file lacks",
    namedBy: /missing=/,
    usual: "Refuse",
    choices: [
      ["keep", "Keep their values"],
      ["null", "Make them null"],
    ],
  },
  {
    name: "allowMassDelete",
    label: "Many members missing",
    namedBy: /allowMassDelete=/,
    usual: "Refuse",
    choices: [["true", "Delete them: the file is whole"]],
  },
  {
    name: "allowFuture",
    label: "Times in the future",
    namedBy: /allowFuture=/,
    usual: "Refuse",
    choices: [["true", "Accept them"]],
  },
];

export function fileOptions() {
  const controls = [...READING, ...LOADING].map((option) => ({
    option,
    control: option.choices
      ? select([["", option.usual], ...option.choices], "")
      : h("input", { placeholder: option.usual, autocomplete: "off" }),
  }));
  const fields = controls.map(({ option, control }) => field(option.label, control));
  const inUse = h("small");
  const element = h(
    "details",
    { oninput: showInUse },
    h("summary", {}, "More options ", inUse),
    h("div", { class: "fields" }, fields),
  );

  const chosen = () => controls.filter(({ control }) => control.value);

  /** @param {Option[]} group */
  const values = (group) =>
    Object.fromEntries(
      chosen().flatMap(({ option, control }) => (group.includes(option) ? [[option.name, control.value]] : [])),
    );

  function showInUse() {
    inUse.textContent = chosen()
      .map(({ option, control }) => `${option.name}=${control.value}`)
      .join(" · ");
  }

  return {
    element,
    reading: () => values(READING),
    loading: () => values(LOADING),

    /** @param {() => void} listener */
    onReadingChange(listener) {
      controls.filter(({ option }) => READING.includes(option)).forEach(({ control }) => (control.onchange = listener));
    },

    /** What was allowed for one file must not pass unnoticed to the next. */
    reset() {
      controls.forEach(({ control }) => (control.value = ""));
      showInUse();
    },

    /**
     * @param {unknown} failure
     * @param {File} file
     * @param {() => void} retry
     */
    waysOut(failure, file, retry) {
      if (!(failure instanceof Refusal)) {
        return [];
      }
      const said = [failure.code, failure.message, ...failure.errors.map(({ message }) => message)].join(" ");
      const foreign = /\.xls[xm]$/i.test(file.name) ? "delimiter" : "sheet";
      return controls
        .filter(({ option }) => option.namedBy.test(said) && option.name !== foreign)
        .map(({ option, control }) =>
          wayOut(option, (choice) => {
            control.value = choice;
            showInUse();
            retry();
          }),
        );
    },
  };
}

/**
 * @param {Option} option
 * @param {(value: string) => void} choose
 */
function wayOut({ label, choices }, choose) {
  const typed = h("input", { "aria-label": label, required: true, autocomplete: "off" });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    choose(typed.value);
  };
  return h(
    "form",
    { class: "row way-out", "aria-label": label, onsubmit },
    h("strong", {}, `${label}:`),
    choices?.map(([value, text]) => h("button", { type: "button", onclick: () => choose(value) }, text)) ?? [
      typed,
      h("button", {}, "Try again"),
    ],
  );
}
