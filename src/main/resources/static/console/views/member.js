// @ts-check
// One member: its versions, and what the loads said to make them so.

import { api, nullIfMissing, pathOf, pinned } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { attributesOf, keyColumnsOf } from "../lib/history.js";
import { same } from "../lib/json.js";
import { session } from "../lib/session.js";
import { localExact, tick } from "../lib/time.js";
import { grouped } from "../lib/words.js";
import { downloads } from "../widgets/download.js";
import { eraseForm } from "../widgets/erase-form.js";
import { mergesOf, parentColumns } from "../widgets/kin.js";
import { observationsTable } from "../widgets/observations.js";
import { paged, table } from "../widgets/table.js";
import { timeline } from "../widgets/timeline.js";
import { valueFeeds } from "../widgets/value-feeds.js";
import { alignment, facts, loadLink, validityColumns, value } from "../widgets/values.js";

/** @import { Column, Dimension, Observation, Origin, Page, Version } from "../lib/types.js" */

const VERSIONS_AT_ONCE = 200;
const MOST_CHANGES = 500;

/** @type {import("./dimension.js").View} */
export async function memberView(dimension, route) {
  const key = route.query.getAll("key");
  if (key.length !== dimension.key.length) {
    throw new Error(`The address must give a key for each of ${dimension.key.join(", ")}.`);
  }
  const segment = key.map(encodeURIComponent).join(",");
  const member = `${pathOf(dimension)}/members/${segment}`;
  const known = pinned(dimension);
  // A browser resolves "." and ".." in a path, however they are encoded.
  const addressable = !/^\.\.?$/.test(segment);
  const list = addressable
    ? { path: `${member}/versions`, query: known }
    : { path: `${pathOf(dimension)}/versions`, query: { ...known, filter: `${dimension.key[0]}.eq.${segment}` } };

  /** @type {[Version[] | null, Origin[] | null, Page<Observation> | null]} */
  const [versions, origins, said] = await Promise.all([
    // All of them, since a column that is steady in the first hundred may change in the next.
    api.all(list.path, list.query).catch(nullIfMissing),
    addressable ? api.all(`${member}/origins`, known).catch(nullIfMissing) : null,
    addressable ? api.get(`${member}/observations`, { ...known, limit: 10_000 }).catch(nullIfMissing) : null,
  ]);

  const outlet = h("div");
  const title = keyColumnsOf(dimension).flatMap((column, index) => [
    h("span", { class: "muted" }, `${column.name} `),
    value(key[index] || null, column, dimension),
    " ",
  ]);
  return h(
    "div",
    { class: "stack member", "data-title": key.join(", ") },
    h(
      "div",
      { class: "heading" },
      h("h2", {}, title),
      downloads(dimension, outlet, () => ({ ...list, name: `${dimension.name}-versions` })),
    ),
    outlet,
    await history(dimension, versions ?? [], origins ?? []),
    dimension.known && versions?.length && !origins && addressable
      ? h("p", { class: "note" }, "The definition has changed since, so the load behind each version is not known.")
      : null,
    await mergesOf(dimension, key),
    versions?.length && dimension.feeds.length > 1 && !dimension.known ? await valueFeeds(dimension, versions) : null,
    said && [h("h3", {}, "What the loads said"), observationsTable(dimension, said)],
    said && session.may("admin") && !dimension.known && eraseForm(dimension, { path: member, key: key.join(",") }),
    !addressable && h("p", { class: "note" }, "A browser cannot ask for this key’s loads. Use curl --path-as-is."),
  );
}

/**
 * @param {Dimension} dimension
 * @param {Version[]} versions
 * @param {Origin[]} origins
 */
function history(dimension, versions, origins) {
  const attributes = attributesOf(dimension);
  /** @type {(name: string, index: number) => boolean} */
  const changed = (name, index) =>
    index > 0 && !same(versions[index - 1].attributes[name], versions[index].attributes[name]);
  const columns = attributes.filter(({ name }) => versions.some((_, index) => changed(name, index)));
  const steady = attributes.filter((column) => !columns.includes(column));
  const openedBy = causes(dimension, origins, "opens");
  const deletedBy = causes(dimension, origins, "deletes");

  /** @param {Version[]} shown */
  function draw(shown) {
    const end = versions.at(shown.length)?.validFrom;
    const changes = origins.filter(
      ({ from, reference }) =>
        (reference || dimension.feeds.length > 1) && (!end || tick(from, dimension) < tick(end, dimension)),
    );
    const cut = changes.at(MOST_CHANGES);
    return [
      steady.length > 0 && facts(steady.map((column) => [column.name, steadyValue(dimension, shown[0], column)])),
      timeline(dimension, {
        versions: shown,
        columns,
        changes: changes.slice(0, MOST_CHANGES),
        openedBy,
        deletedBy,
      }),
      cut &&
        h(
          "p",
          { class: "note" },
          `The lanes of feeds and parents show ${grouped(MOST_CHANGES)} changes, up to ${localExact(cut.from, dimension)}.`,
        ),
      table("Versions", shown, [
        { title: "Version", cell: (version) => version.version },
        ...validityColumns(dimension),
        ...columns.map((column) => ({
          title: column.name,
          class: alignment(column),
          cell: (/** @type {Version} */ version, /** @type {number} */ index) =>
            h(
              changed(column.name, index) ? "ins" : "span",
              {},
              value(version.attributes[column.name], column, dimension),
            ),
        })),
        ...parentColumns(dimension),
        { title: "Surrogate key", class: "number muted", cell: (version) => value(version.surrogateKey) },
        ...(origins.length ? [{ title: "Opened by", cell: openedBy }] : []),
        ...(origins.some(({ deletes }) => deletes) ? [{ title: "Deleted by", cell: deletedBy }] : []),
      ]),
    ];
  }

  return paged({
    async fetch(cursor) {
      const end = Number(cursor) + VERSIONS_AT_ONCE;
      return { items: versions.slice(Number(cursor), end), next: end < versions.length ? String(end) : null };
    },
    draw,
    noun: "version",
    empty: "This member has no version.",
  });
}

/**
 * @param {Dimension} dimension
 * @param {Origin[]} origins
 * @param {"opens" | "deletes"} effect
 */
function causes(dimension, origins, effect) {
  const byVersion = new Map(origins.map((origin) => [origin[effect], origin]));
  return (/** @type {Version} */ { version }) => {
    const origin = byVersion.get(version);
    return (
      origin &&
      h(
        "span",
        { class: "cause" },
        origin.change.endsWith("-ended") && "end of ",
        loadLink({ ...dimension, name: origin.dimension }, origin.loadId) ??
          (origin.feed ? `feed ${origin.feed}` : "an inferred member"),
        origin.reference && ` of ${origin.dimension}`,
      )
    );
  };
}

/**
 * A column of Type 3 is the same in every version, and only `previous` tells that it changed.
 * @param {Dimension} dimension
 * @param {Version} version
 * @param {Column} column
 */
function steadyValue(dimension, { attributes, previous }, column) {
  const before = Object.hasOwn(previous, column.name) ? previous[column.name] : null;
  return [
    value(attributes[column.name], column, dimension),
    before !== null && h("small", {}, " before: ", value(before, column, dimension)),
  ];
}
