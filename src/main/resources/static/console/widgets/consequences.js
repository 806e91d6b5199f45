// @ts-check
// What a change does beyond its own dimension: to those that follow it, and to the facts that targets keep.

import { api, pathOf } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { href } from "../lib/routes.js";
import { counted, summary, versionCounts } from "../lib/words.js";
import { region } from "./controls.js";
import { stackingTable } from "./table.js";

/** @import { Follower, Target, VersionCounts } from "../lib/types.js" */

/** @param {Follower[]} followers */
export function followersTable(followers) {
  return (
    followers.length > 0 &&
    stackingTable("Followers", followers, [
      { title: "Follower", cell: ({ dimension }) => h("a", { href: href.dimension({ name: dimension }) }, dimension) },
      { title: "Members", cell: ({ members }) => summary(members) },
      { title: "Versions", cell: versionCounts },
    ])
  );
}

/**
 * @param {string} name the dimension's
 * @param {{ versions: VersionCounts, followers?: Follower[] }} dryRun
 */
export function consequences(name, { versions, followers = [] }) {
  const changed = [{ dimension: name, versions }, ...followers].filter((each) =>
    Object.values(each.versions).some(Boolean),
  );
  const facts = region(async () => {
    const kept = (await Promise.all(changed.map(factsOf))).flat();
    return (
      kept.length > 0 &&
      stackingTable("Facts", kept, [
        { title: "Facts", cell: ({ table, keyColumn }) => [table, h("small", {}, ` ${keyColumn}`)] },
        { title: "Kept by", cell: ({ dimension, target }) => `target ${target.id} of ${dimension}` },
        { title: "What follows", class: "prose", cell: whatFollows },
      ])
    );
  });
  facts.refresh();
  return [followersTable(followers), facts.element];
}

/** @param {{ dimension: string, versions: VersionCounts }} change */
async function factsOf(change) {
  /** @type {Target[]} */
  const targets = await api.all(`${pathOf({ name: change.dimension })}/targets`);
  return targets.flatMap((target) => (target.facts ?? []).map((listing) => ({ ...change, ...listing, target })));
}

/** @param {{ target: Target, versions: VersionCounts }} kept */
function whatFollows({ target, versions }) {
  const when = target.status === "failed" ? "The target is failing. Its next good run" : "The target’s next run";
  const keys = `${counted(versions.added, "new key")} and ${counted(versions.removed, "retired key")}`;
  return `${when} puts each fact on the version of its time, with ${keys}.`;
}
