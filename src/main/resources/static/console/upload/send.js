// @ts-check
// The three requests that carry a file.

import { api, pathOf } from "../lib/api.js";
import { activity, finished } from "../lib/loads.js";

/** @import { Query } from "../lib/routes.js" */
/** @import { Load, Suggestion } from "../lib/types.js" */
/** @import { ProgressBar } from "../widgets/controls.js" */

/**
 * @typedef {object} Batch
 * @property {File} file
 * @property {Record<string, string>} reading how to read the file
 * @property {Record<string, string>} loading how to take its rows
 * @property {ProgressBar} progress
 */

/**
 * @param {Batch} batch
 * @returns {Promise<Suggestion>}
 */
export const suggest = (batch) => send("definition-suggestions", {}, batch);

/**
 * @param {{ name: string }} dimension
 * @param {Batch} batch
 * @returns {Promise<Load>}
 */
export const dryRun = (dimension, batch) =>
  send(`${pathOf(dimension)}/loads`, { ...batch.loading, dryRun: true }, batch);

/**
 * @param {{ name: string }} dimension
 * @param {Batch} batch
 */
export async function load(dimension, batch) {
  const received = await send(`${pathOf(dimension)}/loads`, batch.loading, batch, { Prefer: "respond-async" });
  return finished(dimension, received, (progress) => batch.progress.update(activity(progress)));
}

/**
 * @param {string} path
 * @param {Query} query
 * @param {Batch} batch
 * @param {Record<string, string>} [headers]
 */
function send(path, query, { file, reading: { charset, ...reading }, progress }, headers) {
  const type = `${file.type || "application/octet-stream"}${charset ? `; charset=${charset}` : ""}`;
  const form = new FormData();
  form.append("file", new Blob([file], { type }), file.name);
  const onSent = (/** @type {number} */ share) =>
    share < 1 ? progress.update("Sending the file", share) : progress.update("Reading the file");
  onSent(0);
  return api.upload(path, { ...query, ...reading }, { form, headers, onSent });
}
