package dev.hindsight.random;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A dimension's definition. The calendar and the layout stay; a scenario may change the rest. */
record Definition(Calendar calendar, Layout layout, Settings settings, List<Column> columns) {

    /** With {@code ownMarkers}, rows give their time and deletes in fields that the definition names. */
    record Layout(boolean compositeKey, boolean ownMarkers) {}

    record Settings(
            int scdType,
            String onDelete,
            @Nullable LocalDate firstVersionFrom,
            @Nullable LocalDate endOfTime,
            String validTo,
            String repeatedSnapshot,
            int maxDeletePercent) {}

    int scdType(Column column) {
        return settings.scdType() == 4 ? 4 : Objects.requireNonNullElse(column.scdType(), settings.scdType());
    }

    /** The columns whose changes open a version. */
    List<Field> versioned() {
        return columns.stream()
                .filter(column -> List.of(2, 4, 6).contains(scdType(column)))
                .map(Column::field)
                .toList();
    }

    boolean sameVersionedValues(Values one, Values other) {
        return versioned().stream().allMatch(field -> one.get(field).equals(other.get(field)));
    }

    @Nullable
    LocalDate firstVersionFrom() {
        boolean byDefault = settings.firstVersionFrom() == null && versioned().isEmpty();
        return byDefault ? LocalDate.of(1900, 1, 1) : settings.firstVersionFrom();
    }

    Values nulls() {
        Values nulls = Values.NONE;
        for (Column column : columns) {
            nulls = nulls.with(column.field(), Values.NULL);
        }
        return nulls;
    }

    boolean has(Field field) {
        return columns.stream().anyMatch(column -> column.field() == field);
    }

    Definition with(Settings changed) {
        return new Definition(calendar, layout, changed, columns);
    }

    Definition adding(Column column) {
        List<Column> more = new ArrayList<>(columns);
        more.add(column);
        return has(column.field()) ? this : withColumns(more);
    }

    /** The last column is never dropped. */
    Definition dropping(Field field) {
        List<Column> rest =
                columns.stream().filter(column -> column.field() != field).toList();
        return rest.isEmpty() ? this : withColumns(rest);
    }

    Definition changing(Field field, UnaryOperator<Column> change) {
        return withColumns(columns.stream()
                .map(column -> column.field() == field ? change.apply(column) : column)
                .toList());
    }

    private Definition withColumns(List<Column> changed) {
        return new Definition(calendar, layout, settings, List.copyOf(changed));
    }
}
