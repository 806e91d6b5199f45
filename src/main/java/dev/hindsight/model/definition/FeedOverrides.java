package dev.hindsight.model.definition;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The settings of {@link InputMapping} and {@link Guards} in which a feed differs from its dimension. Null is no
 * difference.
 */
public record FeedOverrides(
        @Nullable String effectiveColumn,
        @Nullable List<String> sequenceColumns,
        @Nullable String deletedColumn,
        @Nullable List<String> deletedValues,
        @Nullable List<String> skippedValues,
        @Nullable List<String> ignoredColumns,
        @Nullable Map<String, Object> loadDefaults,
        Guards.@Nullable RepeatedSnapshot repeatedSnapshot,
        @Nullable BigDecimal maxDeletePercent,
        @Nullable BigDecimal maxUpdatePercent,
        @Nullable StaleAfter staleAfter) {

    public static final FeedOverrides NONE =
            new FeedOverrides(null, null, null, null, null, null, null, null, null, null, null);

    InputMapping over(InputMapping dimension) {
        return new InputMapping(
                effectiveColumn == null ? dimension.effectiveColumn() : effectiveColumn,
                Objects.requireNonNullElse(sequenceColumns, dimension.sequenceColumns()),
                deletedColumn == null ? dimension.deletedColumn() : deletedColumn,
                Objects.requireNonNullElse(deletedValues, dimension.deletedValues()),
                Objects.requireNonNullElse(skippedValues, dimension.skippedValues()),
                Objects.requireNonNullElse(ignoredColumns, dimension.ignoredColumns()),
                Objects.requireNonNullElse(loadDefaults, dimension.loadDefaults()));
    }

    Guards over(Guards dimension) {
        return new Guards(
                Objects.requireNonNullElse(repeatedSnapshot, dimension.repeatedSnapshot()),
                Objects.requireNonNullElse(maxDeletePercent, dimension.maxDeletePercent()),
                Objects.requireNonNullElse(maxUpdatePercent, dimension.maxUpdatePercent()),
                staleAfter == null ? dimension.staleAfter() : staleAfter);
    }
}
