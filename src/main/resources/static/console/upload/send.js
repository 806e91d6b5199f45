// @ts-check
// The requests that carry a file.

import { api, pathOf } from "../lib/api.js";
import { withoutLeaving } from "../lib/leaving.js";
import { started } from "../lib/loads.js";

/** @import { Query } from "../lib/routes.js" */
/** @import { Definition, Load, Suggestion } from "../lib/types.js" */
/** @import { ProgressBar } from "../widgets/controls.js" */

/**
 * @typedef {object} Batch
 * @property {File} file
 * @property {Record<string, string>} reading how to read the file
 * @property {Record<string, string>} loading how to take its rows
 * @property {string} idempotencyKey the same for as long as the file and its settings are
 * @property {AbortSignal} signal aborts when another file takes its place
 * @property {ProgressBar} progress
 */

/**
 * @param {Batch} batch
 * @returns {Promise<Suggestion>}
 */
export const suggest = (batch) => send("definition-suggestions", { maxRejects: batch.loading.maxRejects }, batch);

/**
 * @param {Definition} definition
 * @param {Batch} batch
 * @returns {Promise<Load>}
 */
export function previewFirstLoad(definition, batch) {
  const form = new FormData();
  form.append("definition", JSON.stringify(definition));
  return send("first-load-previews", batch.loading, batch, { form });
}

/**
 * @param {{ name: string }} dimension
 * @param {Batch} batch
 * @returns {Promise<Load>}
 */
export const dryRun = (dimension, batch) =>
  send(`${pathOf(dimension)}/loads`, { ...batch.loading, dryRun: true }, batch);

/**
 * Ends once the service has the file.
 * @param {{ name: string }} dimension
 * @param {Batch} batch
 */
export const startLoad = (dimension, batch) =>
  withoutLeaving(() =>
    started(batch.idempotencyKey, (headers) => send(`${pathOf(dimension)}/loads`, batch.loading, batch, { headers })),
  );

/**
 * @param {string} path
 * @param {Query} query
 * @param {Batch} batch
 * @param {{ form?: FormData, headers?: Record<string, string> }} [request]
 */
async function send(path, query, batch, { form = new FormData(), headers } = {}) {
  const { file, progress, signal } = batch;
  const { charset, ...reading } = batch.reading;
  await requireUnchanged(file);
  const type = `${file.type || "application/octet-stream"}${charset ? `; charset=${charset}` : ""}`;
  form.append("file", new Blob([file], { type }), file.name);
  const onSent = (/** @type {number} */ share) =>
    share < 1 ? progress.update("Sending the file", share) : progress.update("Reading the file");
  onSent(0);
  return withoutLeaving(() => api.upload(path, { ...query, ...reading }, { form, headers, signal, onSent }));
}

/**
 * A browser refuses to read a file that was saved again, and would report that as a failure of the network.
 * @param {File} file
 */
const requireUnchanged = (file) =>
  file
    .slice(0, 1)
    .arrayBuffer()
    .catch(() => {
      throw new Error("The file has changed since you chose it. Choose it again.");
    });
