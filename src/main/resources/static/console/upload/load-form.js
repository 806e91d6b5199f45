// @ts-check
// Choose a file, say what it is, preview, load: the same for a dimension's first file as for any later one.

import { newIdempotencyKey, Refusal } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { same } from "../lib/json.js";
import { doTheSame, outcome } from "../lib/loads.js";
import { IMPORT_LABEL, inPageWords } from "../lib/options.js";
import { announce, go, href } from "../lib/routes.js";
import { counted } from "../lib/words.js";
import { progressBar } from "../widgets/controls.js";
import { wayOut } from "../widgets/option-controls.js";
import { problem } from "../widgets/problem.js";
import { preview } from "../widgets/report.js";
import { fileDrop } from "./file-drop.js";
import { loadSettings } from "./load-settings.js";
import { suggest } from "./send.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Route } from "../lib/routes.js" */
/** @import { Definition, Dimension, Load, Suggestion } from "../lib/types.js" */
/** @import { Batch } from "./send.js" */

/**
 * Where the file goes.
 * @typedef {object} Destination
 * @property {string[]} modes
 * @property {(feed: string) => string} usualMode
 * @property {Load[]} loadsWithRejects
 * @property {string[]} feeds
 * @property {{ element: HTMLElement, prepare: (batch: Batch) => Promise<Suggestion> }} [review] a step before the preview
 * @property {() => Definition} definition
 * @property {(batch: Batch) => Promise<Load>} preview
 * @property {(preview: Load) => Promise<boolean>} hasChangedSince
 * @property {(batch: Batch) => Promise<{ dimension: Dimension, report: Load }>} load
 */

/** A file up to this size is previewed unasked. */
const QUICK_BYTES = 20_000_000;

/**
 * @param {Route} route
 * @param {Destination} destination
 */
export function loadForm(route, destination) {
  const { review } = destination;
  const settings = loadSettings(destination);
  const drop = fileDrop(take);
  const previewButton = h("button", { type: "button", onclick: showPreview }, "Preview");
  const loadButton = h("button", { type: "button", onclick: load }, "Load");
  const outlet = h("div", { class: "outcome", tabindex: -1 });
  const inputs = h(
    "fieldset",
    { class: "stack", hidden: true, oninput: forgetPreview },
    review?.element,
    settings.element,
    h("div", { class: "row" }, previewButton, loadButton),
  );

  /** @type {File} */
  let file;
  let idempotencyKey = "";
  let latest = new AbortController();

  /**
   * The preview of the present file and choices. Nothing is loaded without one.
   * @type {Load | null}
   */
  let shown = null;

  /** The idempotency key of the last load that was sent, which may have arrived though no answer did. */
  let sentKey = "";

  /**
   * How the file was read for the columns under review. Another sheet or separator can mean other columns.
   * @type {Record<string, string> | undefined}
   */
  let reviewedReading;
  const needsReview = () => review !== undefined && !same(reviewedReading, settings.reading());

  /** @param {File} chosen */
  async function take(chosen) {
    latest.abort();
    const { signal } = (latest = new AbortController());
    file = chosen;
    reviewedReading = undefined;
    inputs.disabled = true;
    fill(outlet, []);
    await settings.startWith(file, signal);
    if (signal.aborted) {
      return;
    }
    inputs.disabled = false;
    inputs.hidden = review !== undefined;
    forgetPreview();
    if (review) {
      showColumns();
    } else if (file.size <= QUICK_BYTES && !settings.lacksChoice()) {
      showPreview();
    }
  }

  function forgetPreview() {
    idempotencyKey = newIdempotencyKey();
    settings.update();
    fill(outlet, []);
    noteShown(null);
  }

  /** @param {Load | null} report */
  function noteShown(report) {
    shown = report;
    loadButton.disabled = !shown;
    loadButton.classList.toggle("primary", shown !== null);
    previewButton.classList.toggle("primary", !shown);
  }

  /** @param {() => Batch} batch */
  async function reviewColumns(batch) {
    const suggestion = await review?.prepare(batch());
    reviewedReading = settings.reading();
    if (suggestion?.import) {
      settings.importWith(suggestion.import.parameters);
    }
    settings.update();
    inputs.hidden = false;
  }

  function showColumns() {
    attempt(showColumns, (batch) => reviewColumns(batch).then(() => null));
  }

  /**
   * @param {() => Batch} batch
   * @param {string} [note]
   */
  async function previewOf(batch, note) {
    noteShown(null);
    if (needsReview()) {
      await reviewColumns(batch);
    }
    settings.requireDate();
    const asked = batch();
    const report = await destination.preview(asked);
    asked.signal.throwIfAborted();
    noteShown(report);
    return h(
      "div",
      { class: "stack" },
      note && h("p", { class: "guide" }, note),
      h("h3", {}, `What loading ${counted(report.rows, "row")} would do`),
      preview(destination.definition(), report),
    );
  }

  function showPreview() {
    attempt(showPreview, previewOf);
  }

  function previewAsImport() {
    attempt(showPreview, async (batch) => {
      const { import: history } = await suggest(batch());
      settings.importWith(history?.parameters ?? {});
      settings.update();
      idempotencyKey = newIdempotencyKey();
      return previewOf(batch, history && inPageWords(history.advice));
    });
  }

  function load() {
    // A way out of a refusal leads to a preview, never straight to a load.
    attempt(showPreview, async (batch) => {
      const seen = /** @type {Load} */ (shown);
      if (sentKey !== idempotencyKey && (await destination.hasChangedSince(seen))) {
        const again = await previewOf(batch, "Nothing is loaded yet. Another change came between, so check this again.");
        if (!doTheSame(seen, shown ?? {})) {
          return again;
        }
      }
      const sent = batch();
      sentKey = sent.idempotencyKey;
      const { dimension, report } = await drop
        .closedDuring(() => destination.load(sent))
        .catch((failure) => {
          if (failure instanceof Refusal && failure.status < 500) {
            sentKey = "";
            noteShown(null);
          }
          if (route.signal.aborted) {
            announce(`The load of ${sent.file.name} failed. ${inPageWords(failure.message)}`);
          }
          throw failure;
        });
      if (route.signal.aborted) {
        announce(`${dimension.name}: ${outcome(report)}`);
      } else {
        const asOf = settings.isImport() ? "" : settings.shownTime();
        go(href.dimension(dimension, "members", { asOf }), outcome(report));
      }
      return null;
    });
  }

  /**
   * Only the latest attempt shows its result, since a file can be replaced while it is previewed.
   * @param {() => void} retry
   * @param {(batch: () => Batch) => Promise<Child>} step
   */
  async function attempt(retry, step) {
    if (
      !inputs.hidden &&
      ![...(review?.element.querySelectorAll("input") ?? [])].every((box) => box.reportValidity())
    ) {
      return;
    }
    const { signal } = (latest = new AbortController());
    const progress = progressBar();
    const batch = () => {
      signal.throwIfAborted();
      return { file, reading: settings.reading(), loading: settings.loading(), idempotencyKey, signal, progress };
    };
    const focused = /** @type {HTMLElement} */ (document.activeElement);
    fill(outlet, [progress.element]).focus();
    inputs.disabled = true;
    const result = await step(batch).catch((failure) => problem(failure, waysOut(failure, retry)));
    if (signal.aborted) {
      return;
    }
    inputs.disabled = false;
    fill(outlet, [result]);
    if (result) {
      loadButton.scrollIntoView({ block: "start" });
    } else {
      (inputs.contains(focused) ? focused : inputs.querySelector("input"))?.focus();
    }
  }

  /**
   * @param {unknown} failure
   * @param {() => void} retry
   */
  function waysOut(failure, retry) {
    const said = failure instanceof Refusal ? [failure, ...failure.errors].map(({ message }) => message) : [];
    // Advice to import an export is about another file than this one.
    const advisesImport = (/** @type {string} */ message) =>
      message.includes("mode=import") && !message.includes("export /versions");
    const mayBeHistory = !settings.isImport() && said.some(advisesImport);
    const again = () => {
      forgetPreview();
      retry();
    };
    return [
      mayBeHistory && wayOut("If the rows are versions", [["", IMPORT_LABEL]], previewAsImport),
      ...settings.waysOut(failure, again, file.name),
    ];
  }

  return h("div", { class: "stack" }, drop.element, inputs, outlet);
}
