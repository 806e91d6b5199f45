// @ts-check

import { DEMO, demoButton } from "../demo/controls.js";
import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { href } from "../lib/routes.js";
import { session } from "../lib/session.js";
import { counted } from "../lib/words.js";
import { diagram } from "../widgets/diagram.js";
import { live } from "../widgets/live.js";
import { mostUrgentFirst, statusTables } from "../widgets/status.js";
import { badge } from "../widgets/values.js";

/** @import { Route } from "../lib/routes.js" */
/** @import { Dimension, Status, StatusItem } from "../lib/types.js" */

/** The diagram of more dimensions than this starts folded. */
const FEW_DIMENSIONS = 8;

/** @param {Route} route */
export async function homePage(route) {
  /** @type {Dimension[]} */
  let dimensions = await api.all("dimensions");
  const outlet = h("div");
  if (!dimensions.length) {
    return welcome(route, outlet);
  }

  /** @type {Record<string, boolean>} */
  const unfolded = { "How they connect": dimensions.length <= FEW_DIMENSIONS };

  /** @type {(title: string, content: HTMLElement) => HTMLElement} */
  function folding(title, content) {
    const ontoggle = () => (unfolded[title] = section.open);
    const section = h("details", { open: unfolded[title], ontoggle }, h("summary", {}, title), content);
    return section;
  }

  const overview = await live(
    route.signal,
    async () => {
      /** @type {Status} */
      const status = await api.get("status");
      const known = new Set(dimensions.map(({ name }) => name));
      if (status.items.some(({ dimension }) => !known.has(dimension))) {
        dimensions = await api.all("dimensions");
      }
      return status;
    },
    (/** @type {Status} */ status) => {
      const { attention, everything } = statusTables(status, dimensions);
      const items = Map.groupBy(status.items, ({ dimension }) => dimension);
      const standing = dimensions.filter(({ name }) => items.has(name));
      return [
        attention,
        h(
          "ul",
          { class: "cards" },
          standing.map((dimension) => card(dimension, items.get(dimension.name) ?? [])),
        ),
        folding("How they connect", diagram(standing, status.items)),
        folding("Every feed and target", everything),
      ];
    },
  );
  return h(
    "div",
    { class: "stack" },
    h(
      "div",
      { class: "heading" },
      h("h1", {}, "Dimensions"),
      session.may("admin") &&
        h(
          "div",
          { class: "row" },
          !dimensions.some(({ name }) => name === DEMO) && demoButton(route, outlet),
          h("a", { class: "button primary", href: href.newDimension }, "Start from a file"),
        ),
    ),
    outlet,
    overview.element,
  );
}

/**
 * @param {Route} route
 * @param {HTMLElement} outlet
 */
function welcome(route, outlet) {
  const choices = h(
    "ul",
    { class: "cards" },
    h(
      "li",
      { class: "card stack" },
      h("h2", {}, "Look around"),
      h(
        "p",
        {},
        "Invented customers and their territories, with a late file, a renamed parent, a merge and a bad load to undo.",
      ),
      demoButton(route, outlet, { class: "primary" }),
    ),
    h(
      "li",
      { class: "card stack" },
      h("h2", {}, "Use your own data"),
      h("p", {}, "Drop an extract or a history table, check the suggested key and types, preview, and load."),
      h("a", { class: "button", href: href.newDimension }, "Start from a file"),
    ),
  );
  return h(
    "div",
    { class: "stack narrow welcome", "data-title": "Welcome" },
    h("h1", {}, "What was true, and when"),
    h(
      "p",
      { class: "lead" },
      "Send your extracts in any order. Hindsight keeps each member’s history, answers for any date, and can take any one load back.",
    ),
    session.may("admin")
      ? choices
      : h("p", { class: "empty" }, "There is no dimension yet. Making one needs an admin key."),
    outlet,
  );
}

/**
 * @param {Dimension} dimension
 * @param {StatusItem[]} items
 */
function card(dimension, items) {
  const { name, description, key, columns, horizon } = dimension;
  const facts = [`Key ${key.join(", ")}`, counted(columns.length, "column"), horizon && `forgotten before ${horizon}`];
  return h(
    "li",
    { class: "card stack linked" },
    h("h2", {}, h("a", { href: href.dimension(dimension) }, name), " ", badge(mostUrgentFirst(items)[0].state)),
    h("p", {}, description ?? columns.map((column) => column.name).join(", ")),
    h("p", { class: "note" }, facts.filter(Boolean).join(" · ")),
  );
}
