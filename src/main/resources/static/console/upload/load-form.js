// @ts-check
// Choose a file, say what it is, preview, load: the same for a dimension's first file as for any later one.

import { fill, h } from "../lib/dom.js";
import { outcome } from "../lib/loads.js";
import { go, href } from "../lib/routes.js";
import { counted } from "../lib/words.js";
import { preview } from "../widgets/changes.js";
import { field, progressBar, select } from "../widgets/controls.js";
import { problem } from "../widgets/problem.js";
import { fileDrop } from "./file-drop.js";
import { fileOptions } from "./options.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Route } from "../lib/routes.js" */
/** @import { Definition, Dimension, Load } from "../lib/types.js" */
/** @import { Batch } from "./send.js" */

/**
 * Where the file goes.
 * @typedef {object} Target
 * @property {string[]} modes
 * @property {string} usualMode
 * @property {{ element: HTMLElement, prepare: (batch: Batch) => Promise<void> }} [review] a step before the preview
 * @property {() => Definition} definition
 * @property {(batch: Batch) => Promise<Load>} preview
 * @property {(batch: Batch) => Promise<{ dimension: Dimension, report: Load }>} load
 */

/** @type {Record<string, { label: string, hint: string }>} */
const MODES = {
  full: { label: "Every member (full)", hint: "Members that it lacks are deleted." },
  incremental: { label: "Some members (incremental)", hint: "Members that it lacks stay as they are." },
  correction: {
    label: "Corrections (correction)",
    hint: "Each row holds until its _valid_to, whatever other loads say.",
  },
  reload: { label: "A fresh start (reload)", hint: "All earlier loads are set aside." },
};

/** A file up to this size is previewed unasked. */
const QUICK_BYTES = 20_000_000;

/**
 * @param {Route} route
 * @param {Target} target
 */
export function loadForm(route, target) {
  const { review } = target;
  const modeHint = h("span", {}, MODES[target.usualMode].hint);
  const mode = select(
    target.modes.map((name) => [name, MODES[name].label]),
    target.usualMode,
    {
      onchange: () => (modeHint.textContent = MODES[mode.value].hint),
    },
  );
  const date = h("input", { type: "date", max: "9999-12-31" });
  const clock = h("input", { type: "time", step: 1 });
  const clockField = field("Time of day", clock, "Leave empty for the start of the day.");
  const label = h("input", { maxlength: 1000, autocomplete: "off" });
  const options = fileOptions();
  const previewButton = h("button", { type: "button", onclick: showPreview }, "Preview");
  const loadButton = h("button", { type: "button", onclick: load }, "Load");
  const outlet = h("div", { class: "outcome", tabindex: -1 });

  const settings = h(
    "div",
    { class: "stack", hidden: true, oninput: forgetPreview },
    review?.element,
    h(
      "section",
      { class: "card stack" },
      h(
        "div",
        { class: "fields" },
        field("The file holds", mode, modeHint),
        field("As of", date, "Past dates are fine. Empty means now."),
        clockField,
        field("Label", label),
      ),
      options.element,
    ),
    h("div", { class: "row" }, previewButton, loadButton),
  );
  const inputs = h("fieldset", { class: "stack" }, fileDrop(take), settings);

  /** @type {File} */
  let file;

  // Another sheet, separator or way of reading values can mean other columns.
  if (review) {
    options.onReadingChange(prepare);
  }

  /** @param {File} chosen */
  function take(chosen) {
    if (inputs.disabled) {
      return;
    }
    file = chosen;
    label.value = file.name;
    date.value = file.name.match(/\d{4}-\d\d-\d\d/)?.[0] ?? "";
    options.reset();
    settings.hidden = review !== undefined;
    forgetPreview();
    if (review) {
      prepare();
    } else if (file.size <= QUICK_BYTES) {
      showPreview();
    }
  }

  function forgetPreview() {
    clockField.hidden = target.definition().grain === "day";
    fill(outlet, []);
    stress(previewButton);
  }

  /** @param {HTMLElement} next */
  function stress(next) {
    [previewButton, loadButton].forEach((button) => button.classList.toggle("primary", button === next));
  }

  async function prepare() {
    await attempt(prepare, async (batch) => {
      await review?.prepare(batch);
      settings.hidden = false;
      forgetPreview();
      return null;
    });
  }

  async function showPreview() {
    await attempt(showPreview, async (batch) => {
      const report = await target.preview(batch);
      stress(loadButton);
      return h(
        "div",
        { class: "stack" },
        h("h3", {}, `What loading ${counted(report.rows, "row")} would do`),
        preview(target.definition(), report),
      );
    });
  }

  async function load() {
    // A way out of a refusal leads to a preview, never straight to a load.
    await attempt(showPreview, async (batch) => {
      const { dimension, report } = await target.load(batch);
      if (!route.signal.aborted) {
        go(href.dimension(dimension, "members", { asOf: batch.loading.effectiveAt }), outcome(report));
      }
      return null;
    });
  }

  /**
   * @param {() => void} retry
   * @param {(batch: Batch) => Promise<Child>} step
   */
  async function attempt(retry, step) {
    /** @type {NodeListOf<HTMLInputElement>} */
    const typed = settings.querySelectorAll("input");
    if (!settings.hidden && ![...typed].every((input) => input.reportValidity())) {
      return;
    }
    const progress = progressBar();
    const effectiveAt = date.value && [date.value, !clockField.hidden && clock.value].filter(Boolean).join("T");
    const loading = { mode: mode.value, effectiveAt, label: label.value, ...options.loading() };
    const focused = /** @type {HTMLElement} */ (document.activeElement);
    fill(outlet, [progress.element]).focus();
    inputs.disabled = true;
    const result = await step({ file, reading: options.reading(), loading, progress }).catch((failure) =>
      problem(failure, options.waysOut(failure, file, retry)),
    );
    inputs.disabled = false;
    fill(outlet, [result]);
    if (result) {
      loadButton.scrollIntoView({ block: "start" });
    } else {
      (settings.contains(focused) ? focused : typed[0]).focus();
    }
  }

  return h("div", { class: "stack" }, inputs, outlet);
}
