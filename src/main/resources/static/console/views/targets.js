// @ts-check
// The tables in other databases that are kept equal to a dimension, and how far behind each is.

import { api, pathOf } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { session } from "../lib/session.js";
import { local } from "../lib/time.js";
import { counted } from "../lib/words.js";
import { action } from "../widgets/controls.js";
import { live } from "../widgets/live.js";
import { stackingTable } from "../widgets/table.js";
import { badge } from "../widgets/values.js";

/** @import { Target } from "../lib/types.js" */

/** @type {import("./dimension.js").View} */
export async function targetsView(dimension, route) {
  const path = `${pathOf(dimension)}/targets`;
  const outlet = h("div");

  /** The revision is read last, so that no target can be ahead of it. */
  async function read() {
    /** @type {Target[]} */
    const targets = await api.all(path);
    return { targets, latest: (await api.get(pathOf(dimension))).revision };
  }

  /** @param {Target} target */
  function runButton({ id, table: name }) {
    async function run() {
      // Only a run that compares every row finds what was changed by hand.
      const { revision } = await api
        .post(`${path}/${encodeURIComponent(id)}/runs`, { rebuild: true })
        .finally(list.refresh);
      fill(outlet, [h("p", { class: "guide", role: "status" }, `${name} holds revision ${revision}.`)]);
    }
    return action("Update now", outlet, run, { "aria-label": `Update ${id} now` });
  }

  const list = await live(route.signal, read, ({ targets, latest }) => {
    // What a run said is no longer true once anything here has changed.
    fill(outlet, []);
    return targets.length
      ? stackingTable("Targets", targets, [
          { title: "Target", cell: ({ id }) => h("strong", {}, id) },
          { title: "Status", cell: ({ status }) => badge(status, `target ${status}`) },
          { title: "Behind by", cell: ({ revision }) => lag(revision, latest) },
          { title: "Table", cell: whereabouts },
          { title: "Holds", cell: ({ relation }) => relation },
          {
            title: "Checked",
            class: "time",
            cell: ({ checkedAt }) => checkedAt && local(checkedAt, dimension),
          },
          { title: "Detail", class: "prose muted", cell: remarks },
          ...(session.may("loader") ? [{ title: "Run", cell: runButton }] : []),
        ])
      : h(
          "p",
          { class: "empty" },
          "This dimension has no target. To keep a table in another database equal to it, declare one with ",
          h("code", {}, `PUT /api/v1/${path}/{id}`),
          ".",
        );
  });
  return h("div", { class: "stack" }, list.element, outlet);
}

/** @param {Target} target */
function whereabouts({ table, connection, minInterval }) {
  return [table, h("small", { class: "below" }, minInterval ? `Iceberg, in ${connection}` : `in ${connection}`)];
}

/** @param {Target} target */
function remarks({ detail, warnings = [], facts = [], minInterval, metadataLocation }) {
  return [
    detail,
    ...warnings.map((warning) => `Warning: ${warning}`),
    ...facts.map(({ table, keyColumn }) => `Keeps ${keyColumn} in ${table}.`),
    minInterval && `Rests for ${minInterval} between writes.`,
    metadataLocation && h("code", {}, metadataLocation),
  ].map((remark) => remark && h("div", {}, remark));
}

/**
 * @param {number | null} revision
 * @param {number} latest
 */
function lag(revision, latest) {
  if (revision === null) {
    return "Not filled yet";
  }
  return revision < latest ? counted(latest - revision, "revision") : "Nothing";
}
