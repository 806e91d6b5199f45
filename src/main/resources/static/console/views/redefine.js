// @ts-check
// Edits a definition. Only a text whose plan has been shown can be applied.

import { api, pathOf } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { same } from "../lib/json.js";
import { guardEdits } from "../lib/leaving.js";
import { definitionOf, stepsBetween } from "../lib/plan.js";
import { go, href } from "../lib/routes.js";
import { session } from "../lib/session.js";
import { summary, versionCounts } from "../lib/words.js";
import { countTiles } from "../widgets/changes.js";
import { consequences } from "../widgets/consequences.js";
import { action, field } from "../widgets/controls.js";
import { stackingTable } from "../widgets/table.js";

/** @import { Dimension, Redefinition } from "../lib/types.js" */
/** @typedef {(column: string, alias: string) => Promise<void>} AddAlias */

const HINT =
  'To rename a column or a feed, give it "renamedFrom". History is recomputed from what the loads said, so a Type 1 column that becomes Type 2 gets its past back.';

/** @type {import("./dimension.js").View} */
export async function redefineView(dimension, route) {
  session.require("admin");
  const outlet = h("div");
  const initial = textOf(dimension);
  const text = h(
    "textarea",
    { rows: Math.min(30, initial.split("\n").length + 2), spellcheck: "false", autocapitalize: "off" },
    initial,
  );
  text.oninput = () => fill(outlet, []);
  let saved = initial;
  guardEdits(() => text.value !== saved, route.signal);

  async function showPlan() {
    const wanted = text.value;
    /** @type {Redefinition} */
    const planned = await api.putText(pathOf(dimension), { dryRun: true }, wanted);
    await requireUnchanged(dimension);
    if (wanted === text.value) {
      fill(outlet, [plan(dimension, planned, () => apply(wanted, planned), addAlias)]).scrollIntoView({ block: "nearest" });
    }
  }

  /**
   * The service refuses it if the definition has changed since the plan, or the loss has grown.
   * @param {string} wanted
   * @param {Redefinition} planned
   */
  async function apply(wanted, { losses = [], revision, lostKeys }) {
    const asPlanned = { allowLoss: losses.length > 0, plannedRevision: revision, maxLostKeys: lostKeys };
    /** @type {Redefinition} */
    const done = await api.putText(pathOf(dimension), asPlanned, wanted);
    saved = text.value;
    go(href.dimension(dimension, "definition"), `The definition is changed. Members: ${summary(done.members)}.`);
  }

  /** @type {AddAlias} */
  function addAlias(name, alias) {
    /** @type {Dimension} */
    const wanted = JSON.parse(text.value);
    const columns = wanted.columns.map((column) =>
      column.name === name ? { ...column, aliases: [...(column.aliases ?? []), alias] } : column,
    );
    text.value = textOf({ ...wanted, columns });
    return showPlan();
  }

  return h(
    "div",
    { class: "stack", "data-title": "Edit the definition" },
    field("Definition, as JSON", text, HINT),
    h(
      "div",
      { class: "row" },
      action("Show the plan", outlet, showPlan, { class: "primary" }),
      h("a", { class: "button", href: href.dimension(dimension, "definition") }, "Cancel"),
    ),
    outlet,
  );
}

/**
 * @param {Dimension} dimension
 * @param {Redefinition} planned
 * @param {() => Promise<void>} apply
 * @param {AddAlias} addAlias
 */
function plan(dimension, planned, apply, addAlias) {
  const steps = stepsBetween(dimension, planned);
  if (!steps.length) {
    return h("p", { class: "empty" }, "This is the definition as it stands. There is nothing to apply.");
  }
  const { losses = [] } = planned;
  const accepted = h("input", { type: "checkbox" });
  const outlet = h("div");

  async function applyIfAccepted() {
    if (losses.length && !accepted.checked) {
      throw new Error("Accept the loss first, or change the definition.");
    }
    await apply();
  }

  return h(
    "div",
    { class: "stack" },
    h("h3", {}, "The plan"),
    stackingTable("Plan", steps, [
      { title: "What", cell: ({ subject }) => h("strong", {}, subject) },
      { title: "Change", cell: ({ change }) => change },
      { title: "From", class: "prose muted", cell: ({ before }) => before },
      { title: "To", class: "prose", cell: ({ after }) => after },
    ]),
    Object.values(planned.versions).some(Boolean)
      ? [countTiles(planned.members), h("p", { class: "note" }, `Versions: ${versionCounts(planned)}.`)]
      : !losses.length && h("p", { class: "note" }, "No version opens or ends, and every surrogate key stays."),
    consequences(dimension.name, planned),
    Object.entries(planned.suggestedAliases ?? {}).map(([name, alias]) =>
      h(
        "div",
        { class: "guide row" },
        `A file or a source that still has ${alias} will be refused.`,
        action(`Keep ${alias} as an alias of ${name}`, outlet, () => addAlias(name, alias)),
      ),
    ),
    losses.length > 0 &&
      h(
        "div",
        { class: "problem stack" },
        h("strong", {}, "This cannot be taken back"),
        losses.map((loss) =>
          h(
            "p",
            {},
            loss.replace(/^./, (first) => first.toUpperCase()),
          ),
        ),
        h("label", { class: "row" }, accepted, "I accept the loss"),
      ),
    h("div", { class: "row" }, action("Apply", outlet, applyIfAccepted, { class: losses.length ? "danger" : "primary" })),
    outlet,
  );
}

/**
 * A PUT replaces the whole definition, and would silently undo what someone else has changed meanwhile.
 * @param {Dimension} dimension
 */
async function requireUnchanged(dimension) {
  if (!same(definitionOf(await api.get(pathOf(dimension))), definitionOf(dimension))) {
    throw new Error("The definition has been changed since you opened it. Copy your text, and reload the page.");
  }
}

/**
 * One line for each setting, column and feed.
 * @param {Dimension} dimension
 */
function textOf(dimension) {
  // JSON's own indentation is folded, which is safe since a line break within a string is escaped.
  const line = (/** @type {unknown} */ content) =>
    JSON.stringify(content, null, 1)
      .replace(/([[{])\n */g, "$1")
      .replace(/\n *([\]}])/g, "$1")
      .replace(/\n */g, " ");
  const entries = Object.entries(definitionOf(dimension)).map(([name, content]) =>
    (name === "columns" || name === "feeds") && content
      ? `  "${name}": [\n${content.map((/** @type {unknown} */ item) => `    ${line(item)}`).join(",\n")}\n  ]`
      : `  "${name}": ${line(content)}`,
  );
  return `{\n${entries.join(",\n")}\n}`;
}
