package dev.hindsight.model.value;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.ZoneId;

/**
 * The value types. Each has one canonical Java form, so that {@code equals} compares by meaning.
 */
public enum ColumnType {
    /** A {@link String} with no NUL and no half of a surrogate pair. */
    TEXT,
    /** A {@link Long}. */
    INTEGER,
    /** A {@link BigDecimal} without trailing zeros. */
    DECIMAL,
    /** A {@link Boolean}. */
    BOOLEAN,
    /** A {@link LocalDate} in the years 1 to 9999. */
    DATE,
    /** An {@link java.time.Instant} in whole microseconds, which is in the years 1 to 9999 in some time zone. */
    TIMESTAMP,
    /** A {@link JsonValue}. */
    JSON;

    /** The one spelling of a canonical value of any type. */
    public static String text(Object value) {
        return value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
    }

    /** Whether PostgreSQL can store the text as it is: it has no NUL and no half of a surrogate pair. */
    public static boolean isStorable(String text) {
        return text.indexOf(0) < 0 && StandardCharsets.UTF_8.newEncoder().canEncode(text);
    }

    public boolean widensTo(ColumnType wider) {
        return wider == this
                || wider == TEXT
                || (this == INTEGER && wider == DECIMAL)
                || (this == DATE && wider == TIMESTAMP)
                || (this == TEXT && wider == JSON);
    }

    /** A value of a type that {@linkplain #widensTo widens to} this one, as a value of this one. */
    public Object widen(Object value, ZoneId zone) {
        if (this == DECIMAL && value instanceof Long whole) {
            return BigDecimal.valueOf(whole).stripTrailingZeros();
        }
        if (this == TIMESTAMP && value instanceof LocalDate date) {
            return date.atStartOfDay(zone).toInstant();
        }
        if (this == JSON && value instanceof String text) {
            return JsonValue.ofText(text);
        }
        return this == TEXT ? text(value) : value;
    }
}
