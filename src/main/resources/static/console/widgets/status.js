// @ts-check
// The service's status, with what needs attention first.

import { h } from "../lib/dom.js";
import { inPageWords } from "../lib/options.js";
import { href } from "../lib/routes.js";
import { localExact } from "../lib/time.js";
import { counted } from "../lib/words.js";
import { stackingTable } from "./table.js";
import { badge } from "./values.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Dimension, Status, StatusItem } from "../lib/types.js" */
/** @typedef {{ state: string, subject: Child, asOf?: string | null, detail: string | null }} Row */

const BY_URGENCY = ["failed", "overdue", "stale", "skipped", "behind", "ok"];

/** @type {<T extends { state: string }>(items: T[]) => T[]} */
export const mostUrgentFirst = (items) =>
  items.toSorted((one, other) => BY_URGENCY.indexOf(one.state) - BY_URGENCY.indexOf(other.state));

/**
 * Where to look into an item.
 * @param {StatusItem} item
 */
export function pageOf({ dimension: name, target, state, lastLoadId }) {
  const ofFeed = lastLoadId && state !== "stale" ? `loads/${lastLoadId}` : "loads";
  return href.dimension({ name }, target ? "targets" : ofFeed);
}

/**
 * @param {Status} status
 * @param {Dimension[]} dimensions
 */
export function statusTables({ healthy, items, overdueRetentions, skippedTables }, dimensions) {
  const byName = new Map(dimensions.map((dimension) => [dimension.name, dimension]));

  /** @type {(item: StatusItem) => Row} */
  function rowOf(item) {
    const dimension = byName.get(item.dimension);
    const part = item.feed ? `feed ${item.feed}` : `target ${item.target}`;
    const zone = dimension && dimension.grain !== "day" ? ` ${dimension.timeZone}` : "";
    return {
      ...item,
      subject: h("a", { href: pageOf(item) }, `${item.dimension}, ${part}`),
      asOf: item.lastEffectiveAt && dimension && localExact(item.lastEffectiveAt, dimension) + zone,
    };
  }

  /** @type {Row[]} */
  const notable = [
    ...items.filter(({ state, rejected }) => state !== "ok" || rejected).map(rowOf),
    ...overdueRetentions.map(({ dimension: name, detail }) => ({
      state: "overdue",
      subject: h("a", { href: href.dimension({ name }, "definition") }, `${name}, retention`),
      detail,
    })),
    ...skippedTables.map(({ table }) => ({
      state: "skipped",
      subject: `table ${table}`,
      detail: "Its change events arrive, and no feed follows them.",
    })),
  ];
  const feeds = items.filter(({ feed }) => feed).length;
  const parts = `${counted(feeds, "feed")} and ${counted(items.length - feeds, "target")}`;
  return {
    attention: [
      healthy
        ? h("p", { class: "guide ok" }, `Healthy: ${parts}.`)
        : h("p", { class: "guide failed" }, "Not healthy. These need attention:"),
      notable.length > 0 && rowsTable("Needs attention", mostUrgentFirst(notable)),
    ],
    everything: rowsTable("Feeds and targets", items.map(rowOf)),
  };
}

/**
 * @param {string} name
 * @param {Row[]} rows
 */
const rowsTable = (name, rows) =>
  stackingTable(name, rows, [
    { title: "State", cell: ({ state }) => badge(state) },
    { title: "What", cell: ({ subject }) => subject },
    { title: "As of", class: "time", cell: ({ asOf }) => asOf },
    { title: "Detail", class: "prose muted", cell: ({ detail }) => detail && inPageWords(detail) },
  ]);
