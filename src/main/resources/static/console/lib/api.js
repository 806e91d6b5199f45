// @ts-check
// The console has no endpoints of its own: all that it shows and does goes through the public API.

import { parseExactly } from "./json.js";
import { queryString } from "./routes.js";
import { session } from "./session.js";

/** @import { Query } from "./routes.js" */
/** @import { Page, Problem } from "./types.js" */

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

export const api = {
  /** @type {(path: string, query?: Query) => Promise<any>} */
  get: (path, query) => call("GET", path, query),

  /** @type {(path: string, query?: Query, body?: unknown) => Promise<any>} */
  post: (path, query, body) => call("POST", path, query, body),

  /** @type {(path: string, query: Query, body: unknown) => Promise<any>} */
  put: (path, query, body) => call("PUT", path, query, body),

  /** @type {(path: string, query?: Query) => Promise<any>} */
  delete: (path, query) => call("DELETE", path, query),

  /**
   * The items of every page of a short list.
   * @param {string} path
   * @returns {Promise<any[]>}
   */
  async all(path) {
    const items = [];
    /** @type {string | null} */
    let cursor = null;
    do {
      /** @type {Page<unknown>} */
      const page = await api.get(path, { limit: 1000, cursor });
      items.push(...page.items);
      cursor = page.next;
    } while (cursor);
    return items;
  },

  /** @type {(path: string, query: Query) => Promise<Blob>} */
  async csv(path, query) {
    const response = await send(path, query, { headers: { Accept: "text/csv, application/problem+json;q=0.1" } });
    return response.ok ? response.blob() : answer(response.status, await response.text());
  },

  /**
   * By XMLHttpRequest, since fetch does not tell how much it has sent.
   * @param {string} path
   * @param {Query} query
   * @param {{ form: FormData, headers?: Record<string, string>, onSent: (share: number) => void }} request
   * @returns {Promise<any>}
   */
  async upload(path, query, { form, headers, onSent }) {
    const request = new XMLHttpRequest();
    request.open("POST", url(path, query));
    Object.entries({ ...headers, ...credentials() }).forEach(([name, value]) => request.setRequestHeader(name, value));
    request.upload.onprogress = (event) => onSent(event.loaded / event.total);
    await new Promise((resolve, reject) => {
      request.onload = resolve;
      request.onerror = () =>
        reject(new Error("The file could not be sent. If it has changed since you chose it, choose it again."));
      request.send(form);
    });
    return answer(request.status, request.responseText);
  },
};

/** @param {{ name: string }} dimension */
export const pathOf = ({ name }) => `dimensions/${encodeURIComponent(name)}`;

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

/** @type {(method: string, path: string, query?: Query, body?: unknown) => Promise<any>} */
async function call(method, path, query = {}, body) {
  const content =
    body === undefined ? {} : { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const response = await send(path, query, { method, ...content });
  return answer(response.status, await response.text());
}

/** @type {(path: string, query: Query, request: RequestInit) => Promise<Response>} */
function send(path, query, request) {
  return fetch(url(path, query), { ...request, headers: { ...request.headers, ...credentials() } }).catch(() => {
    throw new Error(UNREACHABLE);
  });
}

/** @type {(status: number, text: string) => any} */
function answer(status, text) {
  if (status < 400) {
    return text ? parseExactly(text) : null;
  }
  // A proxy in front of the service may answer with a page of its own.
  const problem = text.startsWith("{") ? JSON.parse(text) : {};
  throw problem.code ? new Refusal(problem) : new Error(`${UNREACHABLE} The status was ${status}.`);
}

/** @type {(path: string, query: Query) => string} */
const url = (path, query) => `api/v1/${path}${queryString(query)}`;

/** @returns {Record<string, string>} */
const credentials = () => (session.key ? { Authorization: `Bearer ${session.key}` } : {});
