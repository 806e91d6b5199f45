// @ts-check
// Addresses. They follow the #, so that every page and every choice on it can be linked to.

import { part } from "./dom.js";
import { spell } from "./json.js";

/** @import { Dimension, Values } from "./types.js" */
/** @typedef {Record<string, string | number | boolean | string[] | null | undefined>} Query */

/**
 * @typedef {object} Route
 * @property {string[]} path
 * @property {URLSearchParams} query
 * @property {AbortSignal} signal aborts when the page is left
 * @property {(query: Query) => void} remember puts the page's choices into its address
 */

let notice = "";

/**
 * Whether a dimension's page can be turned back to what was known earlier.
 * @param {string} page
 */
export const showsThePast = (page) => ["members", "member", "compare", "hierarchy", "orphans"].includes(page);

export const href = {
  home: "#/",
  newDimension: "#/new",

  /**
   * @param {Pick<Dimension, "name" | "known">} dimension
   * @param {string} [page]
   * @param {Query} [query]
   */
  dimension: ({ name, known }, page = "members", query = {}) =>
    `#/dimensions/${name}/${page}${queryString({ knownAt: showsThePast(page) ? known?.at : null, ...query })}`,

  /**
   * @param {Dimension} dimension
   * @param {Values} key
   */
  member: (dimension, key) =>
    href.dimension(dimension, "member", { key: dimension.key.map((name) => spell(key[name] ?? "")) }),

  /**
   * @param {Dimension} dimension
   * @param {number} id
   */
  load: (dimension, id) => href.dimension(dimension, `loads/${id}`),

  /**
   * @param {Dimension} dimension
   * @param {number} id
   */
  revert: (dimension, id) => href.dimension(dimension, `loads/${id}/revert`),
};

/**
 * Leaves out what is null or empty, and repeats a list.
 * @param {Query} query
 */
export function queryString(query) {
  const pairs = Object.entries(query).flatMap(([name, value]) =>
    value == null || value === "" ? [] : [value].flat().map((item) => [name, String(item)]),
  );
  return pairs.length ? `?${new URLSearchParams(pairs)}` : "";
}

/**
 * @param {AbortSignal} signal
 * @returns {Route}
 */
export function currentRoute(signal) {
  const [path, ...query] = location.hash.slice(1).split("?");
  return {
    path: path.split("/").filter(Boolean),
    query: new URLSearchParams(query.join("?")),
    signal,
    remember(choices) {
      if (!signal.aborted) {
        history.replaceState(null, "", `#${path}${queryString(choices)}`);
      }
    },
  };
}

/**
 * @param {string} address
 * @param {string} [news] shown above the page
 */
export function go(address, news = "") {
  notice = news;
  if (location.hash === address) {
    reload();
  } else {
    location.hash = address;
  }
}

/**
 * Opens the same page with one choice changed, or cleared.
 * @param {string} name
 * @param {string} value
 */
export function changeQuery(name, value) {
  const [path, ...rest] = location.hash.split("?");
  const query = new URLSearchParams(rest.join("?"));
  query.delete(name);
  if (value) {
    query.append(name, value);
  }
  go(query.size ? `${path}?${query}` : path);
}

/**
 * Tells of work that has ended after its page was left.
 * @param {string} news
 */
export function announce(news) {
  part(document, "#notice").textContent = news;
}

/** How far the user had come on this page, for when Back leads here again. */
export const place = {
  /** @returns {{ scrolled?: number, listed?: number }} */
  get: () => history.state ?? {},

  /** @param {{ scrolled?: number, listed?: number }} progress */
  keep: (progress) => history.replaceState({ ...history.state, ...progress }, ""),
};

export function reload() {
  dispatchEvent(new HashChangeEvent("hashchange"));
}

export function takeNotice() {
  const news = notice;
  notice = "";
  return news;
}
