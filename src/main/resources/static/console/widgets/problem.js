// @ts-check

import { Refusal } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { table } from "./table.js";
import { value } from "./values.js";

/** @import { Child } from "../lib/dom.js" */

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
      refusal && h("strong", {}, refusal.title),
      h("p", {}, failure instanceof Error ? failure.message : String(failure)),
    ),
    waysOut,
    refusal !== null &&
      refusal.errors.length > 0 &&
      table("Bad rows", refusal.errors, [
        { title: "Row", class: "number", cell: (error) => error.row },
        { title: "Column", cell: (error) => error.column },
        { title: "Value", cell: (error) => error.value !== null && value(error.value) },
        { title: "Fault", class: "prose", cell: (error) => error.message },
      ]),
  );
}
