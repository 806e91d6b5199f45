// @ts-check
// Shows the page that the address names.

import { api, Refusal } from "./lib/api.js";
import { h, part } from "./lib/dom.js";
import { readsNumbersExactly } from "./lib/json.js";
import { dropAbandoned, mayLeave } from "./lib/leaving.js";
import { announce, currentRoute, href, place, reload, takeNotice } from "./lib/routes.js";
import { session } from "./lib/session.js";
import { dimensionPage } from "./views/dimension.js";
import { homePage } from "./views/home.js";
import { newDimensionPage } from "./views/new-dimension.js";
import { signInPage } from "./views/sign-in.js";
import { problem } from "./widgets/problem.js";

/** @import { Route } from "./lib/routes.js" */

const main = part(document, "main");
let visit = new AbortController();

/** @param {Route} route */
async function pageFor(route) {
  if (!readsNumbersExactly) {
    throw new Error("This browser would round long numbers. Use Chrome 123, Firefox 135, Safari 18.4 or later.");
  }
  session.caller ??= await api.get("caller");
  await dropAbandoned();
  switch (route.path[0]) {
    case undefined:
      return homePage(route);
    case "new":
      return newDimensionPage(route);
    case "dimensions":
      return dimensionPage(route);
    default:
      throw new Error("The console has no page at this address.");
  }
}

/** @param {unknown} failure */
function failurePage(failure) {
  if (failure instanceof Refusal && failure.code === "unauthenticated") {
    return signInPage();
  }
  return h(
    "div",
    { class: "stack narrow" },
    h("h1", {}, "This page cannot be shown"),
    problem(failure),
    h("p", {}, h("a", { href: href.home }, "All dimensions")),
  );
}

function callerControls() {
  const { caller, key } = session;
  if (!caller || !key) {
    return [];
  }
  const signOut = () => {
    session.useKey(null);
    reload();
  };
  return [h("span", { class: "badge" }, caller.name), h("button", { class: "quiet", onclick: signOut }, "Sign out")];
}

/** The old page stays until the new one is whole, so nothing flickers. */
async function show() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  main.ariaBusy = "true";
  const page = await pageFor(currentRoute(signal)).catch(failurePage);
  if (signal.aborted) {
    return;
  }
  main.replaceChildren(page);
  main.ariaBusy = null;
  part(document, "#caller").replaceChildren(...callerControls());
  announce(takeNotice());

  const heading = part(main, "h1");
  document.title = `${page.dataset.title ?? heading.textContent} · Hindsight`;
  heading.tabIndex = -1;
  scrollTo(0, place.get().scrolled ?? 0);
  /** @type {HTMLElement} */ (main.querySelector("[autofocus]") ?? heading).focus({ preventScroll: true });
}

addEventListener("hashchange", ({ oldURL }) => (mayLeave() ? show() : history.pushState(null, "", oldURL)));
// The browser would scroll back before the page is drawn.
history.scrollRestoration = "manual";
addEventListener("click", (event) => {
  if (event.target instanceof Element && event.target.closest("a[href^='#']")) {
    place.keep({ scrolled: scrollY });
  }
});
// A file that misses the drop zone would otherwise replace the console.
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => event.dataTransfer?.files.length && event.preventDefault());
show();
