// @ts-check
// Review of a suggested definition: its name, key, types and SCD types.

import { fill, h } from "../lib/dom.js";
import { inPageWords, READING } from "../lib/options.js";
import { SCD_TYPES } from "../lib/words.js";
import { field, select } from "../widgets/controls.js";
import { table } from "../widgets/table.js";
import { dimensionNameFor } from "./file-name.js";

/** @import { Column, Definition, Suggestion } from "../lib/types.js" */
/** @import { Batch } from "./send.js" */

const TYPES = ["text", "integer", "decimal", "boolean", "date", "timestamp", "json"];
const LEFT_OUT = "leave it out";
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
    { oninput: () => (grainByHand = true) },
  );
  const zones = ["UTC", ...Intl.supportedValuesOf("timeZone").filter((zone) => zone !== "UTC")];
  const timeZone = select(
    zones.map((zone) => [zone, zone]),
    "UTC",
  );
  const effectiveColumn = select([], "");
  const columns = h("div", { class: "column-editor" });
  const findings = h("ul", { class: "guide remarks" });

  /** @type {ReturnType<typeof columnControls>[]} */
  let rows = [];
  /** @type {Partial<Definition>} */
  let inputRules = {};
  let grainByHand = false;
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
      findings,
    ),

    name: () => name.value,

    /**
     * Keeps what has been chosen by hand for columns that are still there.
     * @param {Suggestion} suggestion
     * @param {Batch} batch
     */
    propose(suggestion, { file, reading }) {
      if (name.value === proposedName) {
        name.value = proposedName = dimensionNameFor(file.name);
      }
      if (!grainByHand) {
        // By the day, a history table's versions of one day would merge.
        grain.value = suggestion.import ? "microsecond" : "day";
      }
      const { ignoredColumns, deletedColumn, deletedValues } = suggestion;
      // An option that was chosen for this file, such as its sheet, must not bind the next one.
      const found = Object.entries(suggestion.loadDefaults ?? {}).filter(([option]) => !(option in reading));
      inputRules = { ignoredColumns, deletedColumn, deletedValues, loadDefaults: Object.fromEntries(found) };
      fill(
        findings,
        remarksOn(suggestion, found).map((remark) => h("li", {}, remark)),
      );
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
    definition() {
      const kept = rows.filter((row) => row.type.value !== LEFT_OUT);
      const leftOut = rows.filter((row) => !kept.includes(row)).map(({ column }) => column.aliases?.[0] ?? column.name);
      return {
        key: kept.filter((row) => row.inKey.checked).map((row) => row.column.name),
        columns: kept.map(({ column, inKey, type, scdType }) => ({
          ...column,
          type: type.value,
          nullable: inKey.checked ? column.nullable : undefined,
          letterCase: type.value === "text" ? column.letterCase : undefined,
          scdType: inKey.checked || scdType.value === USUAL_SCD_TYPE ? undefined : Number(scdType.value),
        })),
        ...inputRules,
        ignoredColumns: [...(inputRules.ignoredColumns ?? []), ...leftOut],
        grain: grain.value,
        timeZone: timeZone.value,
        effectiveColumn: effectiveColumn.value || undefined,
      };
    },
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
    row.inKey.disabled = row.type.value === LEFT_OUT;
    row.inKey.checked &&= !row.inKey.disabled;
    row.scdType.disabled = row.inKey.checked || row.inKey.disabled;
  };
  const row = {
    column,
    edited: false,
    inKey: h("input", { type: "checkbox", checked, "aria-label": `${column.name} is in the key`, onchange }),
    type: select(
      [...TYPES, LEFT_OUT].map((type) => [type, type]),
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
 * What the suggestion holds beyond the table of columns.
 * @param {Suggestion} suggestion
 * @param {[string, unknown][]} readOptions
 */
function remarksOn({ columns, ignoredColumns, deletedColumn, import: history, doubts = [] }, readOptions) {
  return [
    ...doubts,
    history && inPageWords(history.advice),
    ignoredColumns?.length && `Left out: ${ignoredColumns.join(", ")}.`,
    deletedColumn && `The field ${deletedColumn} marks a row as a delete.`,
    ...columns.map(({ name, letterCase }) => letterCase && `${name} is kept in ${letterCase} case.`),
    ...columns.map(({ name, nullable }) => nullable && `${name} may be empty, though it is in the key.`),
    ...readOptions.map(
      ([name, setting]) =>
        `${READING.find((option) => option.name === name)?.label ?? name}, in this file and later ones: ${setting}.`,
    ),
  ].filter((remark) => typeof remark === "string");
}
