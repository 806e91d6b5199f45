// @ts-check
// Review of a suggested definition: its name, key, types and SCD types.

import { fill, h } from "../lib/dom.js";
import { SCD_TYPES } from "../lib/words.js";
import { field, select } from "../widgets/controls.js";
import { table } from "../widgets/table.js";

/** @import { Column, Definition, Suggestion } from "../lib/types.js" */

const TYPES = ["text", "integer", "decimal", "boolean", "date", "timestamp", "json"];
const COLUMN_SCD_TYPES = [2, 1, 0, 3, 6];
const USUAL_SCD_TYPE = "2";

export function definitionEditor() {
  const name = h("input", {
    required: true,
    pattern: "[a-z][a-z0-9_]{0,39}",
    title: "Up to 40 small letters, digits and _, starting with a letter",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  const grain = select(
    [
      ["day", "Day"],
      ["second", "Second"],
      ["microsecond", "Microsecond"],
    ],
    "day",
  );
  const zones = ["UTC", ...Intl.supportedValuesOf("timeZone").filter((zone) => zone !== "UTC")];
  const timeZone = select(
    zones.map((zone) => [zone, zone]),
    "UTC",
  );
  const effectiveColumn = select([], "");
  const columns = h("div", { class: "column-editor" });

  /** @type {ReturnType<typeof columnControls>[]} */
  let rows = [];
  /** @type {string[] | undefined} */
  let ignoredColumns;
  let proposedName = "";

  return {
    element: h(
      "section",
      { class: "stack" },
      h(
        "div",
        { class: "card fields" },
        field("Name", name, "Also its name in SQL."),
        field("Keep history by the", grain, "Fixed once loaded."),
        field("Time zone", timeZone, "Where days begin. Fixed once loaded."),
        field("A row’s own time", effectiveColumn, "A column that says when it changed."),
      ),
      columns,
    ),

    name: () => name.value,

    /**
     * Keeps what has been chosen by hand for columns that are still there.
     * @param {Suggestion} suggestion
     * @param {File} file
     */
    propose(suggestion, file) {
      if (name.value === proposedName) {
        name.value = proposedName = nameFor(file);
      }
      ignoredColumns = suggestion.ignoredColumns;
      rows = suggestion.columns.map(
        (column) =>
          rows.find((row) => row.edited && row.column.name === column.name) ?? columnControls(column, suggestion.key),
      );
      const times = suggestion.columns.filter(({ type }) => type === "date" || type === "timestamp");
      const chosen = effectiveColumn.value;
      fill(effectiveColumn, [
        h("option", { value: "" }, "None"),
        times.map((column) => h("option", { selected: column.name === chosen }, column.name)),
      ]);
      fill(columns, [
        table("Columns", rows, [
          { title: "Column", cell: (row) => h("strong", {}, row.column.name) },
          { title: "Key", cell: (row) => row.inKey },
          { title: "Type", cell: (row) => row.type },
          { title: "On a change", cell: (row) => row.scdType },
        ]),
      ]);
    },

    /** @returns {Definition} */
    definition: () => ({
      key: rows.filter((row) => row.inKey.checked).map((row) => row.column.name),
      columns: rows.map(({ column, inKey, type, scdType }) => ({
        ...column,
        type: type.value,
        scdType: inKey.checked || scdType.value === USUAL_SCD_TYPE ? undefined : Number(scdType.value),
      })),
      ignoredColumns,
      grain: grain.value,
      timeZone: timeZone.value,
      effectiveColumn: effectiveColumn.value || undefined,
    }),
  };
}

/**
 * @param {Column} column
 * @param {string[]} key
 */
function columnControls(column, key) {
  const checked = key.includes(column.name);
  const onchange = () => {
    row.edited = true;
    row.scdType.disabled = row.inKey.checked;
  };
  const row = {
    column,
    edited: false,
    inKey: h("input", { type: "checkbox", checked, "aria-label": `${column.name} is in the key`, onchange }),
    type: select(
      TYPES.map((type) => [type, type]),
      column.type,
      { "aria-label": `Type of ${column.name}`, onchange },
    ),
    scdType: select(
      COLUMN_SCD_TYPES.map((type) => [String(type), SCD_TYPES[type]]),
      USUAL_SCD_TYPE,
      {
        class: "scd-type",
        disabled: checked,
        "aria-label": `SCD type of ${column.name}`,
        onchange,
      },
    ),
  };
  return row;
}

/**
 * "Price List 2024-03-01.csv" gives "price_list".
 * @param {File} file
 */
function nameFor(file) {
  const stem = file.name
    .split(".")[0]
    .normalize("NFKD")
    .replace(/\p{M}|\d{4}-?\d\d-?\d\d/gu, "");
  const words = stem.toLowerCase().match(/[a-z][a-z0-9]*/g) ?? [];
  return words.join("_").slice(0, 40);
}
