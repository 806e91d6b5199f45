package dev.hindsight.model.definition;

import dev.hindsight.model.time.Grain;
import java.time.LocalDate;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * The settings by which loads become versions, and by which those are forgotten.
 *
 * @param scdType of every column that states none
 */
public record HistoryRules(
        ScdType scdType,
        Grain grain,
        ZoneId timeZone,
        OnDelete onDelete,
        @Nullable LocalDate firstVersionFrom,
        @Nullable Retention retention) {

    public enum OnDelete {
        CLOSE,
        FLAG
    }
}
