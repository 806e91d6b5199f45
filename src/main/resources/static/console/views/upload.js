// @ts-check
// Loads a further file into a dimension.

import { h } from "../lib/dom.js";
import { isActive, recentLoads } from "../lib/loads.js";
import { session } from "../lib/session.js";
import { loadForm } from "../upload/load-form.js";
import { dryRun, load } from "../upload/send.js";

/** @type {import("./dimension.js").View} */
export async function uploadView(dimension, route) {
  session.require("loader");
  // A reload or a correction is the exception, so neither is offered first.
  const usual = (await recentLoads(dimension)).find(
    (past) => isActive(past) && ["full", "incremental"].includes(past.mode),
  );
  return h(
    "div",
    { class: "stack" },
    h("h2", {}, "Load a file"),
    loadForm(route, {
      modes: ["full", "incremental", "correction", "reload"],
      usualMode: usual?.mode ?? "full",
      definition: () => dimension,
      preview: (batch) => dryRun(dimension, batch),
      load: async (batch) => ({ dimension, report: await load(dimension, batch) }),
    }),
  );
}
