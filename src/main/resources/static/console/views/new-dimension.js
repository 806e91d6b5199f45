// @ts-check
// From a file to a dimension with its first load.

import { api, nullIfMissing, pathOf, Refusal } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { same } from "../lib/json.js";
import { dropDimension, withoutLeaving } from "../lib/leaving.js";
import { finished } from "../lib/loads.js";
import { definitionOf } from "../lib/plan.js";
import { session } from "../lib/session.js";
import { definitionEditor } from "../upload/definition-editor.js";
import { loadForm } from "../upload/load-form.js";
import { previewFirstLoad, startLoad, suggest } from "../upload/send.js";

/** @import { Route } from "../lib/routes.js" */
/** @import { Dimension } from "../lib/types.js" */
/** @import { Batch } from "../upload/send.js" */

/** @param {Route} route */
export async function newDimensionPage(route) {
  session.require("admin");
  const editor = definitionEditor();

  /** The idempotency key of the last batch that was sent, which may have arrived though no answer did. */
  let sent = "";

  /**
   * A PUT to a name that is taken would redefine that dimension. One that an earlier try left is no obstacle.
   * @param {Batch} batch
   * @returns {Promise<Dimension | null>} that one
   */
  async function requireFreeName({ idempotencyKey }) {
    const path = pathOf({ name: editor.name() });
    /** @type {Dimension | null} */
    const existing = await api.get(path).catch(nullIfMissing);
    const taken = new Error(
      `There is a dimension ${editor.name()} already. Choose another name, or open it and load the file there.`,
    );
    if (existing && existing.revision > 1 && idempotencyKey !== sent) {
      throw taken;
    }
    const wanted = await api.put(path, { dryRun: true }, editor.definition());
    if (existing && !same(definitionOf(existing), definitionOf(wanted))) {
      throw taken;
    }
    return existing;
  }

  /** @param {Batch} batch */
  async function declareAndLoad(batch) {
    const name = editor.name();
    const existing = await requireFreeName(batch);
    sent = batch.idempotencyKey;
    try {
      const { dimension, load } = await withoutLeaving(
        async () => {
          /** @type {Dimension} */
          const declared = existing ?? (await api.put(pathOf({ name }), { plannedRevision: 0 }, editor.definition()));
          return { dimension: declared, load: await startLoad(declared, batch) };
        },
        existing ? {} : { halfMade: [name] },
      );
      return { dimension, report: await finished(dimension, load, batch.progress.update) };
    } catch (failure) {
      // While it has nothing in it, it would only stand in the way of the next try.
      const refused = failure instanceof Refusal && failure.status < 500;
      if (refused && !existing && (await api.get(pathOf({ name })).catch(nullIfMissing))?.revision === 1) {
        await dropDimension(name);
      }
      throw failure;
    }
  }

  /** @param {Batch} batch */
  async function prepare(batch) {
    const suggestion = await suggest(batch);
    editor.propose(suggestion, batch);
    return suggestion;
  }

  return h(
    "div",
    { class: "stack" },
    h("div", {}, h("h1", {}, "New dimension"), h("p", { class: "note" }, "Nothing is kept until you load.")),
    loadForm(route, {
      modes: ["full", "incremental", "import"],
      usualMode: () => "full",
      loadsWithRejects: [],
      feeds: [],
      review: { element: editor.element, prepare },
      definition: editor.definition,
      async preview(batch) {
        await requireFreeName(batch);
        return previewFirstLoad(editor.definition(), batch);
      },
      hasChangedSince: async () => false,
      load: declareAndLoad,
    }),
  );
}
