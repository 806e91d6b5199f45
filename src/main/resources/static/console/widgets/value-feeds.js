// @ts-check
// Which feed won each value of a version, and why.

import { api, pathOf } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { attributesOf } from "../lib/history.js";
import { spell } from "../lib/json.js";
import { field, region, select } from "./controls.js";
import { stackingTable } from "./table.js";
import { value } from "./values.js";

/** @import { Column, Dimension, Version } from "../lib/types.js" */

/**
 * The service tells this for the latest revision only.
 * @param {Dimension} dimension
 * @param {Version[]} versions
 */
export async function valueFeeds(dimension, versions) {
  const chosen = select(
    versions.map(({ version }, index) => [String(index), `v${version}`]),
    String(versions.length - 1),
    { onchange: () => winners.refresh() },
  );
  const winners = region(async () => {
    const { surrogateKey, attributes } = versions[Number(chosen.value)];
    /** @type {{ feeds: Record<string, string> }} */
    const { feeds } = await api.get(`${pathOf(dimension)}/versions/${spell(surrogateKey)}/feeds`);
    if ((await api.get(pathOf(dimension))).revision !== dimension.revision) {
      return h("p", { class: "note" }, "The dimension has changed. Show the latest to see the feeds.");
    }
    const winnerOf = (/** @type {Column} */ { name }) => (Object.hasOwn(feeds, name) ? feeds[name] : null);
    return stackingTable("Feeds of the values", attributesOf(dimension), [
      { title: "Column", cell: ({ name }) => h("strong", {}, name) },
      { title: "Value", cell: (column) => value(attributes[column.name], column, dimension) },
      { title: "Feed", cell: winnerOf },
      { title: "Why", class: "prose muted", cell: (column) => reason(dimension, column, winnerOf(column)) },
    ]);
  });
  await winners.refresh();
  return [
    h("div", { class: "heading" }, h("h3", {}, "Which feed gave each value"), field("In version", chosen)),
    winners.element,
  ];
}

/**
 * @param {Dimension} dimension
 * @param {Column} column
 * @param {string | null} winner
 */
function reason(dimension, { feeds, from }, winner) {
  if (winner === null) {
    return from ? `It follows ${from}.` : "No feed has a value.";
  }
  const order = feeds?.length ? feeds : dimension.feeds.map(({ name }) => name);
  const before = [...(from ? ["the parent"] : []), ...order.slice(0, order.indexOf(winner))];
  if (before.length) {
    return `There is no value from ${before.join(" or ")}, which would come first.`;
  }
  return order.length > 1 ? `It comes before ${order.slice(1).join(" and ")}.` : "No other feed may say this column.";
}
