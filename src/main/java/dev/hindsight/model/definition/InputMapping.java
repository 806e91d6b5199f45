package dev.hindsight.model.definition;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The settings by which a batch is read. They have no effect on loads that are already stored.
 *
 * @param sequenceColumns the fields whose numbers, compared in turn, put a member's rows in order
 * @param deletedValues empty for any true boolean
 * @param skippedValues those of {@code deletedColumn} whose rows say nothing
 * @param loadDefaults load parameters by name, as JSON values
 */
public record InputMapping(
        @Nullable String effectiveColumn,
        List<String> sequenceColumns,
        @Nullable String deletedColumn,
        List<String> deletedValues,
        List<String> skippedValues,
        List<String> ignoredColumns,
        Map<String, Object> loadDefaults) {

    /** This entry in {@link #deletedValues} makes every value a delete, as in a {@code deleted_at} column. */
    public static final String ANY_VALUE = "*";
}
