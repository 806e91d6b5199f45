// @ts-check
// The parent of the demo's customers: sales territories, which form a tree.

export const TERRITORIES = "demo_territories";

export const TERRITORIES_DEFINITION = {
  description: "Invented sales territories, which the demo’s customers follow.",
  key: ["code"],
  grain: "day",
  references: [{ name: "within", dimension: TERRITORIES, columns: ["within_code"] }],
  columns: [{ name: "code" }, { name: "name" }, { name: "within_code" }],
};

/** Those that have customers. The first is the one that is renamed. */
export const CUSTOMER_CODES = ["NOR", "BAL", "IBE", "ALP"];

export const TERRITORY_LOADS = [
  {
    day: 0,
    mode: "full",
    label: "territories",
    rows: [
      ["EU", "Europe", null],
      ["N", "North", "EU"],
      ["S", "South", "EU"],
      ["NOR", "Scandinavia", "N"],
      ["BAL", "Baltics", "N"],
      ["IBE", "Iberia", "S"],
      ["ALP", "Alps", "S"],
    ].map(([code, name, within_code]) => ({ code, name, within_code })),
  },
  { day: 12, mode: "incremental", label: "Scandinavia is renamed", rows: [{ code: "NOR", name: "Nordics" }] },
  { day: 22, mode: "incremental", label: "the Alps move to the North", rows: [{ code: "ALP", within_code: "N" }] },
];
