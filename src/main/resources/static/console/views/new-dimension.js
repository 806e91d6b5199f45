// @ts-check
// From a file to a dimension with its first load.

import { api, pathOf, Refusal } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { session } from "../lib/session.js";
import { definitionEditor } from "../upload/definition-editor.js";
import { loadForm } from "../upload/load-form.js";
import { dryRun, load, suggest } from "../upload/send.js";

/** @import { Route } from "../lib/routes.js" */
/** @import { Dimension } from "../lib/types.js" */
/** @import { Batch } from "../upload/send.js" */

/** @param {Route} route */
export async function newDimensionPage(route) {
  session.require("admin");
  const editor = definitionEditor();

  /** A PUT to a name that is taken would redefine that dimension. */
  async function freeName() {
    const name = editor.name();
    if ((await api.all("dimensions")).some((other) => other.name === name)) {
      throw new Error(`There is a dimension ${name} already. Choose another name, or open it and load the file there.`);
    }
    return name;
  }

  /**
   * A dry run needs a dimension, so one is made for it and dropped again.
   * @param {Batch} batch
   */
  async function preview(batch) {
    await api.put(pathOf({ name: await freeName() }), { dryRun: true }, editor.definition());
    const name = `preview_${crypto.getRandomValues(new BigUint64Array(1))[0].toString(36)}`;
    const description = "Made by the console for a preview. It holds nothing, and may be dropped.";
    const scratch = await api.put(pathOf({ name }), {}, { ...editor.definition(), description });
    return dryRun(scratch, batch).finally(() => drop(scratch));
  }

  /** @param {Batch} batch */
  async function declareAndLoad(batch) {
    /** @type {Dimension} */
    const dimension = await api.put(pathOf({ name: await freeName() }), {}, editor.definition());
    try {
      return { dimension, report: await load(dimension, batch) };
    } catch (failure) {
      // While it has nothing in it, it would only stand in the way of the next try.
      const refused = failure instanceof Refusal && failure.status < 500;
      if (refused && (await api.get(pathOf(dimension))).revision === dimension.revision) {
        await drop(dimension);
      }
      throw failure;
    }
  }

  return h(
    "div",
    { class: "stack" },
    h("div", {}, h("h1", {}, "New dimension"), h("p", { class: "note" }, "Nothing is kept until you load.")),
    loadForm(route, {
      modes: ["full", "incremental"],
      usualMode: "full",
      review: { element: editor.element, prepare: async (batch) => editor.propose(await suggest(batch), batch.file) },
      definition: editor.definition,
      preview,
      load: declareAndLoad,
    }),
  );
}

/** @param {Dimension} dimension */
const drop = (dimension) => api.delete(pathOf(dimension), { confirm: dimension.name });
