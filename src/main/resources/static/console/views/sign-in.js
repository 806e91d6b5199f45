// @ts-check

import { h } from "../lib/dom.js";
import { reload } from "../lib/routes.js";
import { session } from "../lib/session.js";
import { field } from "../widgets/controls.js";
import { problem } from "../widgets/problem.js";

/** Stands in for whatever page was asked for, which follows once there is a key. */
export function signInPage() {
  const refused = session.key !== null;
  session.useKey(null);
  const key = h("input", {
    type: "password",
    autocomplete: "current-password",
    required: true,
    autofocus: true,
    pattern: "[ -~]+",
    title: "Letters, digits and punctuation of ASCII",
  });

  /** @param {Event} event */
  function signIn(event) {
    event.preventDefault();
    session.useKey(key.value.trim());
    reload();
  }

  return h(
    "form",
    { class: "card stack sign-in", onsubmit: signIn },
    h("h1", {}, "Sign in"),
    refused && problem("The service does not know that key."),
    field("API key", key, "It is kept in this tab until you close it."),
    h("button", { class: "primary" }, "Sign in"),
  );
}
