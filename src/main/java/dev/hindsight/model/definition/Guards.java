package dev.hindsight.model.definition;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The settings that keep a suspicious full load out, and that tell when a load is overdue. */
public record Guards(
        RepeatedSnapshot repeatedSnapshot,
        BigDecimal maxDeletePercent,
        BigDecimal maxUpdatePercent,
        @Nullable StaleAfter staleAfter) {

    public enum RepeatedSnapshot {
        REPLACE,
        IGNORE
    }
}
