// @ts-check

import { api, pathOf } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { same, spell } from "../lib/json.js";
import { go, href } from "../lib/routes.js";
import { session } from "../lib/session.js";
import { SCD_TYPES } from "../lib/words.js";
import { confirmedAction } from "../widgets/controls.js";
import { table } from "../widgets/table.js";
import { badge, facts } from "../widgets/values.js";

/** @import { Dimension, Feed, Reference } from "../lib/types.js" */

/** @type {import("./dimension.js").View} */
export async function definitionView(dimension) {
  const { name, revision, horizon, key, columns, feeds, references = [], description, ...settings } = dimension;
  const stated = Object.entries(settings).filter(([, setting]) => !["null", "[]", "{}"].includes(spell(setting)));
  return h(
    "div",
    { class: "stack" },
    h(
      "div",
      { class: "heading" },
      description && h("p", {}, description),
      session.may("admin") &&
        h("a", { class: "button", href: href.dimension(dimension, "definition/edit") }, "Edit the definition"),
    ),
    table("Columns", columns, [
      { title: "Column", cell: (column) => h("strong", {}, column.name) },
      { title: "Type", cell: (column) => column.type },
      {
        title: "On a change",
        cell: (column) => (key.includes(column.name) ? badge("key") : SCD_TYPES[column.scdType ?? dimension.scdType]),
      },
      {
        title: "Notes",
        class: "prose muted",
        cell: (column) =>
          [
            column.description,
            column.from && `Follows ${column.from}`,
            column.feeds?.length && `From ${column.feeds.join(", then ")}`,
            column.aliases?.length && `Also read as ${column.aliases.join(", ")}`,
            column.letterCase && `In ${column.letterCase} case`,
            column.nullable && "May be null",
          ]
            .filter(Boolean)
            .join(" · "),
      },
    ]),
    !same(feeds, [{ name: "main", enriches: false }]) && [h("h3", {}, "Feeds"), feedsTable(feeds)],
    references.length > 0 && [h("h3", {}, "References"), referencesTable(references)],
    h("h3", {}, "Settings"),
    facts(stated.map(([setting, content]) => [setting, spell(content)])),
    session.may("admin") && dropForm(dimension),
  );
}

/** @param {Reference[]} references */
function referencesTable(references) {
  return table("References", references, [
    { title: "Reference", cell: ({ name }) => h("strong", {}, name) },
    { title: "To", cell: ({ dimension }) => h("a", { href: href.dimension({ name: dimension }) }, dimension) },
    { title: "By", cell: ({ columns }) => columns.join(", ") },
  ]);
}

/** @param {Feed[]} feeds */
function feedsTable(feeds) {
  return table("Feeds", feeds, [
    { title: "Feed", cell: ({ name }) => h("strong", {}, name) },
    { title: "Brings", cell: ({ enriches }) => (enriches ? "Values for others’ members" : "Members and their values") },
    { title: "Until", class: "time", cell: ({ until }) => until },
    {
      title: "Its own settings",
      class: "prose muted",
      cell: ({ name, enriches, until, ...own }) =>
        Object.entries(own)
          .map(([setting, content]) => `${setting} ${spell(content)}`)
          .join(" · "),
    },
  ]);
}

/** @param {Dimension} dimension */
function dropForm(dimension) {
  async function drop() {
    /** @type {{ remainingTables: { connection: string, table: string }[] } | null} */
    const answer = await api.delete(pathOf(dimension), { confirm: dimension.name });
    const staying = answer?.remainingTables.map((each) => `${each.table} in ${each.connection}`).join(", ");
    const warning = staying ? ` Its targets’ tables stay, and get no further erasures: ${staying}.` : "";
    go(href.home, `${dimension.name} is dropped.${warning}`);
  }

  return h(
    "details",
    { class: "card" },
    h("summary", {}, "Drop this dimension"),
    h(
      "div",
      { class: "stack" },
      h("p", {}, "Its history, its loads and its SQL relations are destroyed for good."),
      confirmedAction({ prompt: "Type its name to confirm", word: dimension.name, label: "Drop for good" }, drop),
    ),
  );
}
