// @ts-check
// A dimension's loads, as a chart and as a list.

import { api, pathOf, pause } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { activity, isActive, isRevertible } from "../lib/loads.js";
import { go, href } from "../lib/routes.js";
import { session } from "../lib/session.js";
import { local, tick } from "../lib/time.js";
import { CHANGES, grouped } from "../lib/words.js";
import { chart, legend } from "../widgets/chart.js";
import { region } from "../widgets/controls.js";
import { paged, table } from "../widgets/table.js";
import { badge } from "../widgets/values.js";

/** @import { Dimension, Load } from "../lib/types.js" */

const POLL_MILLIS = 2000;

/** @type {import("./dimension.js").View} */
export async function loadsView(dimension, route) {
  let underWay = false;
  const loads = region(() =>
    paged({
      fetch: (cursor) => api.get(`${pathOf(dimension)}/loads`, { cursor }),
      draw(/** @type {Load[]} */ items) {
        underWay = items.some((load) => load.progress);
        return [loadsChart(dimension, items.toReversed()), loadsTable(dimension, items)];
      },
      noun: "load",
      empty: "Nothing has been loaded yet.",
    }),
  );

  async function followLoads() {
    while (underWay && !route.signal.aborted) {
      await pause(POLL_MILLIS);
      // Drawing anew would take the focus from someone who is moving through the list.
      if (!loads.element.contains(document.activeElement)) {
        await loads.refresh();
      }
    }
  }

  await loads.refresh();
  followLoads();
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
      cell({ label, progress, problem }) {
        const text = progress ? activity(progress) : [problem?.title, label].filter(Boolean).join(": ");
        return h("span", { title: text }, text);
      },
    },
    { title: "Mode", class: "muted", cell: ({ mode }) => mode },
    { title: "Rows", class: "number", cell: ({ rows }) => grouped(rows) },
    ...CHANGES.map((change) => ({
      title: change[0].toUpperCase() + change.slice(1),
      class: "number",
      cell: (/** @type {Load} */ { members }) =>
        h("span", { class: members[change] ? `count ${change}` : "muted" }, grouped(members[change])),
    })),
    { title: "Received", class: "time", cell: ({ receivedAt }) => local(receivedAt, dimension).slice(0, -3) },
    { title: "By", class: "muted", cell: ({ loadedBy }) => loadedBy },
    ...(session.may("loader") ? [revertColumn(dimension)] : []),
  ]);
}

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
 * The loads that arrived after one for a later time.
 * @param {Load[]} loads newest first
 * @param {Dimension} dimension
 */
function lateAmong(loads, dimension) {
  /** @type {Set<Load>} */
  const late = new Set();
  let latest = "";
  for (const load of loads.toReversed().filter(isActive)) {
    const time = tick(load.effectiveAt, dimension);
    if (time < latest) {
      late.add(load);
    } else {
      latest = time;
    }
  }
  return late;
}
