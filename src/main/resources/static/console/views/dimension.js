// @ts-check
// The frame that a dimension's pages share.

import { demoGuide, isDemo } from "../demo/controls.js";
import { api, pathOf } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { href } from "../lib/routes.js";
import { session } from "../lib/session.js";
import { problem } from "../widgets/problem.js";
import { compareView } from "./compare.js";
import { definitionView } from "./definition.js";
import { loadView } from "./load.js";
import { loadsView } from "./loads.js";
import { memberView } from "./member.js";
import { membersView } from "./members.js";
import { revertView } from "./revert.js";
import { sourceView } from "./source.js";
import { uploadView } from "./upload.js";

/** @import { Route } from "../lib/routes.js" */
/** @import { Dimension } from "../lib/types.js" */
/** @typedef {(dimension: Dimension, route: Route) => Promise<HTMLElement>} View */

const TABS = ["Members", "Compare", "Loads", "Source", "Definition"];

/** @type {{ address: RegExp, tab?: string, view: View }[]} */
const PAGES = [
  { address: /^(members)?$/, tab: "Members", view: membersView },
  { address: /^member$/, tab: "Members", view: memberView },
  { address: /^compare$/, tab: "Compare", view: compareView },
  { address: /^loads$/, tab: "Loads", view: loadsView },
  { address: /^loads\/\d+$/, tab: "Loads", view: loadView },
  { address: /^loads\/\d+\/revert$/, tab: "Loads", view: revertView },
  { address: /^source$/, tab: "Source", view: sourceView },
  { address: /^definition$/, tab: "Definition", view: definitionView },
  { address: /^upload$/, view: uploadView },
];

/** @param {Route} route */
export async function dimensionPage(route) {
  const [, name, ...rest] = route.path;
  const page = PAGES.find(({ address }) => address.test(rest.join("/")));
  if (!name || !page) {
    throw new Error("The console has no page at this address.");
  }
  /** @type {Dimension} */
  const dimension = await api.get(pathOf({ name }));
  const [content, guide] = await Promise.all([
    page.view(dimension, route).catch(problem),
    page.view === membersView && isDemo(dimension) && demoGuide(dimension),
  ]);
  const tabs = TABS.map((tab) =>
    h("a", { href: href.dimension(dimension, tab.toLowerCase()), "aria-current": tab === page.tab && "page" }, tab),
  );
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
        h("p", { class: "note" }, `By the ${dimension.grain} · ${dimension.timeZone} · revision ${dimension.revision}`),
      ),
      session.may("loader") &&
        page.view !== uploadView &&
        h("a", { class: "button primary", href: href.dimension(dimension, "upload") }, "Load a file"),
    ),
    h("nav", { class: "tabs", "aria-label": name }, tabs),
    guide,
    content,
  );
}
