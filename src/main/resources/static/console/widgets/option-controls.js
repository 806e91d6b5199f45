// @ts-check
// The controls for a load's options, and the buttons by which a refusal offers those that would help.

import { Refusal } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { advisedIn } from "../lib/options.js";
import { field, select } from "./controls.js";

/** @import { Option } from "../lib/options.js" */

const MOST_PLACEHOLDERS = 3;

/** @param {Option[]} options */
export function optionControls(options) {
  const controls = options.map((option) => ({
    option,
    control: option.choices
      ? select([["", option.usual], ...option.choices], "")
      : h("input", { placeholder: option.usual, autocomplete: "off" }),
  }));
  const inUse = h("small");
  const fields = h(
    "div",
    { class: "fields", oninput: showInUse },
    controls.map(({ option, control }) => field(option.label, control)),
  );

  const chosen = () => controls.filter(({ control }) => control.value);

  function showInUse() {
    inUse.textContent = chosen()
      .map(({ option, control }) => {
        const choice = option.choices?.find(([value]) => value === control.value);
        return `${option.label}: ${choice?.[1] ?? control.value}`;
      })
      .join(" · ");
  }

  return {
    fields,

    /** The fields behind a summary that tells which are in use, so that none applies unseen. */
    folded: () => h("details", {}, h("summary", {}, "More options ", inUse), fields),

    /** @returns {Record<string, string>} */
    values: () => Object.fromEntries(chosen().map(({ option, control }) => [option.name, control.value])),

    /**
     * Sets these options, and clears the others.
     * @param {Record<string, unknown>} values
     */
    set(values) {
      controls.forEach(({ option, control }) => (control.value = String(values[option.name] ?? "")));
      showInUse();
    },

    /**
     * @param {unknown} failure
     * @param {() => void} retry
     * @param {string} [fileName]
     */
    waysOut(failure, retry, fileName = "") {
      if (!(failure instanceof Refusal)) {
        return [];
      }
      const said = [failure.code, failure.message, ...failure.errors.map(({ message }) => message)].join(" ");
      // An import's own parameters are set together, by the button that offers the import.
      const advised = advisedIn(said.replace(/mode=import&\S*/g, ""));
      return controls
        .filter(({ option }) => option.files?.test(fileName) ?? true)
        .filter(({ option }) => !option.forRows || failure.errors.length > 0)
        .flatMap(({ option, control }) => {
          const choose = (/** @type {string} */ value) => {
            control.value = value;
            showInUse();
            retry();
          };
          const offers = (option.choices ?? typedOffers(option, failure, advised)).filter(
            ([value]) => value !== control.value,
          );
          const named = advised.has(option.name) || option.alsoFor?.test(said);
          const helps = option.choices ? named && offers.length > 0 : named || offers.length > 0;
          return helps ? [wayOut(option.label, offers, choose)] : [];
        });
    },
  };
}

/**
 * For an option that is typed: the value that the refusal advises, or its cells that look like placeholders.
 * @param {Option} option
 * @param {Refusal} refusal
 * @param {Map<string, string>} advised
 * @returns {[string, string][]}
 */
function typedOffers({ name }, refusal, advised) {
  if (name !== "nullValue") {
    const value = advised.get(name);
    return value ? [[value, value]] : [];
  }
  const words = refusal.errors.flatMap(({ column, value }) =>
    column && value && /^\D{1,20}$/.test(value) ? [value] : [],
  );
  return refusal.code === "invalid-value"
    ? [...new Set(words)].slice(0, MOST_PLACEHOLDERS).map((word) => [word, `Read ${word} as null`])
    : [];
}

/**
 * @param {string} label
 * @param {[value: string, label: string][]} offers with none, the value is typed
 * @param {(value: string) => void} choose
 */
export function wayOut(label, offers, choose) {
  const typed = h("input", { "aria-label": label, required: true, autocomplete: "off" });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    choose(typed.value);
  };
  return h(
    "form",
    { class: "row way-out", "aria-label": label, onsubmit },
    h("strong", {}, `${label}:`),
    offers.length
      ? offers.map(([value, text]) => h("button", { type: "button", onclick: () => choose(value) }, text))
      : [typed, h("button", {}, "Try again")],
  );
}
