package dev.hindsight.model.definition;

import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** The generated columns of CSV and SQL. A definition may give them other names. */
public enum SystemColumn {
    SURROGATE_KEY,
    VERSION_NUMBER,
    VALID_FROM,
    VALID_TO,
    IS_CURRENT,
    IS_DELETED,
    DELETED_AT,
    IS_INFERRED,
    ROW_ADDED_AT,
    ROW_UPDATED_AT,
    ISSUED_KEY,
    SNAPSHOT_DATE;

    /** The columns that every version has. The other two are each the first column of one SQL relation. */
    public static Set<SystemColumn> ofVersions() {
        return EnumSet.range(SURROGATE_KEY, ROW_UPDATED_AT);
    }

    public String defaultName() {
        return name().toLowerCase(Locale.ROOT);
    }
}
