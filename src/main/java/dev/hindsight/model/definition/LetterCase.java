package dev.hindsight.model.definition;

import java.util.Locale;

/** The case into which a text column's values are put. */
public enum LetterCase {
    LOWER,
    UPPER;

    String apply(String text) {
        return this == LOWER ? text.toLowerCase(Locale.ROOT) : text.toUpperCase(Locale.ROOT);
    }
}
