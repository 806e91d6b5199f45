package dev.hindsight.input.spec;

import dev.hindsight.model.value.ColumnType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One value that a caller wants from each row. Several specs may be filled from the same field of a file.
 *
 * @param name matches a field as {@link dev.hindsight.model.definition.FieldNames} says. A name that starts with {@code _}, such
 *     as {@code _deleted}, matches only fields that do too, and such a field then fills no spec without the
 *     underscore.
 * @param type of the value, or null for a {@link dev.hindsight.model.time.When}
 */
public record FieldSpec(
        String name, List<String> aliases, @Nullable ColumnType type, Role role) {

    /** What the value is to its row. */
    public enum Role {
        /** Part of the business key, which a header must name. */
        KEY,
        /** The time at which the row ends, which may be {@code infinity}. */
        END,
        OTHER
    }

    public FieldSpec(String name, List<String> aliases, @Nullable ColumnType type, boolean key) {
        this(name, aliases, type, key ? Role.KEY : Role.OTHER);
    }

    public static FieldSpec of(String name, ColumnType type) {
        return new FieldSpec(name, List.of(), type, Role.OTHER);
    }

    public static FieldSpec time(String name) {
        return new FieldSpec(name, List.of(), null, Role.OTHER);
    }

    /** A time that also reads {@code infinity}, as the day 9999-12-31. */
    public static FieldSpec end(String name) {
        return new FieldSpec(name, List.of(), null, Role.END);
    }

    public FieldSpec withAliases(List<String> otherNames) {
        return new FieldSpec(name, otherNames, type, role);
    }

    public boolean key() {
        return role == Role.KEY;
    }
}
