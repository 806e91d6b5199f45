// @ts-check
// Erases a member, or some of its columns, once a dry run has told what would go.

import { api, Refusal } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { attributesOf } from "../lib/history.js";
import { go, href } from "../lib/routes.js";
import { counted } from "../lib/words.js";
import { followersTable } from "./consequences.js";
import { action, confirmedAction, field, select } from "./controls.js";

/** @import { Dimension, Follower } from "../lib/types.js" */

/**
 * @typedef {object} Receipt
 * @property {number} members
 * @property {number} versions
 * @property {number} observations
 * @property {string[]} columns
 * @property {number} revision
 * @property {Follower[]} followers
 * @property {string[]} pendingTargets
 */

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

  /** @param {string} [withMerged] */
  async function showPreview(withMerged) {
    const names = scope.value === "columns" ? boxes.filter((box) => box.checked).map((box) => box.value) : [];
    // With no columns, the API would erase the whole member.
    if (scope.value === "columns" && !names.length) {
      throw new Error("Tick the columns to erase.");
    }
    const asked = edits;
    const query = { columns: names.join(","), withMerged };
    const shown = await api
      .post(`${path}/erase`, { ...query, dryRun: true })
      .then((receipt) => confirmation(query, receipt), askAboutGroup);
    if (asked === edits) {
      fill(outlet, [shown]);
    }
  }

  /** @param {unknown} failure */
  function askAboutGroup(failure) {
    if (!(failure instanceof Refusal && failure.code === "merged-member")) {
      throw failure;
    }
    return h(
      "div",
      { class: "guide row" },
      "This member is merged with others.",
      action("The whole group", outlet, () => showPreview("true")),
      action("Only this member", outlet, () => showPreview("false")),
    );
  }

  /**
   * @param {{ columns: string, withMerged?: string }} query
   * @param {Receipt} planned
   */
  function confirmation(query, planned) {
    const isWhole = !query.columns;
    const whom = planned.members > 1 ? counted(planned.members, "member") : "the member";
    const what = isWhole ? `${whom}, with` : `${planned.columns.join(", ")} in`;

    async function erase() {
      if ((await api.post(`${path}/erase`, { ...query, dryRun: true })).members !== planned.members) {
        throw new Error("The group has changed, and nothing was erased. Show again what would go.");
      }
      /** @type {Receipt} */
      const receipt = await api.post(`${path}/erase`, query);
      const pending = receipt.pendingTargets.length ? ` Still in the targets ${receipt.pendingTargets.join(", ")}.` : "";
      const news = `Erased ${what} ${extent(receipt)}, at revision ${receipt.revision}.${pending}`;
      go(isWhole ? href.dimension(dimension) : location.hash, news);
    }

    return h(
      "div",
      { class: "stack" },
      h("p", {}, `This erases ${what} ${extent(planned)}, in old revisions too. No revert brings anything back.`),
      h(
        "p",
        {},
        isWhole
          ? "Its surrogate keys then resolve to the unknown member, and later loads skip it."
          : "The member stays, and its keys still resolve to it. Later loads leave those columns null.",
      ),
      followersTable(planned.followers),
      confirmedAction({ prompt: "Type its key to confirm", word: key, label: "Erase for good" }, erase),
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
        h("div", { class: "row" }, field("Erase", scope), action("Show what would go", outlet, () => showPreview())),
        columns,
      ),
      outlet,
    ),
  );
}

/** @param {Receipt} receipt */
const extent = ({ versions, observations }) =>
  `${counted(versions, "version")} and ${counted(observations, "stored observation")}`;
