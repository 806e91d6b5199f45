package dev.hindsight.model;

import org.jspecify.annotations.Nullable;

/**
 * One fault in one row of a batch.
 *
 * @param row counted from 1 among the data rows
 */
public record RowError(
        long row, @Nullable String column, @Nullable String value, String message) {

    public RowError {
        value = value == null ? null : Excerpt.of(value);
    }
}
