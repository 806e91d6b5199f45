// @ts-check
// The parts of the API's answers that the console reads. /v3/api-docs has them in full.

/**
 * @template T
 * @typedef {{ items: T[], next: string | null }} Page
 */

/** @typedef {"reader" | "loader" | "admin"} Role */
/** @typedef {{ role: Role, name: string }} Caller */
/** @typedef {Record<string, unknown>} Values */
/** @typedef {"new" | "updated" | "deleted"} Change */
/** @typedef {Record<Change | "unchanged", number>} Counts */
/** @typedef {{ name: string, type: string, scdType?: number, aliases?: string[], description?: string }} Column */

/**
 * @typedef {object} Definition
 * @property {string[]} key
 * @property {Column[]} columns
 * @property {string} grain
 * @property {string} timeZone
 * @property {string[]} [ignoredColumns]
 * @property {string | null} [effectiveColumn]
 * @property {string | null} [firstVersionFrom]
 * @property {string | null} [description]
 */

/** @typedef {Pick<Definition, "key" | "columns" | "ignoredColumns">} Suggestion */
/** @typedef {Definition & { name: string, revision: number, scdType: number }} Dimension */

/**
 * @typedef {object} Version
 * @property {unknown} surrogateKey
 * @property {Values} key
 * @property {Values} attributes
 * @property {Values} previous
 * @property {Values} current
 * @property {number} version
 * @property {string} validFrom
 * @property {string | null} validTo
 * @property {string | null} deletedAt
 * @property {boolean} isCurrent
 * @property {boolean} isInferred
 */

/**
 * @typedef {object} Observation
 * @property {number | null} loadId
 * @property {string | null} mode
 * @property {boolean} active
 * @property {string} effectiveAt
 * @property {string | null} ownTime
 * @property {boolean} deleted
 * @property {Values} attributes
 */

/**
 * @typedef {object} Load
 * @property {number} id
 * @property {string} mode
 * @property {string} status
 * @property {string | null} effectiveAt
 * @property {string} receivedAt
 * @property {number | null} revision
 * @property {number} rows
 * @property {number} suppressed
 * @property {Counts} members
 * @property {{ added: number, changed: number, removed: number }} versions
 * @property {string | null} label
 * @property {string} loadedBy
 * @property {{ phase: string, rows: number }} [progress]
 * @property {Problem} [problem]
 * @property {{ revertedAt: string, revertedBy: string }} [revert]
 * @property {MemberPreview[]} [sample]
 */

/**
 * @typedef {object} Source
 * @property {string} connection
 * @property {string | null} [table]
 * @property {string | null} [query]
 * @property {string} mode
 * @property {{ column: string } | null} [syncFlag]
 * @property {string | null} [schedule]
 * @property {string | null} nextRun
 * @property {{ loadId: number, status: string, finishedAt: string | null, detail: string | null } | null} lastRun
 */

/** @typedef {{ key: Values, change: Change, before: Version[], after: Version[] }} MemberPreview */
/** @typedef {{ key: Values, change: Change, before: Version | null, after: Version | null }} Difference */
/** @typedef {{ row: number, column: string | null, value: string | null, message: string }} RowError */
/** @typedef {{ code: string, title: string, detail: string, status: number, errors?: RowError[] }} Problem */

export {};
