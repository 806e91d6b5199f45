// @ts-check
// Takes a load back, after showing what that would do.

import { api, pathOf } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { doTheSame, hasChangedSince } from "../lib/loads.js";
import { go, href } from "../lib/routes.js";
import { session } from "../lib/session.js";
import { summary } from "../lib/words.js";
import { countTiles, mergeTiles } from "../widgets/changes.js";
import { action } from "../widgets/controls.js";
import { preview } from "../widgets/report.js";
import { loadFacts } from "./load.js";

/** @import { Load } from "../lib/types.js" */

/** @type {import("./dimension.js").View} */
export async function revertView(dimension, route) {
  session.require("loader");
  const path = `${pathOf(dimension)}/loads/${route.path[3]}`;
  /** @type {Load} */
  const load = await api.get(path);
  if (load.status === "reverted") {
    throw new Error(`Load ${load.id} has been reverted already.`);
  }
  // The rest of the answer tells of the load, not of its revert.
  const dryRun = () => api.post(`${path}/revert`, { dryRun: true });
  const shown = await dryRun();
  const { members, versions, followers, sample } = shown;

  async function revert() {
    if ((await hasChangedSince(dimension, shown)) && !doTheSame(shown, await dryRun())) {
      go(location.hash, "Nothing is reverted yet. Another change came between, so check what the revert would do now.");
      return;
    }
    /** @type {Load} */
    const { members } = await api.post(`${path}/revert`);
    const result = load.merges ? "its merges no longer count" : summary(members);
    go(href.dimension(dimension, "loads"), `Load ${load.id} is reverted: ${result}.`);
  }

  const outlet = h("div");
  return h(
    "div",
    { class: "stack", "data-title": `Revert load ${load.id}` },
    h(
      "div",
      { class: "heading" },
      h(
        "div",
        {},
        h("h2", {}, `Revert load ${load.id}?`),
        h("p", { class: "note" }, "History becomes that of the other loads, as if this one had never come."),
      ),
      h(
        "div",
        { class: "row" },
        h("a", { class: "button", href: href.dimension(dimension, "loads") }, "Keep it"),
        action(`Revert load ${load.id}`, outlet, revert, { class: "danger" }),
      ),
    ),
    outlet,
    loadFacts(dimension, load),
    // The loads after a late file undo most of what it says, so the revert's counts do not show what it lacks.
    load.sincePrevious && [
      h("h3", {}, "The file itself, against the full load before it"),
      countTiles(load.sincePrevious, "Against the full load before it"),
    ],
    h("h3", {}, "What the revert would do"),
    load.merges
      ? [h("p", {}, "No version would change. The load’s merges would no longer count:"), mergeTiles(load.merges)]
      : preview(dimension, { members, versions, followers, sample }),
  );
}
