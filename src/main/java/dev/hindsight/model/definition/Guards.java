package dev.hindsight.model.definition;

import java.math.BigDecimal;

/** The settings that keep a suspicious full load out. */
public record Guards(RepeatedSnapshot repeatedSnapshot, BigDecimal maxDeletePercent, BigDecimal maxUpdatePercent) {

    public enum RepeatedSnapshot {
        REPLACE,
        IGNORE
    }
}
