// @ts-check

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { action } from "./controls.js";

/** @import { Query } from "../lib/routes.js" */
/** @import { Definition } from "../lib/types.js" */
/** @typedef {() => { path: string, query: Query, name: string }} List */

const FORMATS = [
  ["csv", "CSV"],
  ["xlsx", "Excel"],
  ["parquet", "Parquet"],
];

/**
 * Saves a whole list. A link would not do, since it cannot send the key.
 * @param {string} format
 * @param {HTMLElement} outlet
 * @param {List} list
 * @param {{ label: string, name?: string }} button
 */
export function downloadButton(format, outlet, list, { label, name: spokenName }) {
  async function save() {
    const { path, query, name } = list();
    const address = URL.createObjectURL(await api.file(path, query, format));
    h("a", { href: address, download: `${name}.${format}` }).click();
    setTimeout(() => URL.revokeObjectURL(address), 60_000);
  }
  return action(label, outlet, save, { "aria-label": spokenName });
}

/**
 * A button for each format.
 * @param {Definition} dimension
 * @param {HTMLElement} outlet
 * @param {List} list
 */
export function downloads(dimension, outlet, list) {
  return h(
    "div",
    { class: "row downloads" },
    h("span", { class: "note" }, "Download"),
    FORMATS.map(([format, label]) =>
      downloadButton(format, outlet, format === "csv" ? inLocalTime(list) : list, { label, name: `Download ${label}` }),
    ),
    dimension.timeZone !== "UTC" && h("small", {}, "Parquet keeps times in UTC."),
  );
}

/** @type {(list: List) => List} */
const inLocalTime = (list) => () => {
  const { query, ...rest } = list();
  return { ...rest, query: { ...query, localTimes: true } };
};
