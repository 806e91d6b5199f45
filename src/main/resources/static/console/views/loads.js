// @ts-check
// A dimension's loads, as a chart and as a list.

import { api, pathOf } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { activity, isActive, isRevertible } from "../lib/loads.js";
import { inPageWords } from "../lib/options.js";
import { go, href, place } from "../lib/routes.js";
import { session } from "../lib/session.js";
import { local, tick } from "../lib/time.js";
import { CHANGES, counted, grouped, mergeSummary } from "../lib/words.js";
import { chart, legend } from "../widgets/chart.js";
import { live } from "../widgets/live.js";
import { table } from "../widgets/table.js";
import { badge } from "../widgets/values.js";

/** @import { Dimension, Load } from "../lib/types.js" */

const LOADS_AT_ONCE = 100;

/** @type {import("./dimension.js").View} */
export async function loadsView(dimension, route) {
  let wanted = place.get().listed ?? LOADS_AT_ONCE;

  function showMore() {
    wanted += LOADS_AT_ONCE;
    place.keep({ listed: wanted });
    loads.refresh();
  }

  const loads = await live(
    route.signal,
    () => api.first(wanted, `${pathOf(dimension)}/loads`),
    ({ items, next }) =>
      items.length
        ? [
            loadsChart(dimension, items.toReversed()),
            loadsTable(dimension, items),
            h(
              "div",
              { class: "table-foot" },
              next ? `The last ${grouped(items.length)} loads` : counted(items.length, "load"),
              next && h("button", { type: "button", onclick: showMore }, "Show more"),
            ),
          ]
        : h("p", { class: "empty" }, "Nothing has been loaded yet."),
  );
  return loads.element;
}

/**
 * @param {Dimension} dimension
 * @param {Load[]} loads oldest first
 */
function loadsChart(dimension, loads) {
  const bars = loads.map((load, index) => ({
    at: (index + 0.5) / loads.length,
    counts: load.members,
    title: `Load ${load.id}, ${load.status}`,
    faded: !isActive(load),
    choose: () => go(href.load(dimension, load.id)),
  }));
  const ends = [loads[0], loads[loads.length - 1]].map((load) => h("span", {}, `load ${load.id}`));
  return h(
    "div",
    { class: "card" },
    h("div", { class: "row" }, h("h3", {}, "Members changed by each load"), legend()),
    chart("Members changed by each load", bars, { height: 130, slots: loads.length }),
    h("div", { class: "axis ruled" }, loads.length > 1 && ends),
  );
}

/**
 * @param {Dimension} dimension
 * @param {Load[]} loads newest first
 */
function loadsTable(dimension, loads) {
  const late = lateAmong(loads, dimension);
  return table("Loads", loads, [
    { title: "Load", cell: ({ id }) => h("a", { class: "key", href: href.load(dimension, id) }, id) },
    {
      title: "For",
      cell: (load) => [load.effectiveAt && local(load.effectiveAt, dimension), late.has(load) && badge("late")],
    },
    { title: "Status", cell: ({ status }) => badge(status) },
    {
      title: "Label",
      class: "label",
      cell: ({ label, progress, problem }) =>
        progress ? activity(progress) : [label, problem && firstSentence(problem.detail)].filter(Boolean).join(": "),
    },
    {
      title: "Mode",
      class: "muted",
      cell({ mode, feed, merges }) {
        const detail = merges ? mergeSummary(merges) : feed && dimension.feeds.length > 1 && `feed ${feed}`;
        return [mode, detail && h("small", { class: "below" }, detail)];
      },
    },
    { title: "Rows", class: "number", cell: ({ rows, rejected }) => [grouped(rows), setAside(rejected)] },
    ...CHANGES.map((change) => ({
      title: change[0].toUpperCase() + change.slice(1),
      class: "number",
      cell(/** @type {Load} */ load) {
        // A late file's own deletes would not show among those of the whole history.
        const count = ((late.has(load) && load.sincePrevious) || load.members)[change];
        return !load.merges && h("span", { class: count ? `count ${change}` : "muted" }, grouped(count));
      },
    })),
    {
      title: "Received",
      class: "time",
      cell: ({ receivedAt, loadedBy }) => [
        local(receivedAt, dimension).replace(/(?<= \d\d:\d\d):\d\d/, ""),
        h("small", { class: "below" }, loadedBy),
      ],
    },
    ...(session.may("loader") ? [revertColumn(dimension)] : []),
  ]);
}

/** @param {string} detail */
const firstSentence = (detail) => inPageWords(detail).split(/(?<=\.) /)[0];

/** @param {number} rejected */
const setAside = (rejected) => rejected > 0 && h("small", { class: "below refusal" }, `${grouped(rejected)} set aside`);

/** @param {Dimension} dimension */
function revertColumn(dimension) {
  return {
    title: "Undo",
    cell: (/** @type {Load} */ load) =>
      isRevertible(load) &&
      h("a", { href: href.revert(dimension, load.id), "aria-label": `Revert load ${load.id}` }, "Revert…"),
  };
}

/**
 * The loads that arrived after one of their feed for a later time.
 * @param {Load[]} loads newest first
 * @param {Dimension} dimension
 */
function lateAmong(loads, dimension) {
  /** @type {Set<Load>} */
  const late = new Set();
  /** @type {Map<string | null, string>} */
  const latest = new Map();
  for (const load of loads.toReversed().filter(isActive)) {
    const time = tick(load.effectiveAt, dimension);
    if (time < (latest.get(load.feed) ?? "")) {
      late.add(load);
    } else {
      latest.set(load.feed, time);
    }
  }
  return late;
}
