// @ts-check
// One member: its versions, and what the loads said to make them so.

import { api, nullIfMissing, pathOf } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { attributesOf, originsIn } from "../lib/history.js";
import { same } from "../lib/json.js";
import { href } from "../lib/routes.js";
import { tick } from "../lib/time.js";
import { downloadButton } from "../widgets/controls.js";
import { observationsTable } from "../widgets/observations.js";
import { paged, table } from "../widgets/table.js";
import { timeline } from "../widgets/timeline.js";
import { alignment, facts, validityColumns, value } from "../widgets/values.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Column, Dimension, Observation, Page, Version } from "../lib/types.js" */

/** @type {import("./dimension.js").View} */
export async function memberView(dimension, route) {
  const key = route.query.getAll("key");
  if (key.length !== dimension.key.length) {
    throw new Error(`The address must give a key for each of ${dimension.key.join(", ")}.`);
  }
  const segment = key.map(encodeURIComponent).join(",");
  const member = `${pathOf(dimension)}/members/${segment}`;
  // A browser resolves "." and ".." in a path, however they are encoded.
  const addressable = !/^\.\.?$/.test(segment);
  const list = addressable
    ? { path: `${member}/versions`, query: {} }
    : { path: `${pathOf(dimension)}/versions`, query: { filter: `${dimension.key[0]}.eq.${segment}` } };

  /** @type {Page<Observation> | null} */
  const said = addressable ? await api.get(`${member}/observations`, { limit: 10_000 }).catch(nullIfMissing) : null;
  const origin = originLinks(dimension, said);
  const history = await paged({
    fetch: async (cursor) =>
      (await api.get(list.path, { ...list.query, cursor }).catch(nullIfMissing)) ?? { items: [], next: null },
    draw: (versions) => pictureAndTable(dimension, versions, origin),
    noun: "version",
    empty: "This member has no version.",
  });

  const outlet = h("div");
  const title = key.flatMap((text, index) => [
    h("span", { class: "muted" }, `${dimension.key[index]} `),
    value(text),
    " ",
  ]);
  return h(
    "div",
    { class: "stack member", "data-title": key.join(", ") },
    h(
      "div",
      { class: "heading" },
      h("h2", {}, title),
      downloadButton(outlet, () => ({ ...list, name: `${dimension.name}-versions` })),
    ),
    outlet,
    history,
    said && [h("h3", {}, "What the loads said"), observationsTable(dimension, said)],
    !addressable && h("p", { class: "note" }, "A browser cannot ask for this key’s loads. Use curl --path-as-is."),
  );
}

/**
 * @param {Dimension} dimension
 * @param {Page<Observation> | null} said
 * @returns {(version: Version) => Child}
 */
function originLinks(dimension, said) {
  const originOf = originsIn(said?.items ?? [], dimension);
  const cutOff = said?.next && tick(said.items[said.items.length - 1].effectiveAt, dimension);
  return (version) => {
    const id = cutOff && tick(version.validFrom, dimension) >= cutOff ? null : originOf(version)?.loadId;
    return id ? h("a", { href: href.load(dimension, id) }, `load ${id}`) : null;
  };
}

/**
 * @param {Dimension} dimension
 * @param {Version[]} versions
 * @param {(version: Version) => Child} origin
 */
function pictureAndTable(dimension, versions, origin) {
  const attributes = attributesOf(dimension);
  /** @type {(name: string, index: number) => boolean} */
  const changed = (name, index) =>
    index > 0 && !same(versions[index - 1].attributes[name], versions[index].attributes[name]);
  const changing = attributes.filter(({ name }) => versions.some((_, index) => changed(name, index)));
  const steady = attributes.filter((column) => !changing.includes(column));

  return [
    steady.length > 0 && facts(steady.map((column) => [column.name, steadyValue(versions[0], column)])),
    timeline(dimension, versions, changing, origin),
    table("Versions", versions, [
      { title: "Version", cell: (version) => version.version },
      ...validityColumns(dimension),
      ...changing.map((column) => ({
        title: column.name,
        class: alignment(column),
        cell: (/** @type {Version} */ version, /** @type {number} */ index) =>
          h(changed(column.name, index) ? "ins" : "span", {}, value(version.attributes[column.name], column)),
      })),
      { title: "Surrogate key", class: "number muted", cell: (version) => value(version.surrogateKey) },
      { title: "Opened by", cell: origin },
    ]),
  ];
}

/**
 * A column of Type 3 is the same in every version, and only `previous` tells that it changed.
 * @param {Version} version
 * @param {Column} column
 */
function steadyValue({ attributes, previous }, column) {
  const before = Object.hasOwn(previous, column.name) ? previous[column.name] : null;
  return [
    value(attributes[column.name], column),
    before !== null && h("small", {}, " before: ", value(before, column)),
  ];
}
