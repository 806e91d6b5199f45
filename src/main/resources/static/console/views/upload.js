// @ts-check
// Loads a further file into a dimension.

import { h } from "../lib/dom.js";
import { countingLoads, finished } from "../lib/loads.js";
import { session } from "../lib/session.js";
import { loadForm } from "../upload/load-form.js";
import { dryRun, startLoad } from "../upload/send.js";

/** @type {import("./dimension.js").View} */
export async function uploadView(dimension, route) {
  session.require("loader");
  // A reload, a correction or an import is the exception, so none of them is offered first.
  const ordinary = (await countingLoads(dimension)).filter(({ mode }) => ["full", "incremental"].includes(mode));
  return h(
    "div",
    { class: "stack" },
    h("h2", {}, "Load a file"),
    loadForm(route, {
      modes: ["full", "incremental", "correction", "reload", "import"],
      usualMode: (feed) => ordinary.find((load) => load.feed === feed)?.mode ?? "full",
      feeds: dimension.feeds.map(({ name }) => name),
      definition: () => dimension,
      preview: (batch) => dryRun(dimension, batch),
      async load(batch) {
        const load = await startLoad(dimension, batch);
        return { dimension, report: await finished(dimension, load, batch.progress.update) };
      },
    }),
  );
}
