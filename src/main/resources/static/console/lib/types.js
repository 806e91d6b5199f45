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
/** @typedef {{ added: number, changed: number, removed: number }} VersionCounts */
/** @typedef {{ name: string, enriches?: boolean, until?: string | null }} Feed */
/** @typedef {{ name: string, dimension: string, columns: string[] }} Reference */

/**
 * @typedef {object} Column
 * @property {string} name
 * @property {string} type
 * @property {string} [from]
 * @property {number} [scdType]
 * @property {boolean} [nullable]
 * @property {string} [letterCase]
 * @property {string[]} [feeds]
 * @property {string[]} [aliases]
 * @property {string} [description]
 */

/**
 * @typedef {object} Definition
 * @property {string[]} key
 * @property {Column[]} columns
 * @property {Reference[]} [references]
 * @property {string} grain
 * @property {string} timeZone
 * @property {string[]} [ignoredColumns]
 * @property {string | null} [effectiveColumn]
 * @property {string | null} [deletedColumn]
 * @property {string[]} [deletedValues]
 * @property {Values} [loadDefaults]
 * @property {string | null} [endOfTime]
 * @property {string | null} [firstVersionFrom]
 * @property {string} [retention]
 * @property {string} [horizon]
 * @property {string | null} [description]
 */

/** @typedef {Omit<Definition, "grain" | "timeZone"> & { import?: { parameters: Values, advice: string }, doubts?: string[] }} Suggestion */

/**
 * `known` is the console's own: the earlier time that the pages are turned back to.
 * @typedef {Definition & { name: string, revision: number, scdType: number, feeds: Feed[], known?: Known }} Dimension
 */
/** @typedef {{ at: string, revision: number }} Known */
/** @typedef {Record<"columns" | "feeds", Record<string, string>>} Renames */
/** @typedef {{ dimension: string, members: Counts, versions: VersionCounts }} Follower */
/** @typedef {{ renames?: Renames, suggestedAliases?: Record<string, string>, followers?: Follower[] }} Planned */
/** @typedef {Dimension & Planned & { members: Counts, versions: VersionCounts, losses?: string[], lostKeys: number }} Redefinition */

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
 * @property {string | null} feed
 * @property {boolean} active
 * @property {string} effectiveAt
 * @property {string | null} ownTime
 * @property {string | null} validTo
 * @property {boolean} deleted
 * @property {boolean} rejected
 * @property {Values} attributes
 */

/**
 * @typedef {object} Origin
 * @property {string} from
 * @property {string | null} feed
 * @property {Change | "corrected" | "correction-ended" | "feed-ended" | "merged"} change
 * @property {string | null} reference
 * @property {string} dimension
 * @property {number | null} loadId
 * @property {number | null} opens
 * @property {number | null} deletes
 * @property {Values} attributes
 */

/** @typedef {{ merged: number, unmerged: number, unchanged: number, unmatched: number }} MergeCounts */

/**
 * @typedef {object} Load
 * @property {number} id
 * @property {string | null} feed null for merges
 * @property {string} mode
 * @property {string} status
 * @property {string} origin
 * @property {string | null} effectiveAt
 * @property {string} receivedAt
 * @property {number | null} revision
 * @property {number} rows
 * @property {number} suppressed
 * @property {Counts} members
 * @property {Counts} [sincePrevious]
 * @property {number} [unmatched]
 * @property {MergeCounts} [merges]
 * @property {VersionCounts} versions
 * @property {Follower[]} followers
 * @property {number} rejected
 * @property {boolean} deletesHeld
 * @property {number | null} supersedes
 * @property {{ kept: number, retired: number }} [keys]
 * @property {{ overlaps: number, gaps: number, deletes: number }} [ends]
 * @property {string | null} label
 * @property {string} loadedBy
 * @property {{ phase: string, rows: number }} [progress]
 * @property {Problem} [problem]
 * @property {{ revision: number, revertedAt: string, revertedBy: string }} [revert]
 * @property {MemberPreview[]} [sample]
 * @property {Reject[]} [rejects]
 * @property {{ kind: string, key: Values, row: number, end: string | null, nextStart: string }[]} [unmetEnds]
 */

/**
 * @typedef {object} Source
 * @property {string} connection
 * @property {string | null} [table]
 * @property {string | null} [query]
 * @property {string} mode
 * @property {{ column: string } | null} [syncFlag]
 * @property {{ column: string } | null} [watermark]
 * @property {string | null} [schedule]
 * @property {string | null} nextRun
 * @property {{ loadId: number | null, status: string, finishedAt: string | null, detail: string | null } | null} lastRun
 */

/**
 * @typedef {object} Target
 * @property {string} id
 * @property {string} connection
 * @property {string} table
 * @property {string} relation
 * @property {number | null} revision
 * @property {"current" | "behind" | "failed"} status
 * @property {string | null} detail
 * @property {string[]} [warnings]
 * @property {string | null} checkedAt
 * @property {{ table: string, keyColumn: string }[]} [facts]
 * @property {string} [minInterval] only an Iceberg target has it
 * @property {string} [metadataLocation]
 */

/**
 * @typedef {object} StatusItem
 * @property {string} dimension
 * @property {string | null} feed
 * @property {string | null} target
 * @property {"failed" | "stale" | "behind" | "ok"} state
 * @property {string | null} detail
 * @property {string | null} [lastEffectiveAt]
 * @property {number | null} [lastLoadId]
 * @property {number} [rejected]
 */

/**
 * @typedef {object} Status
 * @property {boolean} healthy
 * @property {StatusItem[]} items
 * @property {{ dimension: string, detail: string }[]} overdueRetentions
 * @property {{ table: string }[]} skippedTables
 */

/** @typedef {{ key: Values, into: Values, survivor: Values, at: string, loadId: number }} Merge */

/** @typedef {{ key: Values, change: Change, before: Version[], after: Version[] }} MemberPreview */
/** @typedef {{ key: Values, change: Change, before: Version | null, after: Version | null }} Difference */
/** @typedef {{ row: number, line?: number, key?: string, column: string | null, value: string | null, message: string }} RowError */
/** @typedef {{ row: number, fields: Record<string, string | null>, errors: RowError[] }} Reject */
/** @typedef {{ code: string, title: string, detail: string, status: number, errors?: RowError[] }} Problem */

export {};
