// @ts-check
// How a dimension's values, keys and times look, wherever they are shown.

import { h } from "../lib/dom.js";
import { keyColumnsOf } from "../lib/history.js";
import { spell } from "../lib/json.js";
import { href } from "../lib/routes.js";
import { localExact } from "../lib/time.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Column, Definition, Dimension, Values, Version } from "../lib/types.js" */
/** @import { TableColumn } from "./table.js" */

/** About as many characters as fit in a cell before it is cut. */
const SHORT = 20;

/**
 * @param {unknown} content
 * @param {Column} [column]
 * @param {Definition} [dimension] on whose clock to show a timestamp
 */
export function value(content, column, dimension) {
  if (content === null) {
    return h("span", { class: "absent" }, "null");
  }
  if (column?.type === "timestamp" && dimension) {
    return h("bdi", { class: "value timestamp", title: spell(content) }, localExact(spell(content), dimension));
  }
  const text = column?.type === "json" ? JSON.stringify(content) : spell(content);
  return text === ""
    ? h("span", { class: "absent" }, "empty")
    : h("bdi", { class: `value ${column?.type ?? "text"}`, title: text.length > SHORT && text }, text);
}

/** @param {Column} column */
export const alignment = ({ type }) => (type === "integer" || type === "decimal" ? "number" : undefined);

/**
 * @param {string} text
 * @param {string} [kind]
 */
export const badge = (text, kind = text) => h("span", { class: `badge ${kind}` }, text);

/**
 * @param {Dimension} dimension
 * @param {number | null} id
 */
export const loadLink = (dimension, id) => (id ? h("a", { href: href.load(dimension, id) }, `load ${id}`) : null);

/**
 * @param {Definition | Dimension} dimension
 * @returns {TableColumn<{ key: Values }>[]} with links to the members, if the dimension is declared
 */
export function keyColumns(dimension) {
  return keyColumnsOf(dimension).map((column) => ({
    title: column.name,
    cell({ key }) {
      const shown = value(key[column.name], column, dimension);
      return "name" in dimension ? h("a", { class: "key", href: href.member(dimension, key) }, shown) : shown;
    },
  }));
}

/**
 * A member of this dimension or of another, by the values of its key in their order.
 * @param {Pick<Dimension, "name" | "known">} dimension
 * @param {unknown[]} key
 */
export function memberLink(dimension, key) {
  const parts = key.map((part) => spell(part ?? ""));
  return h("a", { class: "key", href: href.dimension(dimension, "member", { key: parts }) }, value(parts.join(", ")));
}

/**
 * @param {Definition} dimension
 * @returns {TableColumn<Version>[]}
 */
export function validityColumns(dimension) {
  return [
    { title: "Valid from", class: "time", cell: (version) => localExact(version.validFrom, dimension) },
    {
      title: "Valid to",
      class: "time",
      cell: ({ validTo, deletedAt, isInferred }) => [
        validTo === null || validTo.startsWith(dimension.endOfTime ?? "9999") ? "open" : localExact(validTo, dimension),
        deletedAt !== null && badge("deleted"),
        isInferred && badge("inferred"),
      ],
    },
  ];
}

/**
 * Named facts. One with no content is left out.
 * @param {[name: string, content: Child][]} entries
 */
export function facts(entries) {
  const known = entries.filter(([, content]) => content != null && content !== false);
  return h(
    "dl",
    { class: "facts" },
    known.map(([name, content]) => h("div", {}, h("dt", {}, name), h("dd", {}, content))),
  );
}
