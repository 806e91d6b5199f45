// @ts-check

import { fill, h } from "../lib/dom.js";
import { problem } from "./problem.js";

/** @import { Attributes, Child } from "../lib/dom.js" */

let fields = 0;

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {Child} [hint]
 */
export function field(label, control, hint) {
  control.id = `field-${++fields}`;
  const help = hint ? h("small", { id: `${control.id}-hint` }, hint) : null;
  if (help) {
    control.setAttribute("aria-describedby", help.id);
  }
  return h("div", { class: "field" }, h("label", { for: control.id }, label), control, help);
}

/**
 * @param {[value: string, label: string][]} options
 * @param {string} chosen
 * @param {Attributes} [attributes]
 */
export function select(options, chosen, attributes = {}) {
  return h(
    "select",
    attributes,
    options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );
}

/**
 * A button that cannot be pressed again while it works. It is never `disabled`, which would cost it the focus.
 * @param {string} label
 * @param {HTMLElement} outlet where a failure is shown
 * @param {() => Promise<unknown>} work
 * @param {Attributes} [attributes]
 */
export function action(label, outlet, work, attributes = {}) {
  const button = h("button", { type: "button", ...attributes }, label);
  button.onclick = async () => {
    if (button.ariaDisabled) {
      return;
    }
    button.ariaDisabled = "true";
    fill(outlet, []);
    await work().catch((failure) => fill(outlet, [problem(failure)]).scrollIntoView({ block: "nearest" }));
    button.ariaDisabled = null;
  };
  return button;
}

/**
 * A step that cannot be undone, behind a word that must be typed. Enter takes it too.
 * @param {{ prompt: string, word: string, label: string }} step
 * @param {() => Promise<unknown>} work
 */
export function confirmedAction({ prompt, word, label }, work) {
  const typed = h("input", { autocomplete: "off", autocapitalize: "off", spellcheck: "false" });
  const outlet = h("div");
  async function confirmed() {
    if (typed.value.trim() !== word.trim()) {
      throw new Error(`Type ${word} to confirm.`);
    }
    await work();
  }
  const onsubmit = (/** @type {Event} */ event) => event.preventDefault();
  const button = action(label, outlet, confirmed, { type: "submit", class: "danger" });
  return h("div", { class: "stack" }, h("form", { class: "row", onsubmit }, field(prompt, typed), button), outlet);
}

export function progressBar() {
  const bar = h("progress", { "aria-label": "Progress" });
  const caption = h("span", { role: "status" });
  return {
    element: h("div", { class: "progress" }, bar, caption),

    /**
     * @param {string} text
     * @param {number} [share] from 0 to 1, where the end is known
     */
    update(text, share) {
      caption.textContent = text;
      if (share === undefined) {
        bar.removeAttribute("value");
      } else {
        bar.value = share;
      }
    },
  };
}

/** @typedef {ReturnType<typeof progressBar>} ProgressBar */

/**
 * A part of a page that shows the answer to the latest question, however the answers overtake each other.
 * @param {() => Promise<Child>} content
 */
export function region(content) {
  const element = h("div", { class: "region" });
  let asked = 0;
  return {
    element,
    async refresh() {
      const question = ++asked;
      element.ariaBusy = "true";
      const answer = await content().catch(problem);
      if (question === asked) {
        fill(element, [answer]).ariaBusy = null;
      }
    },
  };
}
