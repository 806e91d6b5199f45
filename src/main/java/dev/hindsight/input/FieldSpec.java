package dev.hindsight.input;

import dev.hindsight.model.ColumnType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One value that a caller wants from each row. One field may fill several slots.
 *
 * @param name matches a field as {@link dev.hindsight.model.FieldNames} says. A name that starts with {@code _}, such
 *     as {@code _deleted}, matches only fields that do too, and such a field then fills no slot without the
 *     underscore.
 * @param type of the value, or null for a {@link dev.hindsight.model.When}
 * @param key whether the slot is part of the business key, which a header must name
 */
public record FieldSpec(
        String name, List<String> aliases, @Nullable ColumnType type, boolean key) {

    public static FieldSpec of(String name, ColumnType type) {
        return new FieldSpec(name, List.of(), type, false);
    }

    public static FieldSpec time(String name) {
        return new FieldSpec(name, List.of(), null, false);
    }
}
