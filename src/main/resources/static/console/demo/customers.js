// @ts-check
// Invents the demo's loads. The same seed always gives the same ones.

import { CUSTOMER_CODES, TERRITORIES } from "./territories.js";

/** @import { Values } from "../lib/types.js" */
/** @typedef {Values & { id: number }} Row */
/** @typedef {{ day: number, feed?: string, mode: string, label: string, rows: Row[] }} DemoLoad */

export const DEFINITION = {
  description: "Invented customers from two systems, to try Hindsight on.",
  key: ["id"],
  grain: "day",
  timeZone: "UTC",
  feeds: [{ name: "crm" }, { name: "billing", enriches: true, loadDefaults: { maxRejects: 5 } }],
  references: [{ name: "territory", dimension: TERRITORIES, columns: ["territory_code"] }],
  columns: [
    { name: "id", type: "integer" },
    { name: "name", type: "text", scdType: 1, feeds: ["crm"] },
    { name: "city", type: "text", feeds: ["crm"] },
    { name: "plan", type: "text", scdType: 6, feeds: ["crm"] },
    { name: "seats", type: "integer", feeds: ["crm"] },
    { name: "territory_code", type: "text", feeds: ["crm"] },
    { name: "territory", from: "territory.name" },
    { name: "credit_limit", type: "decimal", feeds: ["billing"] },
  ],
};

export const DAYS = 30;
export const FIRST_ID = 101;
export const BAD_LABEL = "billing export, in cents by mistake";

/** The CRM has this customer a second time, under the next id. */
export const MERGED_ID = 102;

/** This customer names a territory that does not exist. */
const ORPHAN_ID = 107;

const MERGE_DAY = 18;
const CUSTOMERS = 40;
const LATE = { day: 11, arrives: 16 };
const BAD_DAY = 25;
const FULL_DAYS = [0, 7, 14, 21];
const BILLING_DAYS = [0, 6, 13, 23];
const BAD_ROWS_DAY = 13;

const STEMS =
  "Alderwick Brumble Corvane Dunlow Elmsket Farrowby Glimmet Halcott Inklow Jorvel Kestrane Lumbry Marlbeck Norvane Ostrel Pindle Quillon Rushmere Sorrelby Tindrel Umberly Vantrel Wexmoor".split(
    " ",
  );
const TRADES = "Foods Freight Optics Textiles Timber Ceramics Cycles Books Marine Tools Dairy".split(" ");
const CITIES = "Oslo Lisbon Kraków Turin Ghent Tallinn Leeds Lyon Malmö Graz Porto Zürich".split(" ");
const PLANS = ["Starter", "Team", "Business", "Enterprise"];

/** The first customer's life is set, so that there is one with every kind of change to point at. */
const STORY = new Map([
  [4, { plan: "Team", seats: 25 }],
  [9, { city: "Lisbon" }],
  [15, { _deleted: true }],
  [20, { ...customer(FIRST_ID), city: "Lisbon", plan: "Business", seats: 60 }],
]);

/**
 * Park and Miller's generator.
 * @param {number} seed
 */
function randomFrom(seed) {
  let state = (seed * 7_654_321) % 2_147_483_647;
  const below = (/** @type {number} */ bound) => (state = (state * 48_271) % 2_147_483_647) % bound;
  return { below, pick: /** @type {<T>(items: T[]) => T} */ (items) => items[below(items.length)] };
}

/** @param {number} id */
function customer(id) {
  if (id === MERGED_ID + 1) {
    return { ...invented(MERGED_ID), id };
  }
  return id === ORPHAN_ID ? { ...invented(id), territory_code: "BENELUX" } : invented(id);
}

/** @param {number} id */
function invented(id) {
  const { below, pick } = randomFrom(id);
  return {
    id,
    name: `${STEMS[(id - FIRST_ID) % STEMS.length]} ${TRADES[id % TRADES.length]}`,
    city: id === FIRST_ID ? CITIES[0] : pick(CITIES),
    plan: id === FIRST_ID ? PLANS[0] : pick(PLANS),
    seats: 5 + below(20) * 5,
    territory_code: CUSTOMER_CODES[(id - FIRST_ID) % CUSTOMER_CODES.length],
  };
}

/**
 * One day's news, as incremental rows that name only what changed.
 * @param {number} seed
 * @param {number[]} living
 * @param {number} nextId
 * @returns {Row[]}
 */
export function randomChanges(seed, living, nextId) {
  const { below, pick } = randomFrom(seed);
  const others = living.filter((id) => ![FIRST_ID, MERGED_ID, MERGED_ID + 1].includes(id));
  const touched = new Set(others.length ? Array.from({ length: 2 + below(6) }, () => pick(others)) : []);
  const change = () =>
    pick([{ city: pick(CITIES) }, { plan: pick(PLANS), seats: 5 + below(40) * 5 }, { seats: 5 + below(40) * 5 }]);
  return [
    ...[...touched].map((id) => ({ id, ...(below(10) === 0 ? { _deleted: true } : change()) })),
    ...Array.from({ length: pick([0, 0, 1, 1, 2]) }, (_, index) => customer(nextId + index)),
  ];
}

/**
 * What billing holds on a day. Each customer's limit is reviewed every few weeks.
 * @param {number} id
 * @param {number} day
 */
function account(id, day) {
  const reviews = Math.floor((day + (id % 20)) / 20);
  return { id, credit_limit: 1000 + randomFrom(id + 500 * reviews).below(40) * 250 };
}

/**
 * @param {number[]} ids
 * @param {number} day
 * @returns {DemoLoad}
 */
function billingExtract(ids, day) {
  /** @type {Row[]} */
  const rows = ids.map((id) => account(id, day));
  if (day === BAD_ROWS_DAY) {
    ["on hold", "#REF!", "see contract"].forEach((text, index) => (rows[3 + 7 * index].credit_limit = text));
  }
  return { day, feed: "billing", mode: "full", label: "nightly accounts", rows };
}

/**
 * The CRM's weekly extracts and daily changes, and billing's extracts, in the order of their arrival.
 * @returns {DemoLoad[]}
 */
export function month() {
  /** @type {Map<number, Row>} */
  const living = new Map();
  let nextId = FIRST_ID;
  /** @type {DemoLoad[]} */
  const loads = [];

  for (let day = 0; day < DAYS; day++) {
    /** @type {Row[]} */
    const news =
      day === 0
        ? Array.from({ length: CUSTOMERS }, (_, index) => customer(nextId + index))
        : randomChanges(1000 + day, [...living.keys()], nextId);
    if (STORY.has(day)) {
      news.push({ id: FIRST_ID, ...STORY.get(day) });
    }
    if (day === MERGE_DAY) {
      news.push({ id: MERGED_ID + 1, _deleted: true });
    }
    for (const row of news) {
      nextId = Math.max(nextId, row.id + 1);
      if (row._deleted) {
        living.delete(row.id);
      } else {
        living.set(row.id, { ...living.get(row.id), ...row });
      }
    }
    loads.push(
      FULL_DAYS.includes(day)
        ? { day, feed: "crm", mode: "full", label: "weekly extract", rows: [...living.values()] }
        : {
            day,
            feed: "crm",
            mode: "incremental",
            label: day === LATE.day ? "daily changes, held up" : "daily changes",
            rows: news,
          },
    );
    if (BILLING_DAYS.includes(day)) {
      loads.push(billingExtract([...living.keys()], day));
    }
    if (day === MERGE_DAY) {
      loads.push({ day, mode: "merge", label: "a duplicate", rows: [{ id: MERGED_ID + 1, _into_id: MERGED_ID }] });
    }
    if (day === BAD_DAY) {
      const damaged = [...living.keys()].filter((id) => id % 2 === 1);
      const rows = damaged.map((id) => ({ id, credit_limit: account(id, day).credit_limit * 100 }));
      loads.push({ day, feed: "billing", mode: "incremental", label: BAD_LABEL, rows });
    }
  }
  const arrival = (/** @type {DemoLoad} */ { day }) => (day === LATE.day ? LATE.arrives : day);
  return loads.toSorted((one, other) => arrival(one) - arrival(other));
}
