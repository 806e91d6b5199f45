// @ts-check

import { DEMO, demoButton } from "../demo/controls.js";
import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { href } from "../lib/routes.js";
import { session } from "../lib/session.js";
import { counted } from "../lib/words.js";

/** @import { Route } from "../lib/routes.js" */
/** @import { Dimension } from "../lib/types.js" */

/** @param {Route} route */
export async function homePage(route) {
  /** @type {Dimension[]} */
  const dimensions = await api.all("dimensions");
  const outlet = h("div");
  if (!dimensions.length) {
    return welcome(route, outlet);
  }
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
    h("ul", { class: "cards" }, dimensions.map(card)),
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
        "Invented customers from two systems, with a late file, a night with bad rows and a bad load to undo.",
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

/** @param {Dimension} dimension */
function card(dimension) {
  const { name, description, key, columns, revision } = dimension;
  return h(
    "li",
    { class: "card stack linked" },
    h("h2", {}, h("a", { href: href.dimension(dimension) }, name)),
    h("p", {}, description ?? columns.map((column) => column.name).join(", ")),
    h("p", { class: "note" }, `Key ${key.join(", ")} · ${counted(columns.length, "column")} · revision ${revision}`),
  );
}
