// @ts-check
// The API's options for a load, in the console's words.

/**
 * @typedef {object} Option
 * @property {string} name the API's parameter
 * @property {string} label
 * @property {string} usual what happens without it
 * @property {[value: string, label: string][]} [choices] otherwise it is typed
 * @property {RegExp} [alsoFor] matches refusals that it answers though they do not name it
 * @property {boolean} [forRows] whether it helps only where the refusal names rows
 * @property {RegExp} [files] matches the names of the files that it suits
 */

const TEXT_TABLES = /\.(csv|tsv|tab|txt|psv)(\.gz)?$|\.zip$/i;
const WORKBOOKS = /\.xls[xm](\.gz)?$|\.zip$/i;

/** @type {Option[]} */
export const READING = [
  {
    name: "dateOrder",
    label: "03/05/2023 means",
    usual: "What the file shows",
    choices: [
      ["dmy", "3 May: day first"],
      ["mdy", "March 5: month first"],
    ],
  },
  {
    name: "decimalSeparator",
    label: "Decimals follow",
    usual: "What the file shows",
    choices: [
      [".", "A point: 1,234.5"],
      [",", "A comma: 1.234,5"],
    ],
  },
  {
    name: "charset",
    label: "Character set",
    usual: "UTF-8",
    choices: [
      ["windows-1252", "Western (Windows-1252)"],
      ["windows-1250", "Central European (Windows-1250)"],
      ["windows-1251", "Cyrillic (Windows-1251)"],
      ["shift_jis", "Japanese (Shift JIS)"],
      ["gb18030", "Chinese (GB 18030)"],
      ["utf-16le", "UTF-16"],
    ],
  },
  {
    name: "sheet",
    label: "Sheet",
    usual: "The first",
    alsoFor: /sheet|header|malformed-body|-column/,
    files: WORKBOOKS,
  },
  { name: "delimiter", label: "Separator", usual: "Found from the header", alsoFor: /delimiter/, files: TEXT_TABLES },
  { name: "header", label: "Field names, if the file has none", usual: "Such as id,name,,city", files: TEXT_TABLES },
  {
    name: "epoch",
    label: "Times that are numbers count",
    usual: "Refuse",
    choices: [
      ["seconds", "Seconds since 1970"],
      ["millis", "Milliseconds since 1970"],
      ["micros", "Microseconds since 1970"],
    ],
  },
  { name: "nullValue", label: "Text that means null", usual: "Such as N/A" },
  { name: "quote", label: "Quotes", usual: "Enclose a cell", choices: [["none", "Read quotes as text"]] },
  { name: "skipFooter", label: "Rows of totals or notes at the end", usual: "None", alsoFor: /skipFooter/ },
  { name: "rowsAt", label: "Where in the JSON the rows are", usual: "At the top" },
  { name: "format", label: "The JSON holds", usual: "Rows", choices: [["debezium", "Debezium events"]] },
  { name: "table", label: "Table of the events", usual: "The only one" },
];

/**
 * For an upload and for a source's run alike.
 * @type {Option[]}
 */
export const LOADING = [
  {
    name: "duplicates",
    label: "Rows with the same key",
    usual: "Refuse",
    choices: [
      ["last", "Keep the last"],
      ["first", "Keep the first"],
    ],
  },
  { name: "unknown", label: "Fields that match no column", usual: "Refuse", choices: [["ignore", "Ignore them"]] },
  {
    name: "missing",
    label: "Columns that the rows lack",
    usual: "Refuse",
    choices: [
      ["keep", "Keep their values"],
      ["null", "Make them null"],
    ],
  },
  { name: "nulls", label: "Empty cells", usual: "Make the value null", choices: [["keep", "Keep the old value"]] },
  {
    name: "maxRejects",
    label: "Bad rows",
    usual: "Refuse",
    alsoFor: /^(invalid-value|missing-time|future-time|duplicate-key|overlap|key-conflict) (?!.*(?:To make it text|only sums the others))/,
    forRows: true,
    choices: [["100000", "Set them aside"]],
  },
  {
    name: "allowMassDelete",
    label: "Many members missing",
    usual: "Refuse",
    choices: [["true", "Delete them: the file is whole"]],
  },
  {
    name: "allowMassUpdate",
    label: "Many members changed",
    usual: "Refuse",
    choices: [["true", "Change them: the file is right"]],
  },
  { name: "allowFuture", label: "Times in the future", usual: "Refuse", choices: [["true", "Accept them"]] },
];

/** @type {Option[]} */
export const HISTORY_FIELDS = [
  { name: "fromColumn", label: "Field with a row’s start", usual: "valid_from" },
  { name: "toColumn", label: "Field with its end", usual: "valid_to" },
  { name: "surrogateKeyColumn", label: "Field with the keys that facts hold", usual: "surrogate_key, or new keys" },
];

/** @type {Option[]} */
export const ENDS = [
  {
    name: "toInclusive",
    label: "A row’s end is",
    usual: "As the definition says",
    choices: [
      ["true", "Its last valid moment"],
      ["false", "The first moment after it"],
    ],
  },
  { name: "openEnd", label: "A date that means no end", usual: "Any from 2079 on" },
  { name: "overlaps", label: "Rows that overlap", usual: "Refuse", choices: [["trim", "Trim each to the next"]] },
];

/** @type {Option} */
export const BACKDATING = {
  name: "allowBackdate",
  label: "A date before the last run’s",
  usual: "Refuse",
  choices: [["true", "Store today’s rows under it"]],
};

export const IMPORT_LABEL = "Import it as a history table";

const ALL = [...READING, ...LOADING, ...HISTORY_FIELDS, ...ENDS, BACKDATING];

/** A value ends before the punctuation of its sentence, unless it is itself a point or a comma. */
const ADVICE = new RegExp(
  String.raw`(?:\b([Ss]end(?: a file with| it with)?|[Aa]dd) )?\b(${ALL.map(({ name }) => name).join("|")})=(\S*?)(?=[.,;]?(?:\s|$))`,
  "g",
);

/** Of the names that stand alone, only those with a capital cannot be ordinary words. */
const BARE_NAME = new RegExp(
  String.raw`(?<=\s)(${ALL.flatMap(({ name }) => (/[A-Z]/.test(name) ? name : [])).join("|")})(?=[.,]?(?:\s|$))`,
  "g",
);

/**
 * The values that a message advises, by option.
 * @param {string} message
 */
export const advisedIn = (message) => new Map([...message.matchAll(ADVICE)].map(([, , name, value]) => [name, value]));

/**
 * The service advises in the API's terms: "send allowMassDelete=true". This names the console's control instead.
 * @param {string} message
 */
export function inPageWords(message) {
  return message
    .replace(/max(?:Delete|Update)Percent is ([\d.]*\d)/g, "the definition allows $1%")
    .replace(/ \(maxRejects\)/g, "")
    .replace(/\bin ignoredColumns\b/g, "in the definition’s ignoredColumns")
    .replace(/\ban effectiveAt\b/g, "a date in “As of”")
    .replace(/^effectiveAt /, "“As of” ")
    .replace(/^businessDate is\b/, "The business date is")
    .replace(/state\s+(?:its|the) charset, as in '[^']*'/g, "choose its character set")
    .replace(/, or give the part a Content-Type, as in curl -F '[^']*'/g, "")
    .replace(/needs its own Content-Type, and gzip needs '[^']*'/g, "needs its usual ending, and gzip needs .gz")
    .replace(/need their own Content-Type/g, "need their usual endings")
    .replace(/check the Content-Type/g, "check the ending of the file’s name")
    .replace(/without 'Content-Encoding: gzip'/g, "without .gz in its name")
    .replace(/, as curl does with --data-binary/g, "")
    .replace(/; an Idempotency-Key makes[^.]*/g, "")
    .replace(/ (?:Declare \w+ with PUT first|GET its loads to see which it has)\./g, "")
    .replace(/, declare this definition, and send the table[^.]*/g, "")
    .replace(/decimalSeparator=\. or decimalSeparator=,/g, "“Decimals follow”")
    .replace(/\b([Ss])end (?:(?:it|them|a history table) with )?mode=import(?:&[^,.]*)?/g, (_, first) =>
      [first === "S" ? "Choose" : "choose", `“${IMPORT_LABEL}”`].join(" "),
    )
    .replace(/\bmode=import(?:&[^,.]*)?/g, `“${IMPORT_LABEL}”`)
    .replace(ADVICE, (_, /** @type {string | undefined} */ verb, name, value) => {
      const { label, choices } = /** @type {Option} */ (ALL.find((option) => option.name === name));
      const choice = choices?.find(([candidate]) => candidate === value)?.[1];
      const control = choice ? `“${choice}”` : value ? `${value} for “${label}”` : `“${label}”`;
      return verb ? `${/^[A-Z]/.test(verb) ? "Choose" : "choose"} ${control}` : control;
    })
    .replace(BARE_NAME, (name) => `“${ALL.find((option) => option.name === name)?.label}”`);
}
