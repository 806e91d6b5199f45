// @ts-check
// Erases a member, or some of its columns, once a dry run has told what would go.

import { api, Refusal } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { attributesOf } from "../lib/history.js";
import { go, href } from "../lib/routes.js";
import { counted } from "../lib/words.js";
import { action, field, select } from "./controls.js";

/** @import { Dimension } from "../lib/types.js" */
/** @typedef {{ versions: number, observations: number, columns: string[], revision: number }} Receipt */

/**
 * @param {Dimension} dimension
 * @param {{ path: string, key: string }} member
 */
export function eraseForm(dimension, { path, key }) {
  // A followed column is erased only along with its reference's columns.
  const boxes = attributesOf(dimension)
    .filter(({ from }) => !from)
    .map(({ name }) => h("input", { type: "checkbox", value: name }));
  const columns = h(
    "div",
    { class: "row choices", role: "group", "aria-label": "Columns to erase", hidden: true },
    boxes.map((box) => h("label", { class: "row" }, box, box.value)),
  );
  const scope = select(
    [
      ["member", "The whole member"],
      ["columns", "Only some of its columns"],
    ],
    "member",
    { oninput: () => (columns.hidden = scope.value === "member") },
  );
  const outlet = h("div");
  let edits = 0;

  function forgetPreview() {
    edits++;
    fill(outlet, []);
  }

  async function showPreview() {
    const names = scope.value === "columns" ? boxes.filter((box) => box.checked).map((box) => box.value) : [];
    // With no columns, the API would erase the whole member.
    if (scope.value === "columns" && !names.length) {
      throw new Error("Tick the columns to erase.");
    }
    const asked = edits;
    const receipt = await api.post(`${path}/erase`, { columns: names.join(","), dryRun: true }).catch(explain);
    if (asked === edits) {
      fill(outlet, [confirmation(names, receipt)]);
    }
  }

  /**
   * @param {string[]} names
   * @param {Receipt} planned
   */
  function confirmation(names, planned) {
    const typed = h("input", { autocomplete: "off", autocapitalize: "off", spellcheck: "false" });
    const refusal = h("div");
    const what = names.length ? `${planned.columns.join(", ")} in` : "the member, with";

    async function erase() {
      if (typed.value.trim() !== key.trim()) {
        throw new Error(`Type ${key} to confirm.`);
      }
      /** @type {Receipt} */
      const receipt = await api.post(`${path}/erase`, { columns: names.join(",") });
      const news = `Erased ${what} ${extent(receipt)}, at revision ${receipt.revision}.`;
      go(names.length ? location.hash : href.dimension(dimension), news);
    }

    return h(
      "div",
      { class: "stack" },
      h("p", {}, `This erases ${what} ${extent(planned)}, in old revisions too. No revert brings anything back.`),
      h(
        "p",
        {},
        names.length
          ? "The member stays, and its keys still resolve to it. Later loads leave those columns null."
          : "Its surrogate keys then resolve to the unknown member, and later loads skip it.",
      ),
      h(
        "div",
        { class: "row" },
        field("Type its key to confirm", typed),
        action("Erase for good", refusal, erase, { class: "danger" }),
      ),
      refusal,
    );
  }

  return h(
    "details",
    { class: "card" },
    h("summary", {}, "Erase this member"),
    h(
      "div",
      { class: "stack" },
      h(
        "div",
        { class: "stack", oninput: forgetPreview },
        h("div", { class: "row" }, field("Erase", scope), action("Show what would go", outlet, showPreview)),
        columns,
      ),
      outlet,
    ),
  );
}

/**
 * This form cannot say whether the rest of a group goes too.
 * @param {unknown} failure
 */
function explain(failure) {
  throw failure instanceof Refusal && failure.code === "merged-member"
    ? new Error(`Erase it through the API. ${failure.message}`)
    : failure;
}

/** @param {Receipt} receipt */
const extent = ({ versions, observations }) =>
  `${counted(versions, "version")} and ${counted(observations, "stored observation")}`;
