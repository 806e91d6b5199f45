package dev.hindsight.model.definition;

import java.util.Locale;
import java.util.stream.Stream;

/** The case into which a text column's values are put. */
public enum LetterCase {
    LOWER,
    UPPER;

    /** A value as it is, and as a column of either case would hold it. */
    public static Stream<Object> spellingsOf(Object value) {
        return value instanceof String text ? Stream.of(text, LOWER.apply(text), UPPER.apply(text)) : Stream.of(value);
    }

    String apply(String text) {
        return this == LOWER ? text.toLowerCase(Locale.ROOT) : text.toUpperCase(Locale.ROOT);
    }
}
