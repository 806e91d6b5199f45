// @ts-check
// One load's report.

import { api, pathOf, Refusal } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { activity, finished, isActive, isRevertible } from "../lib/loads.js";
import { href, reload } from "../lib/routes.js";
import { session } from "../lib/session.js";
import { dayOf, local, localExact } from "../lib/time.js";
import { grouped } from "../lib/words.js";
import { countTiles, versionCounts } from "../widgets/changes.js";
import { progressBar } from "../widgets/controls.js";
import { problem } from "../widgets/problem.js";
import { badge, facts } from "../widgets/values.js";

/** @import { Route } from "../lib/routes.js" */
/** @import { Dimension, Load } from "../lib/types.js" */

/** @type {import("./dimension.js").View} */
export async function loadView(dimension, route) {
  /** @type {Load} */
  const load = await api.get(`${pathOf(dimension)}/loads/${route.path[3]}`);
  const day = isActive(load) ? dayOf(load.effectiveAt, dimension) : null;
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
            { class: "button", href: href.dimension(dimension, "compare", { from: day, to: day }) },
            "That day’s changes",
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
        : countTiles(load.members),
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
    ["Mode", load.mode],
    ["Rows", grouped(load.rows)],
    ["Rows of erased members", load.suppressed > 0 && grouped(load.suppressed)],
    ["Versions", !load.problem && !load.progress && versionCounts(load)],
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
  finished(dimension, load, (progress) => {
    signal.throwIfAborted();
    bar.update(activity(progress));
  }).then(showEnd, showEnd);
  return bar.element;
}
