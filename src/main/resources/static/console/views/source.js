// @ts-check
// The database that a feed pulls from: its schedule, its last run, and a run by hand.

import { api, newIdempotencyKey, nullIfMissing, pathOf } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { same } from "../lib/json.js";
import { activity, finished, loadsUnderWay, outcome, started } from "../lib/loads.js";
import { BACKDATING, ENDS, LOADING } from "../lib/options.js";
import { changeQuery, go, href } from "../lib/routes.js";
import { scheduleInWords } from "../lib/schedule.js";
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
/** @import { Dimension, Load, Source } from "../lib/types.js" */
/** @import { ProgressBar } from "../widgets/controls.js" */

/** @type {import("./dimension.js").View} */
export async function sourceView(dimension, route) {
  const names = dimension.feeds.map(({ name }) => name);
  const path = `${pathOf(dimension)}/source`;
  const chosen = route.query.get("feed") ?? (await firstWithSource(path, names));
  const feed = chosen === "main" ? null : chosen;
  const form = runForm(dimension, route, feed, () => state.refresh());

  async function read() {
    /** @type {[Load[], Source | null]} */
    const [loads, source] = await Promise.all([
      loadsUnderWay(dimension),
      api.get(path, { feed }).catch(nullIfMissing),
    ]);
    return { source, underWay: loads.filter((load) => load.origin === "source" && (load.feed ?? chosen) === chosen) };
  }

  const state = await live(
    route.signal,
    read,
    ({ source, underWay }) => {
      form.follow(source);
      return source
        ? sourceState(dimension, source, underWay)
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
    session.may("loader") && form.element,
  );
}

/**
 * @param {string} path
 * @param {string[]} feeds
 */
async function firstWithSource(path, feeds) {
  for (const feed of feeds.length > 1 ? feeds : []) {
    if (await api.get(path, { feed }).catch(nullIfMissing)) {
      return feed;
    }
  }
  return feeds[0];
}

/**
 * @param {Dimension} dimension
 * @param {Route} route
 * @param {string | null} feed
 * @param {() => Promise<void>} showState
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
  const element = h("div", { class: "stack" }, inputs, outlet);
  /** @type {unknown} */
  let seen;
  return {
    element,

    /**
     * A refusal or a preview is no longer true once the source has changed, or has loaded again.
     * @param {Source | null} source
     */
    follow(source) {
      const gist = source && { ...source, nextRun: null, lastRun: source.lastRun?.loadId };
      if (!inputs.disabled && !same(gist, seen)) {
        fill(outlet, []);
      }
      seen = gist;
      element.hidden = !source;
    },
  };
}

/**
 * @param {Dimension} dimension
 * @param {Source} source
 * @param {Load[]} underWay
 */
function sourceState(dimension, source, underWay) {
  const { connection, table, query, mode, syncFlag, watermark, schedule, nextRun, lastRun } = source;
  return [
    facts([
      ["Connection", connection],
      ["Table", table],
      ["Mode", mode],
      ["Sync flag", syncFlag?.column],
      ["Watermark", watermark?.column],
      ["Schedule", schedule ? (scheduleInWords(schedule) ?? ["By cron: ", h("code", {}, schedule)]) : "By hand only"],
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
    underWay.map(({ id, progress }) =>
      h("p", { class: "guide" }, "A run is under way, as ", loadLink(dimension, id), progress && `. ${activity(progress)}.`),
    ),
    query && h("pre", { class: "card" }, h("code", {}, query)),
    lastRun?.detail && problem(`The last run: ${lastRun.detail}`),
  ];
}
