// @ts-check
// The difference between two definitions, as the service spells them.

import { same, spell } from "./json.js";

/** @import { Definition, Redefinition } from "./types.js" */
/** @typedef {{ name: string } & Record<string, unknown>} Named */
/** @typedef {{ subject: string, change: string, before?: string, after?: string }} Step */

const ANSWER_ONLY = [
  "name",
  "revision",
  "horizon",
  "members",
  "versions",
  "followers",
  "losses",
  "lostKeys",
  "renames",
  "suggestedAliases",
];

/**
 * @param {Definition} answer
 * @returns {Record<string, any>} without what only an answer has
 */
export const definitionOf = (answer) =>
  Object.fromEntries(Object.entries(answer).filter(([name]) => !ANSWER_ONLY.includes(name)));

/**
 * @param {Definition} before
 * @param {Redefinition} after the answer to a dry run, which tells the renames
 * @returns {Step[]}
 */
export function stepsBetween(before, after) {
  const { columns: oldColumns, feeds: oldFeeds, ...oldSettings } = definitionOf(before);
  const { columns, feeds, ...settings } = definitionOf(after);
  return [
    ...listSteps("Column", oldColumns, columns, after.renames?.columns),
    ...listSteps("Feed", oldFeeds, feeds, after.renames?.feeds),
    ...settingSteps("Dimension", oldSettings, settings),
  ];
}

/**
 * @param {string} noun
 * @param {Named[]} before
 * @param {Named[]} after
 * @param {Record<string, string>} [renames] the new names, by the old ones
 * @returns {Step[]}
 */
function listSteps(noun, before, after, renames = {}) {
  const newNames = new Map(Object.entries(renames));
  const formers = after.map(
    ({ name }) =>
      before.find((old) => newNames.get(old.name) === name) ??
      before.find((old) => old.name === name && !newNames.has(name)),
  );
  const kept = before.filter((item) => formers.includes(item));
  const namesOf = (/** @type {(Named | undefined)[]} */ items) => items.flatMap((item) => item?.name ?? []).join(", ");
  return [
    ...after.flatMap((item, index) => {
      const former = formers[index];
      const subject = `${noun} ${item.name}`;
      return former ? settingSteps(subject, former, item) : [{ subject, change: "is added" }];
    }),
    ...before
      .filter((item) => !kept.includes(item))
      .map(({ name }) => ({ subject: `${noun} ${name}`, change: "is dropped" })),
    ...(namesOf(kept) === namesOf(formers)
      ? []
      : [{ subject: `${noun}s`, change: "order", before: namesOf(before), after: namesOf(after) }]),
  ];
}

/**
 * @param {string} subject
 * @param {Record<string, unknown>} before
 * @param {Record<string, unknown>} after
 * @returns {Step[]}
 */
function settingSteps(subject, before, after) {
  const shown = (/** @type {unknown} */ setting) => (setting == null ? "not set" : spell(setting));
  return Object.keys({ ...before, ...after })
    .filter((name) => !same(before[name] ?? null, after[name] ?? null))
    .map((name) => ({ subject, change: name, before: shown(before[name]), after: shown(after[name]) }));
}
