// @ts-check
// A JavaScript number holds about 15 digits. One that would not print as it was sent is kept as raw JSON instead.

const Json = /** @type {JSON & { rawJSON(text: string): unknown }} */ (JSON);

export const readsNumbersExactly = "rawJSON" in JSON;

/** @param {string} text */
export function parseExactly(text) {
  return JSON.parse(text, (_, value, /** @type {any} */ context = {}) =>
    typeof value === "number" && String(value) !== context.source ? Json.rawJSON(context.source) : value,
  );
}

/**
 * A value as the API takes it in a URL.
 * @param {unknown} value
 */
export function spell(value) {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/**
 * The API spells equal values alike.
 * @param {unknown} one
 * @param {unknown} other
 */
export function same(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}
