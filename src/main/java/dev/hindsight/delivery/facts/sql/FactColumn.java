package dev.hindsight.delivery.facts.sql;

import dev.hindsight.model.value.ColumnType;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table of facts, as its database's catalog describes it.
 *
 * @param sqlType as a message should name it
 * @param collation null unless its text has one that a comparison must name
 * @param isDerived whether the database generates it, or a target writes it as part of its table
 * @param updatesItself whether the database sets it to the present time whenever its row is written
 */
public record FactColumn(
        String name, Kind kind, String sqlType, @Nullable String collation, boolean isDerived, boolean updatesItself) {

    public enum Kind {
        INTEGER,
        /** An integer that cannot be -1. */
        UNSIGNED,
        DECIMAL,
        TEXT,
        UUID,
        BOOLEAN,
        DATE,
        /** A timestamp with no zone. */
        LOCAL_TIME,
        INSTANT,
        OTHER
    }

    public boolean isNumber() {
        return kind == Kind.INTEGER || kind == Kind.UNSIGNED || kind == Kind.DECIMAL;
    }

    public boolean isTimestamp() {
        return kind == Kind.LOCAL_TIME || kind == Kind.INSTANT;
    }

    /** Whether its values can be compared with those of a dimension's column. */
    public boolean canHold(ColumnType type) {
        return switch (type) {
            case TEXT -> kind == Kind.TEXT || kind == Kind.UUID || isNumber();
            case INTEGER, DECIMAL -> isNumber();
            case BOOLEAN -> kind == Kind.BOOLEAN;
            case DATE -> kind == Kind.DATE;
            case TIMESTAMP -> isTimestamp();
            case JSON -> false;
        };
    }
}
