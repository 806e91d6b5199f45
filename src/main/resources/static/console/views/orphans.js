// @ts-check
// The members whose reference finds no parent.

import { api, pathOf } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { spell } from "../lib/json.js";
import { region } from "../widgets/controls.js";
import { referenceAndDay } from "../widgets/reference-day.js";
import { paged, table } from "../widgets/table.js";
import { keyColumns, value } from "../widgets/values.js";

/** @import { Values } from "../lib/types.js" */

/** @type {import("./dimension.js").View} */
export async function orphansView(dimension, route) {
  if (!dimension.references?.length) {
    throw new Error("This dimension refers to none, and so has no orphans.");
  }
  const choices = referenceAndDay(dimension, route, dimension.references, () => orphans.refresh());
  const orphans = region(async () => {
    // This names no revision, since a parent can arrive without making one here.
    const query = { ...choices.query(), knownAt: dimension.known?.at };
    const parent = choices.reference().dimension;
    return paged({
      fetch: (cursor) => api.get(`${pathOf(dimension)}/orphans`, { ...query, cursor }),
      draw: (/** @type {{ key: Values, parentKey: Values }[]} */ items) =>
        table("Orphans", items, [
          ...keyColumns(dimension),
          {
            title: `Not in ${parent}`,
            cell: ({ parentKey }) => value(Object.values(parentKey).map(spell).join(", ")),
          },
        ]),
      noun: "orphan",
      empty: `No living member names a parent that ${parent} lacks at this time.`,
    });
  });
  await orphans.refresh();
  return h("div", { class: "stack" }, choices.element, orphans.element);
}
