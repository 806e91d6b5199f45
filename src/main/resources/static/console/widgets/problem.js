// @ts-check

import { Refusal } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { inPageWords } from "../lib/options.js";
import { table } from "./table.js";
import { value } from "./values.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { RowError } from "../lib/types.js" */

/**
 * Why something failed, with its bad rows.
 * @param {unknown} failure
 * @param {Child} [waysOut]
 */
export function problem(failure, waysOut) {
  const refusal = failure instanceof Refusal ? failure : null;
  return h(
    "div",
    { class: "problem stack" },
    h(
      "div",
      { role: "alert" },
      // This code stands for an upload that broke off too, and its title would then blame the file.
      refusal && refusal.code !== "malformed-body" && h("strong", {}, refusal.title),
      h("p", {}, inPageWords(failure instanceof Error ? failure.message : String(failure))),
    ),
    waysOut,
    refusal !== null &&
      refusal.errors.length > 0 &&
      table("Bad rows", refusal.errors, [
        { title: "Row", class: "number", cell: (error) => [error.row, placeOf(error)] },
        { title: "Column", cell: (error) => error.column },
        { title: "Value", cell: (error) => error.value != null && value(error.value) },
        { title: "Fault", class: "prose", cell: (error) => inPageWords(error.message) },
      ]),
  );
}

/**
 * How to find the row: by its line in a file, or by its key in a source.
 * @param {RowError} error
 */
const placeOf = ({ line, key }) => (line || key) && h("small", {}, line ? ` (line ${line})` : ` (key ${key})`);
