// @ts-check
// The choices that the pages about references share.

import { h } from "../lib/dom.js";
import { field, select } from "./controls.js";
import { dateInput, typedTime } from "./time-input.js";

/** @import { Route } from "../lib/routes.js" */
/** @import { Dimension, Reference } from "../lib/types.js" */

/**
 * @param {Dimension} dimension
 * @param {Route} route
 * @param {Reference[]} references
 * @param {() => void} onChange
 */
export function referenceAndDay(dimension, route, references, onChange) {
  const date = dateInput({ value: route.query.get("asOf"), min: dimension.horizon });
  const reference = select(
    references.map(({ name }) => [name, name]),
    route.query.get("reference") ?? "",
  );
  function choose() {
    route.remember({ asOf: date.value, reference: reference.value, knownAt: dimension.known?.at });
    onChange();
  }
  return {
    element: h(
      "div",
      { class: "row", onchange: choose },
      field("At the close of, or now", date),
      references.length > 1 && field("Reference", reference),
    ),
    reference: () => references[reference.selectedIndex],
    query: () => ({ asOf: typedTime(date), reference: reference.value }),
  };
}
