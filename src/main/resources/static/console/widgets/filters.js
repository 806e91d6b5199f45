// @ts-check
// Builds and shows the API's `column.operator.value` filters.

import { fill, h } from "../lib/dom.js";
import { select } from "./controls.js";

/** @import { Dimension } from "../lib/types.js" */

/** @type {[operator: string, label: string][]} */
const OPERATORS = [
  ["like", "contains, in this letter case"],
  ["eq", "="],
  ["neq", "≠"],
  ["lt", "<"],
  ["lte", "≤"],
  ["gt", ">"],
  ["gte", "≥"],
  ["is.null", "is null"],
  ["is.notnull", "is not null"],
];

/**
 * @param {Dimension} dimension
 * @param {string[]} filters
 * @param {(filters: string[]) => void} onChange
 */
export function filterControls({ columns }, filters, onChange) {
  const column = select(
    columns.map(({ name }) => [name, name]),
    "",
    { "aria-label": "Column", onchange: offerOperators },
  );
  const operator = select([], "", { "aria-label": "Comparison", onchange: offerValue });
  const text = h("input", { "aria-label": "Value", placeholder: "Value", autocomplete: "off" });
  const chips = h("ul", { class: "chips", "aria-label": "Filters" });

  function offerOperators() {
    const isText = columns[column.selectedIndex].type === "text";
    const fitting = OPERATORS.filter(([name]) => isText || name !== "like");
    fill(
      operator,
      fitting.map(([value, label]) => h("option", { value }, label)),
    );
    offerValue();
  }

  function offerValue() {
    text.disabled = operator.value.startsWith("is.");
  }

  /** @param {string[]} wanted */
  function change(wanted) {
    filters = [...new Set(wanted)];
    showChips();
    onChange(filters);
  }

  /** @param {Event} event */
  function add(event) {
    event.preventDefault();
    const operand = text.disabled ? [] : [operator.value === "like" ? `*${text.value}*` : text.value];
    text.value = "";
    change([...filters, [column.value, operator.value, ...operand].join(".")]);
  }

  function showChips() {
    const chip = (/** @type {string} */ filter) => {
      const remove = () => {
        change(filters.filter((other) => other !== filter));
        column.focus();
      };
      return h(
        "button",
        { type: "button", "aria-label": `Remove ${describe(filter)}`, onclick: remove },
        describe(filter),
      );
    };
    fill(
      chips,
      filters.map((filter) => h("li", {}, chip(filter))),
    );
  }

  offerOperators();
  showChips();
  return {
    form: h("form", { class: "row filter", onsubmit: add }, column, operator, text, h("button", {}, "Filter")),
    chips,
  };
}

/** @param {string} filter */
function describe(filter) {
  const [column, operator, ...rest] = filter.split(".");
  const operand = rest.join(".");
  const label = (/** @type {string} */ wanted) => OPERATORS.find(([name]) => name === wanted)?.[1] ?? wanted;
  if (operator === "like") {
    return /^\*.*\*$/s.test(operand)
      ? `${column} contains ${operand.slice(1, -1)}, in this letter case`
      : `${column} like ${operand}`;
  }
  return operator === "is"
    ? `${column} ${label(`is.${operand}`)}`
    : `${column} ${label(operator)} ${operand || "empty"}`;
}
