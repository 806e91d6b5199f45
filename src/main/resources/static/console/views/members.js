// @ts-check
// A dimension's members at one time, or those of any time that hold some text.

import { api, pathOf, pinned } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { attributesOf, isVersioned, keepsHistory } from "../lib/history.js";
import { countingLoads } from "../lib/loads.js";
import { dayOf, onClock } from "../lib/time.js";
import { region } from "../widgets/controls.js";
import { downloads } from "../widgets/download.js";
import { filterControls } from "../widgets/filters.js";
import { paged, table } from "../widgets/table.js";
import { timePicker } from "../widgets/time-picker.js";
import { alignment, keyColumns, validityColumns, value } from "../widgets/values.js";

/** @import { Dimension, Page, Version } from "../lib/types.js" */

const TYPING_MILLIS = 300;

/** A start on or before this day stands for "always", and is no time to slide to. */
const DAWN = "1900-01-01";

/** @type {import("./dimension.js").View} */
export async function membersView(dimension, route) {
  const choices = {
    asOf: route.query.get("asOf") ?? "",
    filter: route.query.getAll("filter"),
    search: route.query.get("search") ?? "",
    knownAt: dimension.known?.at,
  };

  function list() {
    const time = picker.time();
    const { search, filter } = choices;
    const query = { filter, ...pinned(dimension) };
    const moment = time ? onClock(time, dimension).replaceAll(":", "") : "now";
    return search
      ? { path: `${pathOf(dimension)}/versions`, query: { ...query, search }, name: `${dimension.name}-found` }
      : { path: `${pathOf(dimension)}/members`, query: { ...query, asOf: time }, name: `${dimension.name}-${moment}` };
  }

  const members = region(async () => {
    const { path, query } = list();
    const { search, filter } = choices;
    picker.element.hidden = search !== "";
    const fetch = (/** @type {string | null} */ cursor) => api.get(path, { ...query, cursor });
    return search
      ? paged({
          fetch,
          draw: (versions) => [
            h("p", { class: "note" }, `The versions of any time, of deleted members too. ${unsearched(dimension)}`),
            membersTable(dimension, versions),
          ],
          noun: "matching version",
          empty: `No version shows “${search}”${filter.length ? " and matches the filters" : ""}. ${unsearched(dimension)}`,
        })
      : paged({
          fetch,
          draw: (versions) => membersTable(dimension, versions),
          noun: "member",
          empty: filter.length ? "No member matches the filters at this time." : "There are no members at this time.",
        });
  });

  /** @param {Partial<typeof choices>} choice */
  function choose(choice) {
    route.remember(Object.assign(choices, choice));
    members.refresh();
  }

  const [loads, days] = await Promise.all([countingLoads(dimension), sampledDays(dimension)]);
  const picker = timePicker(dimension, {
    loads,
    days,
    asOf: choices.asOf,
    onChange: (asOf) => choose({ asOf }),
    onIncomplete: members.refresh,
  });
  await members.refresh();
  const filters = filterControls(dimension, choices.filter, (filter) => choose({ filter }));
  const outlet = h("div");
  return h(
    "div",
    { class: "stack" },
    searchBox(choices.search, (search) => choose({ search })),
    picker.element,
    h("div", { class: "heading" }, filters.form, downloads(dimension, outlet, list)),
    filters.chips,
    outlet,
    members.element,
  );
}

/**
 * @param {string} text
 * @param {(text: string) => void} onChange
 */
function searchBox(text, onChange) {
  let timer = 0;
  const box = h("input", {
    type: "search",
    value: text,
    placeholder: "Search the versions of all time",
    "aria-label": "Search",
    autocomplete: "off",
  });
  box.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(onChange, TYPING_MILLIS, box.value.trim());
  };
  return box;
}

/** @param {Dimension} dimension */
function unsearched(dimension) {
  const overwritten = attributesOf(dimension).filter((column) => !keepsHistory(column, dimension));
  const timestamps = dimension.columns.filter(({ type }) => type === "timestamp");
  const parts = [
    ...overwritten.map(({ name }) => `values of ${name} that no version shows`),
    ...timestamps.map(({ name }) => name),
    ...(dimension.horizon ? [`what held only before ${dimension.horizon}`] : []),
  ];
  return parts.length ? `Not searched: ${parts.join("; ")}.` : "";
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
      cell: (/** @type {Version} */ version) => value(version.attributes[column.name], column, dimension),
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
  if (!isVersioned(dimension)) {
    return [];
  }
  /** @type {Page<Version>} */
  const { items } = await api.get(`${pathOf(dimension)}/versions`, { limit: 200, ...pinned(dimension) });
  return items
    .map(({ validFrom }) => validFrom)
    .filter((start) => start.slice(0, 10) > DAWN && start.slice(0, 10) !== dimension.firstVersionFrom)
    .map((start) => dayOf(start, dimension));
}
