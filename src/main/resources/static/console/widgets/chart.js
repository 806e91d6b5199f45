// @ts-check
// Stacked bars of new, updated and deleted members. Widths are percentages, so text keeps its size at any width.

import { h, svg } from "../lib/dom.js";
import { CHANGES, summary } from "../lib/words.js";

/** @import { Counts } from "../lib/types.js" */

/**
 * @typedef {object} Bar
 * @property {number} at its middle, from 0 to 1
 * @property {Counts} counts
 * @property {string} title
 * @property {() => void} choose for the pointer; the page offers the same to the keyboard
 * @property {boolean} [faded]
 */

const HEADROOM = 18;
const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });

/** @param {Bar} bar */
const total = ({ counts }) => counts.new + counts.updated + counts.deleted;

/**
 * @param {string} name
 * @param {Bar[]} bars
 * @param {{ height: number, slots: number }} size in pixels, and in bars that would fit side by side
 */
export function chart(name, bars, { height, slots }) {
  const top = ceiling(bars.map(total));
  const width = Math.max(0.3, Math.min(3, 64 / slots));
  const pixels = (/** @type {number} */ count) => (count / top) * (height - HEADROOM);

  /**
   * @param {Bar} bar
   * @param {number} index
   */
  function draw(bar, index) {
    const shrink = Math.min(1, top / total(bar));
    // On a narrow screen, the labels of two cut bars in a row would run together.
    const crowded = index > 0 && total(bars[index - 1]) > top;
    const box = { x: `${bar.at * 100 - width / 2}%`, width: `${width}%` };
    let y = height;
    const pieces = CHANGES.filter((change) => bar.counts[change]).map((change) => {
      const size = Math.max(2, pixels(bar.counts[change] * shrink));
      y -= size;
      return svg("rect", { ...box, class: change, y, height: size - 1, rx: 1.5 });
    });
    const label = { x: `${bar.at * 100}%`, y: y - 5 };
    return svg(
      "g",
      { class: bar.faded ? "bar faded" : "bar", onclick: bar.choose },
      svg("title", {}, `${bar.title}: ${summary(bar.counts)}`),
      svg("rect", { ...box, class: "target", y: 0, height }),
      pieces,
      shrink < 1 && svg("rect", { ...box, class: "cut", y: y + 7, height: 3 }),
      shrink < 1 && svg("text", { ...label, class: crowded && "spare" }, COMPACT.format(total(bar))),
      shrink === 1 &&
        slots <= 62 &&
        total(bar) > 0 &&
        svg("text", { ...label, class: "spare" }, COMPACT.format(total(bar))),
    );
  }

  return svg("svg", { class: "chart", width: "100%", height, role: "img", "aria-label": name }, bars.map(draw));
}

export function legend() {
  return h(
    "ul",
    { class: "legend" },
    CHANGES.map((change) => h("li", { class: change }, change)),
  );
}

/**
 * A first load dwarfs all others, so bars far above the usual are cut, and labelled with their size.
 * @param {number[]} totals
 */
function ceiling(totals) {
  const sorted = totals.filter(Boolean).sort((one, other) => one - other);
  const usual = sorted[Math.floor((sorted.length - 1) * 0.9)] ?? 1;
  return Math.min(sorted.at(-1) ?? 1, usual * 1.75);
}
