package dev.hindsight.model.problem;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * One fault in one row of a batch.
 *
 * @param row counted from 1 among the data rows
 * @param line the line of the file, or the row of the sheet, on which the row starts
 * @param key the key of a source's row, which has no line to be found by
 */
public record RowError(
        long row,
        @Nullable String column,
        @Nullable String value,
        String message,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long line,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String key) {

    public RowError {
        value = value == null ? null : Excerpt.of(value);
        key = key == null ? null : Excerpt.of(key);
    }

    public RowError(long row, @Nullable String column, @Nullable String value, String message) {
        this(row, column, value, message, null, null);
    }

    /** This fault with only its place and its reason, for when values must not be stored. */
    public RowError withoutValues() {
        return new RowError(row, column, null, QuotedValues.removeFrom(message), line, null);
    }

    /** The fault with its place, as in "Row 3, price: Not a number. The row is on line 7." */
    public String describe() {
        return "Row " + row + (column == null ? "" : ", " + column) + ": " + message
                + (line == null ? "" : " The row is on line " + line + ".")
                + (key == null ? "" : " The row's key is " + Excerpt.quoted(key) + ".");
    }
}
