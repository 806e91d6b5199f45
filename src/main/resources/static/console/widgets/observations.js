// @ts-check

import { h } from "../lib/dom.js";
import { attributesOf } from "../lib/history.js";
import { same } from "../lib/json.js";
import { href } from "../lib/routes.js";
import { dayOf, localExact } from "../lib/time.js";
import { grouped } from "../lib/words.js";
import { table } from "./table.js";
import { alignment, badge, value } from "./values.js";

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
  return h(
    "div",
    {},
    table("Observations", runs.slice(0, MOST_ROWS), [
      { title: "For", class: "time", cell: (said) => time(said.effectiveAt, dimension) },
      {
        title: "Load",
        cell: ({ loadId, repeats }) => [
          loadId === null ? badge("inferred") : h("a", { href: href.load(dimension, loadId) }, `load ${loadId}`),
          repeats > 0 && h("small", {}, ` and ${grouped(repeats)} more`),
        ],
      },
      {
        title: "Mode",
        cell: ({ mode, active, deleted }) => [
          mode,
          deleted && badge("deleted", "deleted aside"),
          !active && badge("does not count", "aside"),
        ],
      },
      ...attributesOf(dimension).map((column) => ({
        title: column.name,
        class: alignment(column),
        cell: (/** @type {Run} */ { attributes, active }) =>
          Object.hasOwn(attributes, column.name) &&
          h(active ? "span" : "del", {}, value(attributes[column.name], column)),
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
  const gist = ({ mode, active, deleted, attributes }) => [mode, active, deleted, attributes];
  /** @type {Run[]} */
  const runs = [];
  for (const observation of observations) {
    const last = runs.at(-1);
    if (last?.mode === "full" && same(gist(last), gist(observation))) {
      last.repeats++;
    } else {
      runs.push({ ...observation, repeats: 0 });
    }
  }
  return runs;
}
