// @ts-check
// The database that a feed pulls from: its schedule, its last run, and a run by hand.

import { api, newIdempotencyKey, nullIfMissing, pathOf } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { finished, outcome, started } from "../lib/loads.js";
import { BACKDATING, ENDS, LOADING } from "../lib/options.js";
import { changeQuery, go, href } from "../lib/routes.js";
import { session } from "../lib/session.js";
import { local } from "../lib/time.js";
import { action, field, progressBar, select } from "../widgets/controls.js";
import { live } from "../widgets/live.js";
import { optionControls } from "../widgets/option-controls.js";
import { problem } from "../widgets/problem.js";
import { preview } from "../widgets/report.js";
import { dateInput, typedTime } from "../widgets/time-input.js";
import { badge, facts, loadLink } from "../widgets/values.js";

/** @import { Route } from "../lib/routes.js" */
/** @import { Dimension, Source } from "../lib/types.js" */
/** @import { ProgressBar } from "../widgets/controls.js" */

/** @type {import("./dimension.js").View} */
export async function sourceView(dimension, route) {
  const names = dimension.feeds.map(({ name }) => name);
  const chosen = route.query.get("feed") ?? names[0];
  const feed = chosen === "main" ? null : chosen;
  const path = `${pathOf(dimension)}/source`;
  const runs = h("div", {}, session.may("loader") && runForm(dimension, route, feed, () => state.refresh()));
  const state = await live(
    route.signal,
    () => api.get(path, { feed }).catch(nullIfMissing),
    (/** @type {Source | null} */ source) => {
      runs.hidden = !source;
      return source
        ? sourceState(dimension, source)
        : h(
            "p",
            { class: "empty" },
            `${names.length > 1 ? "This feed" : "This dimension"} has no source. `,
            "To pull from a database, by hand or on a schedule, declare one with ",
            h("code", {}, `PUT /api/v1/${path}${feed ? `?feed=${feed}` : ""}`),
            ".",
          );
    },
  );
  const feeds = select(
    names.map((name) => [name, name]),
    chosen,
    { onchange: () => changeQuery("feed", feeds.value) },
  );
  return h(
    "div",
    { class: "stack" },
    names.length > 1 && h("div", { class: "row" }, field("Feed", feeds)),
    state.element,
    runs,
  );
}

/**
 * @param {Dimension} dimension
 * @param {Route} route
 * @param {string | null} feed
 * @param {() => Promise<void>} showState
 * @returns {HTMLElement}
 */
function runForm(dimension, route, feed, showState) {
  const path = `${pathOf(dimension)}/source/runs`;
  const date = dateInput();
  const options = optionControls([...LOADING, ...ENDS, BACKDATING]);
  const outlet = h("div");
  let idempotencyKey = newIdempotencyKey();

  const query = () => ({ feed, businessDate: typedTime(date), ...options.values() });

  function forgetPreview() {
    idempotencyKey = newIdempotencyKey();
    fill(outlet, []);
  }

  /** @param {(progress: ProgressBar) => Promise<unknown>} step */
  async function attempt(step) {
    const progress = progressBar();
    progress.update("Reading the source");
    fill(outlet, [progress.element]);
    inputs.disabled = true;
    await step(progress).catch(async (failure) => {
      await showState();
      // A way out of a refusal leads to a preview, never straight to a run.
      const waysOut = options.waysOut(failure, () => {
        forgetPreview();
        showPreview();
      });
      fill(outlet, [problem(failure, waysOut)]);
    });
    inputs.disabled = false;
  }

  const showPreview = () =>
    attempt(async () => fill(outlet, [preview(dimension, await api.post(path, { ...query(), dryRun: true }))]));

  const runNow = () =>
    attempt(async (progress) => {
      const asked = query();
      const load = await started(idempotencyKey, (headers) => api.post(path, asked, undefined, headers));
      const report = await finished(dimension, load, progress.update);
      if (!route.signal.aborted) {
        go(href.dimension(dimension, "source", { feed }), outcome(report));
      }
    });

  const inputs = h(
    "fieldset",
    { class: "card stack", oninput: forgetPreview },
    h(
      "div",
      { class: "row" },
      field("Business date, if not the usual", date),
      action("Preview", outlet, showPreview),
      action("Run now", outlet, runNow),
    ),
    options.folded(),
  );
  return h("div", { class: "stack" }, inputs, outlet);
}

/**
 * @param {Dimension} dimension
 * @param {Source} source
 */
function sourceState(dimension, source) {
  const { connection, table, query, mode, syncFlag, watermark, schedule, nextRun, lastRun } = source;
  return [
    facts([
      ["Connection", connection],
      ["Table", table],
      ["Mode", mode],
      ["Sync flag", syncFlag?.column],
      ["Watermark", watermark?.column],
      ["Schedule", schedule ? h("code", {}, schedule) : "By hand only"],
      ["Next run", nextRun && local(nextRun, dimension)],
      [
        "Last run",
        lastRun
          ? [
              lastRun.loadId === null ? "Nothing new" : loadLink(dimension, lastRun.loadId),
              lastRun.finishedAt && `, ${local(lastRun.finishedAt, dimension)}`,
              " ",
              lastRun.loadId !== null && badge(lastRun.status),
            ]
          : "None yet",
      ],
    ]),
    query && h("pre", { class: "card" }, h("code", {}, query)),
    lastRun?.detail && problem(`The last run: ${lastRun.detail}`),
  ];
}
