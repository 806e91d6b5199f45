// @ts-check
// The difference between the closes of two days, which for two daily files is the difference between those files.

import { api, pathOf, pinned } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { attributesOf, keepsHistory } from "../lib/history.js";
import { countingLoads } from "../lib/loads.js";
import { addDays, dayOf, notBeforeHorizon, today } from "../lib/time.js";
import { countTiles, differenceColumns } from "../widgets/changes.js";
import { field, region, select } from "../widgets/controls.js";
import { downloads } from "../widgets/download.js";
import { paged, table } from "../widgets/table.js";
import { dateInput, typedTime } from "../widgets/time-input.js";

/** @type {import("./dimension.js").View} */
export async function compareView(dimension, route) {
  const path = `${pathOf(dimension)}/diff`;
  const knownAt = dimension.known?.at;
  const days = (await countingLoads(dimension))
    .map((load) => notBeforeHorizon(dayOf(load.effectiveAt, dimension), dimension))
    .sort();
  const last = days.at(-1) ?? today(dimension);
  const from = dateInput({ value: route.query.get("from") ?? (days[0] < last ? days[0] : addDays(last, -1)) });
  const to = dateInput({ value: route.query.get("to") ?? last });

  const attributes = attributesOf(dimension);
  const tracked = attributes.filter((column) => keepsHistory(column, dimension)).map(({ name }) => name);
  const untracked = attributes.map(({ name }) => name).filter((name) => !tracked.includes(name));
  const asked = route.query.get("columns") ?? "";
  const column = select(
    [...new Set(["", ...tracked, asked])].map((name) => [name, name || "any column"]),
    asked,
  );

  function query() {
    const [first, second] = [typedTime(from), typedTime(to)];
    if (!first || !second || first >= second) {
      throw new Error("Choose two different dates, the earlier one first.");
    }
    // The API compares from the start of a day, which is the close of the day before.
    return { from: addDays(first, 1), to: second, columns: column.value, ...pinned(dimension) };
  }

  const differences = region(async () => {
    const range = query();
    const [counts, list] = await Promise.all([
      api.get(`${path}/counts`, range),
      paged({
        fetch: (cursor) => api.get(path, { ...range, cursor }),
        draw: (items) => table("Differences", items, differenceColumns(dimension, items)),
        noun: "difference",
        empty: untracked.length
          ? "No member came, went, or changed in a column that keeps history."
          : "No member differs between these dates.",
      }),
    ]);
    return h("div", { class: "stack" }, countTiles(counts), list);
  });
  await differences.refresh();

  function choose() {
    route.remember({ from: from.value, to: to.value, columns: column.value, knownAt });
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
        field("From the close of", from),
        field("To the close of", to),
        field("Updated in", column),
      ),
      downloads(dimension, outlet, () => ({
        path,
        query: { ...query(), oldValues: true },
        name: `${dimension.name}-${from.value}-to-${to.value}`,
      })),
    ),
    outlet,
    untracked.length > 0 &&
      h("p", { class: "note" }, `Columns of Type 0, 1 or 3 have no past to compare: ${untracked.join(", ")}.`),
    differences.element,
  );
}
