// @ts-check

import { h } from "../lib/dom.js";
import { attributesOf } from "../lib/history.js";
import { same } from "../lib/json.js";
import { dayOf, localExact } from "../lib/time.js";
import { grouped } from "../lib/words.js";
import { table } from "./table.js";
import { alignment, badge, loadLink, value } from "./values.js";

/** @import { Dimension, Observation, Page } from "../lib/types.js" */
/** @typedef {Observation & { repeats: number }} Run */

const MOST_ROWS = 500;

/**
 * A blank cell is a column of which the load said nothing.
 * @param {Dimension} dimension
 * @param {Page<Observation>} page
 */
export function observationsTable(dimension, { items, next }) {
  const runs = withoutRepeats(items);
  const time = dimension.grain === "day" ? dayOf : localExact;

  /** @param {Run} said */
  const ownRange = ({ ownTime, validTo }) =>
    h("small", {}, ownTime && ` since ${time(ownTime, dimension)}`, validTo && ` until ${time(validTo, dimension)}`);

  return h(
    "div",
    {},
    table("Observations", runs.slice(0, MOST_ROWS), [
      { title: "For", class: "time", cell: (said) => [time(said.effectiveAt, dimension), ownRange(said)] },
      {
        title: "Load",
        cell: ({ loadId, repeats }) => [
          loadLink(dimension, loadId) ?? badge("inferred"),
          repeats > 0 && h("small", {}, ` and ${grouped(repeats)} more`),
        ],
      },
      ...(dimension.feeds.length > 1 ? [{ title: "Feed", cell: (/** @type {Run} */ { feed }) => feed }] : []),
      {
        title: "Mode",
        cell: ({ mode, active, deleted, rejected }) => [
          mode,
          rejected && badge("set aside", "failed aside"),
          deleted && badge("deleted", "deleted aside"),
          !active && badge("does not count", "aside"),
        ],
      },
      ...attributesOf(dimension).map((column) => ({
        title: column.name,
        class: alignment(column),
        cell: (/** @type {Run} */ { attributes, active }) =>
          Object.hasOwn(attributes, column.name) &&
          h(active ? "span" : "del", {}, value(attributes[column.name], column, dimension)),
      })),
    ]),
    (next !== null || runs.length > MOST_ROWS) &&
      h("p", { class: "table-foot" }, "These are the earliest. The API lists them all."),
  );
}

/**
 * Daily extracts mostly say again what the last one said.
 * @param {Observation[]} observations
 */
function withoutRepeats(observations) {
  /** @param {Observation} observation */
  const gist = (observation) => ({ ...observation, loadId: null, effectiveAt: null, repeats: 0 });
  /** @type {Run[]} */
  const runs = [];
  /** @type {Map<string | null, Run>} */
  const lastOfFeed = new Map();
  for (const observation of observations) {
    const last = lastOfFeed.get(observation.feed);
    if (last?.mode === "full" && same(gist(last), gist(observation))) {
      last.repeats++;
    } else {
      const run = { ...observation, repeats: 0 };
      runs.push(run);
      lastOfFeed.set(run.feed, run);
    }
  }
  return runs;
}
