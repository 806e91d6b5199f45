// @ts-check
// The frame that a dimension's pages share.

import { demoGuide, isDemo } from "../demo/controls.js";
import { api, pathOf, pinned } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { referencesToItself } from "../lib/history.js";
import { href, reload, showsThePast } from "../lib/routes.js";
import { session } from "../lib/session.js";
import { knownAtControl } from "../widgets/known-at.js";
import { poll } from "../widgets/live.js";
import { problem } from "../widgets/problem.js";
import { compareView } from "./compare.js";
import { definitionView } from "./definition.js";
import { hierarchyView } from "./hierarchy.js";
import { loadView } from "./load.js";
import { loadsView } from "./loads.js";
import { memberView } from "./member.js";
import { membersView } from "./members.js";
import { orphansView } from "./orphans.js";
import { redefineView } from "./redefine.js";
import { revertView } from "./revert.js";
import { sourceView } from "./source.js";
import { targetsView } from "./targets.js";
import { uploadView } from "./upload.js";

/** @import { Route } from "../lib/routes.js" */
/** @import { Dimension } from "../lib/types.js" */
/** @typedef {(dimension: Dimension, route: Route) => Promise<HTMLElement>} View */

/** @param {Dimension} dimension */
const tabsOf = (dimension) => [
  "Members",
  ...(referencesToItself(dimension).length ? ["Hierarchy"] : []),
  ...(dimension.references?.length ? ["Orphans"] : []),
  "Compare",
  "Loads",
  "Source",
  "Targets",
  "Definition",
];

/**
 * A `snapshot` page shows one revision, and says so once there is a later one.
 * @type {{ address: RegExp, tab?: string, view: View, snapshot?: boolean }[]}
 */
const PAGES = [
  { address: /^members$/, tab: "Members", view: membersView, snapshot: true },
  { address: /^member$/, tab: "Members", view: memberView, snapshot: true },
  { address: /^hierarchy$/, tab: "Hierarchy", view: hierarchyView, snapshot: true },
  { address: /^orphans$/, tab: "Orphans", view: orphansView, snapshot: true },
  { address: /^compare$/, tab: "Compare", view: compareView, snapshot: true },
  { address: /^loads$/, tab: "Loads", view: loadsView },
  { address: /^loads\/\d+$/, tab: "Loads", view: loadView, snapshot: true },
  { address: /^loads\/\d+\/revert$/, tab: "Loads", view: revertView, snapshot: true },
  { address: /^source$/, tab: "Source", view: sourceView },
  { address: /^targets$/, tab: "Targets", view: targetsView },
  { address: /^definition$/, tab: "Definition", view: definitionView, snapshot: true },
  { address: /^definition\/edit$/, tab: "Definition", view: redefineView },
  { address: /^upload$/, view: uploadView },
];

/** @param {Route} route */
export async function dimensionPage(route) {
  const [, name, ...rest] = route.path;
  const address = rest.join("/") || "members";
  const page = PAGES.find((candidate) => candidate.address.test(address));
  if (!name || !page) {
    throw new Error("The console has no page at this address.");
  }
  const dimension = await dimensionKnownAt(name, showsThePast(address) ? route.query.get("knownAt") : null);
  const [content, guide] = await Promise.all([
    page.view(dimension, route).catch(problem),
    page.view === membersView && isDemo(dimension) && !dimension.known && demoGuide(dimension),
  ]);
  const tabs = tabsOf(dimension).map((tab) =>
    h("a", { href: href.dimension(dimension, tab.toLowerCase()), "aria-current": tab === page.tab && "page" }, tab),
  );
  const revision = h("span", {}, dimension.revision);
  const news = h("div", { role: "status" });
  followRevision(dimension, route, (latest) => {
    revision.textContent = String(latest);
    // A time that has not passed yet, such as today's close, goes on gaining revisions.
    if (page.snapshot && pinned(dimension).revision === dimension.revision) {
      fill(news, [outdated(dimension)]);
    }
  });
  return h(
    "div",
    { class: "stack", "data-title": `${content.dataset.title ?? page.tab ?? "Load a file"} · ${name}` },
    h(
      "div",
      { class: "heading" },
      h(
        "div",
        {},
        h("h1", {}, h("a", { class: "crumb", href: href.home }, "Dimensions"), " ", name),
        h("p", { class: "note" }, `By the ${dimension.grain} · times in ${dimension.timeZone} · revision `, revision),
        forgetting(dimension),
      ),
      session.may("loader") &&
        page.view !== uploadView &&
        h("a", { class: "button primary", href: href.dimension(dimension, "upload") }, "Load a file"),
    ),
    h("nav", { class: "tabs", "aria-label": name }, tabs),
    news,
    guide,
    showsThePast(address) && knownAtControl(dimension),
    content,
  );
}

/** @param {Dimension} dimension */
function forgetting({ horizon, retention }) {
  const parts = [horizon && `Forgotten before ${horizon}`, retention && `Retention ${retention}`].filter(Boolean);
  return parts.length > 0 && h("p", { class: "note" }, parts.join(" · "));
}

/**
 * @param {string} name
 * @param {string | null} at
 * @returns {Promise<Dimension>}
 */
async function dimensionKnownAt(name, at) {
  const dimension = await api.get(pathOf({ name }));
  if (!at) {
    return dimension;
  }
  const { revision } = await api.get(`${pathOf(dimension)}/versions`, { limit: 1, knownAt: at });
  return { ...dimension, known: { at, revision } };
}

/**
 * @param {Dimension} dimension
 * @param {Route} route
 * @param {(revision: number) => void} onChange
 */
function followRevision(dimension, route, onChange) {
  let seen = dimension.revision;
  poll(route.signal, async () => {
    // A failure is not worth a message here: whatever the user does next meets it too.
    const { revision } = await api.get(pathOf(dimension)).catch(() => ({ revision: seen }));
    if (revision !== seen) {
      onChange((seen = revision));
    }
  });
}

/** @param {Dimension} dimension */
function outdated({ revision }) {
  return h(
    "div",
    { class: "guide heading" },
    h("p", {}, `The dimension has changed since this page was opened, at revision ${revision}.`),
    h("button", { type: "button", onclick: reload }, "Show the latest"),
  );
}
