// @ts-check
// One load's report.

import { api, pathOf, Refusal } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { finished, isActive, isRevertible } from "../lib/loads.js";
import { href, reload } from "../lib/routes.js";
import { session } from "../lib/session.js";
import { addDays, dayOf, local, localExact } from "../lib/time.js";
import { counted, grouped, versionCounts } from "../lib/words.js";
import { rejectsName } from "../upload/rejects.js";
import { followersTable } from "../widgets/consequences.js";
import { progressBar } from "../widgets/controls.js";
import { downloadButton } from "../widgets/download.js";
import { problem } from "../widgets/problem.js";
import { loadCounts, loadRemarks, rejectsTable } from "../widgets/report.js";
import { paged } from "../widgets/table.js";
import { badge, facts } from "../widgets/values.js";

/** @import { Route } from "../lib/routes.js" */
/** @import { Dimension, Load } from "../lib/types.js" */

/** @type {import("./dimension.js").View} */
export async function loadView(dimension, route) {
  /** @type {Load} */
  const load = await api.get(`${pathOf(dimension)}/loads/${route.path[3]}`);
  const day = isActive(load) && !load.merges ? dayOf(load.effectiveAt, dimension) : null;
  return h(
    "div",
    { class: "stack", "data-title": `Load ${load.id}` },
    h(
      "div",
      { class: "heading" },
      h("h2", {}, `Load ${load.id} `, badge(load.status)),
      h(
        "div",
        { class: "row" },
        day &&
          h(
            "a",
            { class: "button", href: href.dimension(dimension, "compare", { from: addDays(day, -1), to: day }) },
            "That day’s changes",
          ),
        h(
          "a",
          { class: "button", href: href.dimension(dimension, "members", { knownAt: load.receivedAt }) },
          "As known before it",
        ),
        session.may("loader") &&
          isRevertible(load) &&
          h("a", { class: "button", href: href.revert(dimension, load.id) }, "Revert…"),
      ),
    ),
    loadFacts(dimension, load),
    load.progress
      ? following(dimension, load, route)
      : load.problem
        ? problem(new Refusal(load.problem))
        : [...loadCounts(load), loadRemarks(load), followersTable(load.followers)],
    load.rejected > 0 && (await rejects(dimension, load)),
  );
}

/**
 * @param {Dimension} dimension
 * @param {Load} load
 */
export function loadFacts(dimension, load) {
  const { effectiveAt, revert } = load;
  return facts([
    ["Label", load.label],
    ["For", effectiveAt && localExact(effectiveAt, dimension)],
    ["Feed", dimension.feeds.length > 1 && load.feed],
    ["Mode", load.mode],
    ["Rows", grouped(load.rows)],
    ["Versions", !load.problem && !load.progress && !load.merges && versionCounts(load)],
    ["Received", `${local(load.receivedAt, dimension)} from ${load.loadedBy}`],
    ["Reverted", revert && `${local(revert.revertedAt, dimension)} by ${revert.revertedBy}`],
  ]);
}

/**
 * @param {Dimension} dimension
 * @param {Load} load
 * @param {Route} route
 */
function following(dimension, load, { signal }) {
  const bar = progressBar();
  const showEnd = () => signal.aborted || reload();
  finished(dimension, load, (activity) => {
    signal.throwIfAborted();
    bar.update(activity);
  }).then(showEnd, showEnd);
  return bar.element;
}

/**
 * @param {Dimension} dimension
 * @param {Load} load
 */
async function rejects(dimension, load) {
  const path = `${pathOf(dimension)}/loads/${load.id}/rejects`;
  const outlet = h("div");
  const list = () => ({ path, query: {}, name: `${dimension.name}-${rejectsName(load)}` });
  return [
    h(
      "div",
      { class: "heading" },
      h(
        "div",
        {},
        h("h3", {}, `${counted(load.rejected, "bad row")} set aside`),
        isActive(load) &&
          h("p", { class: "note" }, "Download them, mend them, and load that file. It opens with this load’s feed and date."),
      ),
      downloadButton("csv", outlet, list, { label: "Download CSV" }),
    ),
    outlet,
    await paged({
      fetch: (cursor) => api.get(path, { cursor }),
      draw: rejectsTable,
      noun: "row",
      empty: "These rows have been erased.",
    }),
  ];
}
