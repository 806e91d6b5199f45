// @ts-check
// Loads a further file into a dimension.

import { h } from "../lib/dom.js";
import { countingLoads, finished, hasChangedSince, usualMode } from "../lib/loads.js";
import { session } from "../lib/session.js";
import { loadForm } from "../upload/load-form.js";
import { dryRun, startLoad } from "../upload/send.js";

/** @type {import("./dimension.js").View} */
export async function uploadView(dimension, route) {
  session.require("loader");
  const loads = await countingLoads(dimension);
  return h(
    "div",
    { class: "stack" },
    h("h2", {}, "Load a file"),
    loadForm(route, {
      modes: ["full", "incremental", "correction", "reload", "import"],
      // A dimension that has only just been declared has no member that a full load could delete.
      usualMode: (feed) => (dimension.revision === 1 ? "full" : usualMode(loads, feed)),
      loadsWithRejects: loads.filter(({ rejected }) => rejected > 0),
      feeds: dimension.feeds.map(({ name }) => name),
      definition: () => dimension,
      preview: (batch) => dryRun(dimension, batch),
      hasChangedSince: (preview) => hasChangedSince(dimension, preview),
      async load(batch) {
        const load = await startLoad(dimension, batch);
        return { dimension, report: await finished(dimension, load, batch.progress.update) };
      },
    }),
  );
}
