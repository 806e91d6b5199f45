// @ts-check

import { fill, h } from "../lib/dom.js";
import { place } from "../lib/routes.js";
import { counted, grouped } from "../lib/words.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Page } from "../lib/types.js" */

/**
 * @template T
 * @typedef {{ title: string, class?: string, cell: (item: T, index: number) => Child }} TableColumn
 */

/**
 * @template T
 * @param {string} name
 * @param {T[]} items
 * @param {TableColumn<T>[]} columns
 */
export function table(name, items, columns) {
  const headings = columns.map((column) => h("th", { scope: "col", class: column.class }, column.title));
  const rows = items.map((item, index) =>
    h(
      "tr",
      {},
      columns.map((column) => h("td", { class: column.class, "data-title": column.title }, column.cell(item, index))),
    ),
  );
  return h(
    "div",
    { class: "table", role: "group", "aria-label": name, tabindex: 0 },
    h("table", { "aria-label": name }, h("thead", {}, h("tr", {}, headings)), h("tbody", {}, rows)),
  );
}

/**
 * A table of a few rows with much to read. On a phone, each row's cells stand below each other.
 * @type {typeof table}
 */
export function stackingTable(name, items, columns) {
  const element = table(name, items, columns);
  element.classList.add("stacking");
  return element;
}

/**
 * A list that grows by a page at a time, and is as long again after Back.
 * @template T
 * @param {object} list
 * @param {(cursor: string | null) => Promise<Page<T>>} list.fetch
 * @param {(items: T[], more: boolean) => Child} list.draw
 * @param {string} list.noun
 * @param {Child} list.empty
 */
export async function paged({ fetch, draw, noun, empty }) {
  let { items, next } = await fetch(null);

  /** An answer counts only if no other for the same page came first. */
  async function addPage() {
    const cursor = next;
    const page = await fetch(cursor);
    if (cursor === next) {
      items = items.concat(page.items);
      next = page.next;
    }
  }

  while (next && items.length < (place.get().listed ?? 0)) {
    await addPage();
  }
  if (!items.length) {
    return h("p", { class: "empty" }, empty);
  }
  const body = h("div", { class: "stack" });
  const count = h("span", { role: "status" });
  const more = h("button", { type: "button", onclick: showMore }, "Show more");

  function show() {
    fill(body, [draw(items, next !== null)]);
    count.textContent = next ? `The first ${grouped(items.length)} ${noun}s` : counted(items.length, noun);
    more.hidden = !next;
  }

  async function showMore() {
    try {
      await addPage();
      place.keep({ listed: items.length });
      show();
    } catch (failure) {
      count.textContent = /** @type {Error} */ (failure).message;
    }
  }

  show();
  return h("div", {}, body, h("div", { class: "table-foot" }, count, more));
}
