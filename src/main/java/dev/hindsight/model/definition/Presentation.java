package dev.hindsight.model.definition;

import java.time.LocalDate;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The settings by which versions are shown. They change no stored row.
 *
 * @param systemColumns other names for generated columns, by their default names
 */
public record Presentation(
        @Nullable LocalDate endOfTime,
        ValidTo validTo,
        Map<String, String> systemColumns,
        @Nullable String description) {

    public enum ValidTo {
        EXCLUSIVE,
        INCLUSIVE
    }
}
