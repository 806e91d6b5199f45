// @ts-check
// Parts of a page that follow the service by themselves.

import { pause } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { same } from "../lib/json.js";
import { problem } from "./problem.js";

/** @import { Child } from "../lib/dom.js" */

const POLL_MILLIS = 2000;
const FOCUSABLE = "a, button, [tabindex]";

/**
 * Repeats some work until the page is left, and rests while the tab is hidden.
 * @param {AbortSignal} signal
 * @param {() => Promise<unknown>} work
 */
export async function poll(signal, work) {
  for (await pause(POLL_MILLIS); !signal.aborted; await pause(POLL_MILLIS)) {
    if (!document.hidden) {
      await work();
    }
  }
}

/**
 * Is drawn anew whenever its state has changed. While that cannot be read, it says so above the last one.
 * @template T
 * @param {AbortSignal} signal
 * @param {() => Promise<T>} read
 * @param {(state: T) => Child} draw
 */
export async function live(signal, read, draw) {
  let shown = await read();
  let asked = 0;
  const trouble = h("div");
  const body = h("div", { class: "stack" }, draw(shown));

  async function refresh() {
    const question = ++asked;
    try {
      const state = await read();
      fill(trouble, []);
      if (question === asked && !same(state, shown)) {
        shown = state;
        redraw(body, draw(state));
      }
    } catch (failure) {
      if (!trouble.hasChildNodes()) {
        fill(trouble, [problem(failure)]);
      }
    }
  }

  poll(signal, refresh);
  return { element: h("div", { class: "stack" }, trouble, body), refresh };
}

/**
 * Keeps the focus and the tables' scrolling where they were, for someone who is moving through the list.
 * @param {HTMLElement} element
 * @param {Child} content
 */
function redraw(element, content) {
  const nameOf = (/** @type {Element} */ control) => control.ariaLabel ?? control.textContent;
  const focused = document.activeElement;
  const wanted = focused && element.contains(focused) ? nameOf(focused) : null;
  const scrolled = [...element.querySelectorAll(".table")].map((table) => table.scrollLeft);
  fill(element, [content]);
  element.querySelectorAll(".table").forEach((table, index) => (table.scrollLeft = scrolled[index] ?? 0));
  const again = [...element.querySelectorAll(FOCUSABLE)].find((control) => nameOf(control) === wanted);
  /** @type {HTMLElement | undefined} */ (again)?.focus({ preventScroll: true });
}
