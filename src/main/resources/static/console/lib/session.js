// @ts-check
// The key is kept for this tab only, and never in a cookie, so no other site's request can carry it.

/** @import { Caller, Role } from "./types.js" */

const ITEM = "hindsight.key";
const ROLES = ["reader", "loader", "admin"];

export const session = {
  /** @type {Caller | null} */
  caller: null,

  get key() {
    return sessionStorage.getItem(ITEM);
  },

  /** @param {string | null} key */
  useKey(key) {
    this.caller = null;
    if (key === null) {
      sessionStorage.removeItem(ITEM);
    } else {
      sessionStorage.setItem(ITEM, key);
    }
  },

  /**
   * Decides only what is offered. The API decides what is allowed.
   * @param {Role} role
   */
  may(role) {
    return this.caller !== null && ROLES.indexOf(this.caller.role) >= ROLES.indexOf(role);
  },

  /** @param {Role} role */
  require(role) {
    if (!this.may(role)) {
      throw new Error(`This page needs a key of the role '${role}'.`);
    }
  },
};
