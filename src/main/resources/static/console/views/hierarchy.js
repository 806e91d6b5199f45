// @ts-check
// A dimension that refers to itself, as a tree on one day.

import { api, pathOf, pinned } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { attributesOf, referencesToItself } from "../lib/history.js";
import { spell } from "../lib/json.js";
import { grouped } from "../lib/words.js";
import { region } from "../widgets/controls.js";
import { downloads } from "../widgets/download.js";
import { referenceAndDay } from "../widgets/reference-day.js";
import { badge, memberLink, value } from "../widgets/values.js";

/** @import { Dimension, Values, Version } from "../lib/types.js" */
/** @typedef {{ key: Values, parent?: Branch, children: Branch[], isInCircle?: boolean }} Branch */

const MOST_MEMBERS = 20_000;

/** A tree of up to this many members starts unfolded. */
const FEW_MEMBERS = 200;

/** @type {import("./dimension.js").View} */
export async function hierarchyView(dimension, route) {
  const references = referencesToItself(dimension);
  if (!references.length) {
    throw new Error("This dimension does not refer to itself, and so has no hierarchy.");
  }
  const choices = referenceAndDay(dimension, route, references, () => tree.refresh());
  const list = () => ({
    path: `${pathOf(dimension)}/hierarchy`,
    query: { ...choices.query(), ...pinned(dimension) },
    name: `${dimension.name}-hierarchy`,
  });

  const tree = region(async () => {
    const { path, query } = list();
    const members = await api.first(MOST_MEMBERS, `${pathOf(dimension)}/members`, { ...query, reference: null });
    if (members.next) {
      return h("p", { class: "empty" }, `A tree is drawn for up to ${grouped(MOST_MEMBERS)} members. Download this one.`);
    }
    const roots = rootsOf(await api.all(path, { ...query, maxDepth: 1 }));
    return roots.length
      ? h("div", { class: "card tree", role: "group", "aria-label": "Hierarchy" }, draw(dimension, roots, members.items))
      : h("p", { class: "empty" }, "There are no members at this time.");
  });
  await tree.refresh();

  const outlet = h("div");
  return h(
    "div",
    { class: "stack" },
    h("div", { class: "heading" }, choices.element, downloads(dimension, outlet, list)),
    outlet,
    tree.element,
  );
}

/**
 * Members that are each other's ancestors have no root, so one of them stands as theirs.
 * @param {{ key: Values, ancestor: Values, depth: number }[]} links each member with itself, and with its parent
 */
function rootsOf(links) {
  /** @type {Map<string, Branch>} */
  const branches = new Map(links.map(({ key }) => [spell(key), { key, children: [] }]));
  for (const { key, ancestor } of links.filter(({ depth }) => depth > 0)) {
    Object.assign(branches.get(spell(key)) ?? {}, { parent: branches.get(spell(ancestor)) });
  }
  /** @type {Map<Branch, Branch>} */
  const reachedFrom = new Map();
  for (const start of branches.values()) {
    /** @type {Branch | undefined} */
    let branch = start;
    for (; branch && !reachedFrom.has(branch); branch = branch.parent) {
      reachedFrom.set(branch, start);
    }
    if (branch && reachedFrom.get(branch) === start) {
      Object.assign(branch, { parent: undefined, isInCircle: true });
    }
  }
  branches.forEach((branch) => branch.parent?.children.push(branch));
  return [...branches.values()].filter(({ parent }) => !parent);
}

/**
 * @param {Dimension} dimension
 * @param {Branch[]} roots
 * @param {Version[]} members
 */
function draw(dimension, roots, members) {
  const linking = (dimension.references ?? []).flatMap(({ columns }) => columns);
  const label = attributesOf(dimension).find(({ name, type, from }) => type === "text" && !from && !linking.includes(name));
  const byKey = new Map(members.map((member) => [spell(member.key), member]));

  /** @param {Branch} branch */
  function item({ key, children, isInCircle }) {
    const member = byKey.get(spell(key));
    const title = [
      memberLink(
        dimension,
        dimension.key.map((name) => key[name]),
      ),
      label && member && value(member.attributes[label.name]),
      isInCircle && badge("in a circle", "late"),
    ];
    if (!children.length) {
      return h("li", { class: "leaf" }, title);
    }
    const below = h("ul");
    const unfold = () => below.hasChildNodes() || fill(below, children.map(item));
    const summary = h("summary", {}, title, h("small", {}, `${grouped(children.length)} below`));
    return h("li", {}, h("details", { open: members.length <= FEW_MEMBERS, ontoggle: unfold }, summary, below));
  }
  return h("ul", {}, roots.map(item));
}
