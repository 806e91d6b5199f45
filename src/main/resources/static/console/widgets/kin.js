// @ts-check
// The other members that one member has to do with: those that it is merged with, and its parents.

import { api, pathOf, pinned } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { localExact } from "../lib/time.js";
import { paged, table } from "./table.js";
import { loadLink, memberLink } from "./values.js";

/** @import { Dimension, Merge, Version } from "../lib/types.js" */
/** @import { TableColumn } from "./table.js" */

/**
 * @param {Dimension} dimension
 * @param {string[]} key
 */
export async function mergesOf(dimension, key) {
  const fetch = (/** @type {string | null} */ cursor) =>
    api.get(`${pathOf(dimension)}/merges`, { ...pinned(dimension), member: key, cursor });
  const first = await fetch(null);
  /** @type {(part: "key" | "into" | "survivor") => (merge: Merge) => HTMLElement} */
  const link = (part) => (merge) =>
    memberLink(
      dimension,
      dimension.key.map((name) => merge[part][name]),
    );
  return (
    first.items.length > 0 && [
      h("h3", {}, "Merged with"),
      await paged({
        fetch: async (cursor) => (cursor ? fetch(cursor) : first),
        draw: (/** @type {Merge[]} */ merges) =>
          table("Merges", merges, [
            { title: "Member", cell: link("key") },
            { title: "Merged into", cell: link("into") },
            { title: "Counts as", cell: link("survivor") },
            { title: "As of", class: "time", cell: ({ at }) => localExact(at, dimension) },
            { title: "By", cell: ({ loadId }) => loadLink(dimension, loadId) },
          ]),
        noun: "merge",
        empty: "",
      }),
    ]
  );
}

/**
 * For each reference, a link to the parent that a version names.
 * @param {Dimension} dimension
 * @returns {TableColumn<Version>[]}
 */
export const parentColumns = ({ references = [], known }) =>
  references.map(({ name, dimension, columns }) => ({
    title: `Parent ${name}`,
    cell({ key, attributes }) {
      const values = columns.map((column) => ({ ...attributes, ...key })[column]);
      return values.every((part) => part !== null && part !== "") && memberLink({ name: dimension, known }, values);
    },
  }));
