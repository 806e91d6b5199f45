package dev.hindsight.history.keys;

/**
 * A row as it was before a revision changed or removed it.
 *
 * @param retired whether no version holds its key now
 */
public record PastRow(VersionRow row, long replacedRevision, boolean retired) {}
