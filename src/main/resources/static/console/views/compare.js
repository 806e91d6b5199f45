// @ts-check
// The difference between two dates.

import { api, pathOf } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { attributesOf } from "../lib/history.js";
import { isActive, recentLoads } from "../lib/loads.js";
import { addDays, dayOf, today } from "../lib/time.js";
import { differenceColumns } from "../widgets/changes.js";
import { downloadButton, field, region, select } from "../widgets/controls.js";
import { paged, table } from "../widgets/table.js";

/** @type {import("./dimension.js").View} */
export async function compareView(dimension, route) {
  const path = `${pathOf(dimension)}/diff`;
  const days = (await recentLoads(dimension)).filter(isActive).map((load) => dayOf(load.effectiveAt, dimension));
  const last = days.sort().at(-1) ?? today(dimension);

  /** @type {(name: string, usual: string) => HTMLInputElement} */
  const date = (name, usual) =>
    h("input", { type: "date", required: true, max: "9999-12-31", value: route.query.get(name) ?? usual });
  // The day of the first load is left out, since every member is new on it.
  const from = date("from", days[0] < last ? addDays(days[0], 1) : last);
  const to = date("to", last);
  const column = select(
    [["", "any column"], ...attributesOf(dimension).map(({ name }) => /** @type {[string, string]} */ ([name, name]))],
    route.query.get("columns") ?? "",
  );
  const query = () => ({ from: from.value, to: to.value, columns: column.value });

  const differences = region(async () => {
    const asked = query();
    if (!asked.from || !asked.to || asked.from > asked.to) {
      return h("p", { class: "empty" }, "Choose two dates, the earlier one first.");
    }
    return paged({
      fetch: (cursor) => api.get(path, { ...asked, cursor }),
      draw: (items) => table("Differences", items, differenceColumns(dimension, items)),
      noun: "difference",
      empty: "No member differs between these dates.",
    });
  });
  await differences.refresh();

  function choose() {
    route.remember(query());
    differences.refresh();
  }

  const outlet = h("div");
  return h(
    "div",
    { class: "stack" },
    h(
      "div",
      { class: "heading" },
      h(
        "div",
        { class: "row", onchange: choose },
        field("From the start of", from),
        field("To the close of", to),
        field("Updated in", column),
      ),
      downloadButton(outlet, () => ({ path, query: query(), name: `${dimension.name}-${from.value}-to-${to.value}` })),
    ),
    outlet,
    differences.element,
  );
}
