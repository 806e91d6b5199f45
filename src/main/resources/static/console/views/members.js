// @ts-check
// A dimension's members at one time.

import { api, pathOf } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { attributesOf } from "../lib/history.js";
import { recentLoads } from "../lib/loads.js";
import { dayOf } from "../lib/time.js";
import { downloadButton, region } from "../widgets/controls.js";
import { filterControls } from "../widgets/filters.js";
import { paged, table } from "../widgets/table.js";
import { timePicker } from "../widgets/time-picker.js";
import { alignment, keyColumns, validityColumns, value } from "../widgets/values.js";

/** @import { Dimension, Page, Version } from "../lib/types.js" */

/** @type {import("./dimension.js").View} */
export async function membersView(dimension, route) {
  const path = `${pathOf(dimension)}/members`;
  const query = { asOf: route.query.get("asOf") ?? "", filter: route.query.getAll("filter") };

  const members = region(() => {
    const asked = { ...query };
    return paged({
      fetch: (cursor) => api.get(path, { ...asked, cursor }),
      draw: (versions) => membersTable(dimension, versions),
      noun: "member",
      empty: asked.filter.length ? "No member matches the filters at this time." : "There are no members at this time.",
    });
  });

  /** @param {Partial<typeof query>} choice */
  function choose(choice) {
    route.remember(Object.assign(query, choice));
    members.refresh();
  }

  const [loads, days] = await Promise.all([recentLoads(dimension), sampledDays(dimension), members.refresh()]);
  const filters = filterControls(dimension, query.filter, (filter) => choose({ filter }));
  const outlet = h("div");
  return h(
    "div",
    { class: "stack" },
    timePicker(dimension, { loads, days, asOf: query.asOf, onChange: (asOf) => choose({ asOf }) }),
    h(
      "div",
      { class: "heading" },
      filters.form,
      downloadButton(outlet, () => ({ path, query, name: `${dimension.name}-${query.asOf || "now"}` })),
    ),
    filters.chips,
    outlet,
    members.element,
  );
}

/**
 * @param {Dimension} dimension
 * @param {Version[]} versions
 */
function membersTable(dimension, versions) {
  return table("Members", versions, [
    ...keyColumns(dimension),
    ...attributesOf(dimension).map((column) => ({
      title: column.name,
      class: alignment(column),
      cell: (/** @type {Version} */ version) => value(version.attributes[column.name], column),
    })),
    { title: "Version", class: "number muted", cell: (version) => version.version },
    ...validityColumns(dimension),
  ]);
}

/**
 * Rows may have times of their own, of which the loads tell nothing. Some versions show how far back those go.
 * @param {Dimension} dimension
 */
async function sampledDays(dimension) {
  /** @type {Page<Version>} */
  const { items } = await api.get(`${pathOf(dimension)}/versions`, { limit: 200 });
  const backdated = dimension.firstVersionFrom;
  return items
    .filter(({ validFrom }) => !backdated || !validFrom.startsWith(backdated))
    .map(({ validFrom }) => dayOf(validFrom, dimension));
}
