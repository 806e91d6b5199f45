package dev.hindsight.load.stage;

import dev.hindsight.input.FieldSpec;
import dev.hindsight.input.InputRow;
import dev.hindsight.input.RowSpec;
import dev.hindsight.model.Column;
import dev.hindsight.model.ColumnType;
import dev.hindsight.model.Definition;
import dev.hindsight.model.FieldNames;
import dev.hindsight.model.When;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a load finds a dimension's columns, and the fields that steer a row, in its input. */
final class LoadFields {

    private final Definition definition;
    private final List<FieldSpec> slots = new ArrayList<>();
    private final int effectiveAt;
    private final int validTo;
    private final int deleted;
    private final int effectiveColumn;
    private final int deletedColumn;

    /** A column's slot is its position in the definition. */
    LoadFields(Definition definition) {
        this.definition = definition;
        for (Column column : definition.columns()) {
            add(new FieldSpec(
                    column.name(),
                    column.aliases(),
                    column.type(),
                    definition.key().contains(column.name())));
        }
        effectiveAt = add(FieldSpec.time("_effective_at"));
        validTo = add(FieldSpec.time("_valid_to"));
        deleted = add(FieldSpec.of("_deleted", ColumnType.BOOLEAN));
        effectiveColumn = addNamed(definition.effectiveColumn(), null, effectiveAt);
        deletedColumn = addNamed(
                definition.deletedColumn(),
                definition.deletedValues().isEmpty() ? ColumnType.BOOLEAN : ColumnType.TEXT,
                deleted);
    }

    RowSpec shape(RowSpec.UnknownFields unknown) {
        return new RowSpec(slots, definition.ignoredColumns(), unknown, definition.timeZone());
    }

    @Nullable
    When ownTime(InputRow row) {
        return (When) (row.value(effectiveAt) != null ? row.value(effectiveAt) : row.value(effectiveColumn));
    }

    /** The field that {@link #ownTime} reads, or would. */
    String timeField(InputRow row) {
        return slots.get(row.value(effectiveAt) != null ? effectiveAt : effectiveColumn)
                .name();
    }

    @Nullable
    When validTo(InputRow row) {
        return (When) row.value(validTo);
    }

    boolean isDelete(InputRow row) {
        Object mark = row.value(deletedColumn);
        return Boolean.TRUE.equals(row.value(deleted))
                || Boolean.TRUE.equals(mark)
                || (mark instanceof String text
                        && definition.deletedValues().stream().anyMatch(text.strip()::equalsIgnoreCase));
    }

    /** A field that is also a column goes by that column's aliases too. */
    private int addNamed(@Nullable String name, @Nullable ColumnType type, int otherwise) {
        if (name == null) {
            return otherwise;
        }
        List<String> aliases = definition.columns().stream()
                .map(column -> Stream.concat(Stream.of(column.name()), column.aliases().stream())
                        .toList())
                .filter(names -> names.stream().map(FieldNames::normalize).anyMatch(FieldNames.normalize(name)::equals))
                .findFirst()
                .orElse(List.of());
        return add(new FieldSpec(name, name.startsWith("_") ? List.of() : aliases, type, false));
    }

    private int add(FieldSpec slot) {
        slots.add(slot);
        return slots.size() - 1;
    }
}
