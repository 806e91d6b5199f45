// @ts-check
// The database that a dimension pulls from: its schedule, its last run, and a run by hand.

import { api, nullIfMissing, pathOf } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { outcome } from "../lib/loads.js";
import { go, href } from "../lib/routes.js";
import { session } from "../lib/session.js";
import { local } from "../lib/time.js";
import { preview } from "../widgets/changes.js";
import { action, field, progressBar } from "../widgets/controls.js";
import { problem } from "../widgets/problem.js";
import { badge, facts } from "../widgets/values.js";

/** @import { Dimension, Load, Source } from "../lib/types.js" */

/** @type {import("./dimension.js").View} */
export async function sourceView(dimension, route) {
  const path = `${pathOf(dimension)}/source`;
  /** @type {Source | null} */
  const source = await api.get(path).catch(nullIfMissing);
  if (!source) {
    return h(
      "p",
      { class: "empty" },
      "This dimension has no source. To pull from a database, by hand or on a schedule, declare one with ",
      h("code", {}, `PUT /api/v1/${path}`),
      ".",
    );
  }

  const date = h("input", { type: "date", max: "9999-12-31", oninput: () => fill(outlet, []) });
  const outlet = h("div");

  /**
   * @param {{ dryRun?: boolean }} options
   * @returns {Promise<Load>}
   */
  function run(options) {
    const progress = progressBar();
    progress.update("Reading the source");
    fill(outlet, [progress.element]);
    return api.post(`${path}/runs`, { businessDate: date.value, ...options });
  }

  const showPreview = async () => fill(outlet, [preview(dimension, await run({ dryRun: true }))]);

  async function runNow() {
    const report = await run({});
    if (!route.signal.aborted) {
      go(href.dimension(dimension, "source"), outcome(report));
    }
  }

  return h(
    "div",
    { class: "stack" },
    sourceFacts(dimension, source),
    source.query && h("pre", { class: "card" }, h("code", {}, source.query)),
    source.lastRun?.detail && problem(source.lastRun.detail),
    session.may("loader") &&
      h(
        "div",
        { class: "row" },
        field("Business date, if not the usual", date),
        action("Preview", outlet, showPreview),
        action("Run now", outlet, runNow),
      ),
    outlet,
  );
}

/**
 * @param {Dimension} dimension
 * @param {Source} source
 */
function sourceFacts(dimension, { connection, table, mode, syncFlag, schedule, nextRun, lastRun }) {
  return facts([
    ["Connection", connection],
    ["Table", table],
    ["Mode", mode],
    ["Sync flag", syncFlag?.column],
    ["Schedule", schedule ? h("code", {}, schedule) : "By hand only"],
    ["Next run", nextRun && local(nextRun, dimension)],
    [
      "Last run",
      lastRun
        ? [
            h("a", { href: href.load(dimension, lastRun.loadId) }, `load ${lastRun.loadId}`),
            lastRun.finishedAt && `, ${local(lastRun.finishedAt, dimension)}`,
            " ",
            badge(lastRun.status),
          ]
        : "None yet",
    ],
  ]);
}
