// @ts-check
// The demo's buttons. Its dimensions are ordinary ones, loaded through the API like any other.

import { api, nullIfMissing, pathOf } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { dropDimension, withoutLeaving } from "../lib/leaving.js";
import { countingLoads, outcome } from "../lib/loads.js";
import { go, href } from "../lib/routes.js";
import { session } from "../lib/session.js";
import { addDays, today } from "../lib/time.js";
import { action, progressBar } from "../widgets/controls.js";
import { BAD_LABEL, DAYS, DEFINITION, FIRST_ID, MERGED_ID, month, randomChanges } from "./customers.js";
import { TERRITORIES, TERRITORIES_DEFINITION, TERRITORY_LOADS } from "./territories.js";

/** @import { Attributes } from "../lib/dom.js" */
/** @import { Route } from "../lib/routes.js" */
/** @import { Dimension, Load, Version } from "../lib/types.js" */
/** @import { ProgressBar } from "../widgets/controls.js" */

export const DEMO = "demo_customers";

/** The month ends this long ago, which leaves days for more changes. */
const SPARE_DAYS = 7;

/** The parent comes first. */
const STAR = [
  { name: TERRITORIES, definition: TERRITORIES_DEFINITION, invent: () => TERRITORY_LOADS },
  { name: DEMO, definition: DEFINITION, invent: month },
];

/** @param {Dimension} dimension */
export const isDemo = ({ name, description }) => name === DEMO && description === DEFINITION.description;

/**
 * @param {Route} route
 * @param {HTMLElement} outlet
 * @param {Attributes} [attributes]
 */
export function demoButton(route, outlet, attributes) {
  async function make() {
    const progress = progressBar();
    fill(outlet, [progress.element]);
    // One that exists, perhaps from another tab, is not this one's to fill or to drop.
    const found = await Promise.all(STAR.map(({ name }) => api.get(pathOf({ name })).catch(nullIfMissing)));
    const missing = STAR.filter((_, index) => !found[index]);
    const halfMade = missing.map(({ name }) => name).toReversed();
    await withoutLeaving(() => declareAndFill(missing, progress), { halfMade }).catch(async (failure) => {
      for (const name of halfMade) {
        await dropDimension(name);
      }
      throw failure;
    });
    if (!route.signal.aborted) {
      go(href.dimension({ name: DEMO }));
    }
  }
  return action("Make the demo", outlet, make, attributes);
}

/**
 * @param {typeof STAR} parts
 * @param {ProgressBar} progress
 */
async function declareAndFill(parts, progress) {
  for (const { name, definition, invent } of parts) {
    /** @type {Dimension} */
    const dimension = await api.put(pathOf({ name }), { plannedRevision: 0 }, definition);
    const start = addDays(today(dimension), -DAYS - SPARE_DAYS);
    const loads = invent();
    for (const [index, { day, rows, ...settings }] of loads.entries()) {
      progress.update(`Loading a month of ${name}`, index / loads.length);
      await api.post(`${pathOf(dimension)}/loads`, { ...settings, effectiveAt: addDays(start, day) }, rows);
    }
  }
}

/**
 * Things to try.
 * @param {Dimension} dimension
 */
export async function demoGuide(dimension) {
  const loads = await countingLoads(dimension);
  const withBadRows = loads.find((load) => load.rejected > 0);
  const bad = loads.find((load) => load.label === BAD_LABEL);
  const mayLoad = session.may("loader");
  const outlet = h("div");
  const lastDay = loads
    .map((load) => load.effectiveAt)
    .sort()
    .at(-1);
  return h(
    "aside",
    { class: "guide stack" },
    h(
      "div",
      { class: "heading" },
      h(
        "p",
        {},
        "Slide back in time, or follow ",
        h("a", { href: href.member(dimension, { id: FIRST_ID }) }, "a customer who left and came back"),
        " through two feeds and a renamed ",
        h("a", { href: href.dimension({ name: TERRITORIES }, "hierarchy") }, "territory"),
        ". One customer was ",
        h("a", { href: href.member(dimension, { id: MERGED_ID }) }, "merged with its duplicate"),
        ".",
        withBadRows && [
          " Billing had ",
          h("a", { href: href.load(dimension, withBadRows.id) }, "a night with bad rows"),
          ".",
        ],
        bad && [
          " Some credit limits are 100 times too high: ",
          mayLoad ? h("a", { href: href.revert(dimension, bad.id) }, "undo the bad load") : `load ${bad.id} was bad`,
          ".",
        ],
      ),
      mayLoad && action("Make more changes", outlet, () => loadMoreChanges(dimension, lastDay)),
    ),
    outlet,
  );
}

/**
 * @param {Dimension} dimension
 * @param {string | undefined} lastDay
 */
async function loadMoreChanges(dimension, lastDay) {
  /** @type {Version[]} */
  const versions = await api.all(`${pathOf(dimension)}/versions`);
  const idOf = (/** @type {Version} */ version) => Number(version.key.id);
  const nextId = versions.reduce((next, version) => Math.max(next, idOf(version) + 1), FIRST_ID);
  const rows = randomChanges(dimension.revision, versions.filter((version) => version.isCurrent).map(idOf), nextId);
  const effectiveAt = lastDay && lastDay < today(dimension) ? addDays(lastDay, 1) : today(dimension);
  /** @type {Load} */
  const load = await api.post(`${pathOf(dimension)}/loads`, { feed: "crm", effectiveAt, label: "more changes" }, rows);
  go(href.dimension(dimension), outcome(load));
}
