// @ts-check
// The console has no endpoints of its own: all that it shows and does goes through the public API.

import { parseExactly } from "./json.js";
import { queryString } from "./routes.js";
import { session } from "./session.js";

/** @import { Query } from "./routes.js" */
/** @import { Dimension, Page, Problem } from "./types.js" */

const UNREACHABLE = "The service did not answer. Check that it is running, and try again.";

export class Refusal extends Error {
  /** @param {Problem} problem */
  constructor(problem) {
    super(problem.detail);
    this.code = problem.code;
    this.title = problem.title;
    this.status = problem.status;
    this.errors = problem.errors ?? [];
  }
}

/** No answer came, so the request may or may not have arrived. */
export class Unreachable extends Error {}

export const api = {
  /** @type {(path: string, query?: Query) => Promise<any>} */
  get: (path, query) => call(path, query, { method: "GET" }),

  /** @type {(path: string, query?: Query, body?: unknown, headers?: Record<string, string>) => Promise<any>} */
  post: (path, query, body, headers) => call(path, query, { method: "POST", ...json(JSON.stringify(body), headers) }),

  /** @type {(path: string, query: Query, body: unknown) => Promise<any>} */
  put: (path, query, body) => api.putText(path, query, JSON.stringify(body)),

  /**
   * For JSON that a user typed, which the service checks more strictly than a browser would.
   * @type {(path: string, query: Query, text: string) => Promise<any>}
   */
  putText: (path, query, text) => call(path, query, { method: "PUT", ...json(text) }),

  /**
   * It goes through even if the tab is closing.
   * @type {(path: string, query?: Query) => Promise<any>}
   */
  delete: (path, query) => call(path, query, { method: "DELETE", keepalive: true }),

  /**
   * The items of every page of a short list.
   * @param {string} path
   * @param {Query} [query]
   * @returns {Promise<any[]>}
   */
  all: async (path, query) => (await api.first(Infinity, path, query)).items,

  /**
   * So many items, from as many pages as that takes.
   * @param {number} count
   * @param {string} path
   * @param {Query} [query]
   * @returns {Promise<Page<any>>}
   */
  async first(count, path, query) {
    const items = [];
    /** @type {string | null} */
    let cursor = null;
    do {
      /** @type {Page<unknown>} */
      const page = await api.get(path, { ...query, limit: Math.min(count - items.length, 5000), cursor });
      items.push(...page.items);
      cursor = page.next;
    } while (cursor && items.length < count);
    return { items, next: cursor };
  },

  /** @type {(path: string, query: Query, format: string) => Promise<Blob>} */
  async file(path, query, format) {
    const response = await send(path, { ...query, format }, {});
    return response.ok ? response.blob().catch(brokenOff) : answer(response.status, await response.text());
  },

  /**
   * By XMLHttpRequest, since fetch does not tell how much it has sent.
   * @param {string} path
   * @param {Query} query
   * @param {object} request
   * @param {FormData} request.form
   * @param {Record<string, string>} [request.headers]
   * @param {AbortSignal} request.signal
   * @param {(share: number) => void} request.onSent
   * @returns {Promise<any>}
   */
  async upload(path, query, { form, headers, signal, onSent }) {
    signal.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open("POST", url(path, query));
    Object.entries({ ...headers, ...credentials() }).forEach(([name, value]) => request.setRequestHeader(name, value));
    request.upload.onprogress = (event) => onSent(event.loaded / event.total);
    await new Promise((resolve, reject) => {
      request.onload = resolve;
      request.onerror = () => reject(new Unreachable(UNREACHABLE));
      request.onabort = () => reject(signal.reason);
      signal.addEventListener("abort", () => request.abort());
      request.send(form);
    });
    return answer(request.status, request.responseText);
  },
};

/** @param {{ name: string }} dimension */
export const pathOf = ({ name }) => `dimensions/${encodeURIComponent(name)}`;

/**
 * Every read of a page names its revision, so that its tables, its downloads and its label agree.
 * @param {Dimension} dimension
 */
export const pinned = ({ known, revision }) => ({ revision: known?.revision ?? revision });

/** Not by `randomUUID`, which a page without HTTPS lacks. */
export const newIdempotencyKey = () => `console-${crypto.getRandomValues(new BigUint64Array(2)).join("-")}`;

/** @param {number} millis */
export const pause = (millis) => new Promise((resolve) => setTimeout(resolve, millis));

/**
 * For `catch`: turns "not found" into null.
 * @param {unknown} failure
 */
export function nullIfMissing(failure) {
  if (failure instanceof Refusal && failure.code === "not-found") {
    return null;
  }
  throw failure;
}

/** @type {(text: string | undefined, headers?: Record<string, string>) => RequestInit} */
const json = (body, headers) =>
  body === undefined ? { headers } : { body, headers: { ...headers, "Content-Type": "application/json" } };

/** @type {(path: string, query: Query | undefined, request: RequestInit) => Promise<any>} */
async function call(path, query, request) {
  const response = await send(path, query ?? {}, request);
  return answer(response.status, await response.text().catch(brokenOff));
}

/** @type {(path: string, query: Query, request: RequestInit) => Promise<Response>} */
function send(path, query, request) {
  return fetch(url(path, query), { ...request, headers: { ...request.headers, ...credentials() } }).catch(brokenOff);
}

/** @returns {never} */
function brokenOff() {
  throw new Unreachable(UNREACHABLE);
}

/** @type {(status: number, text: string) => any} */
function answer(status, text) {
  if (status < 400) {
    return text ? parseExactly(text) : null;
  }
  // A proxy in front of the service may answer with a page of its own.
  const problem = text.startsWith("{") ? JSON.parse(text) : {};
  throw problem.code ? new Refusal(problem) : new Unreachable(`${UNREACHABLE} The status was ${status}.`);
}

/** @type {(path: string, query: Query) => string} */
const url = (path, query) => `api/v1/${path}${queryString(query)}`;

/** @returns {Record<string, string>} */
const credentials = () => (session.key ? { Authorization: `Bearer ${session.key}` } : {});
