package dev.hindsight.catalog.loads;

import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.FieldNames;
import dev.hindsight.model.problem.RowError;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A row that a load set aside, as it is stored.
 *
 * @param cells as they came; a misshapen row has more or fewer than there are fields, and one that lost them to an erasure has none
 * @param columnIds by the name of each field, and of each error's column, that was one of the dimension's columns then
 */
public record RejectedRow(
        long row,
        List<String> fields,
        List<@Nullable String> cells,
        List<RowError> errors,
        Map<String, Integer> columnIds) {

    /** This row with only its place in its file, and the reasons why it was rejected. */
    public RejectedRow withoutValues() {
        return new RejectedRow(
                row,
                List.of(),
                List.of(),
                errors.stream().map(RowError::withoutValues).toList(),
                Map.of());
    }

    /**
     * This row without the values of these columns, even in a field that has matched one of them only since its load.
     */
    RejectedRow without(List<Column> columns) {
        Map<String, Integer> idsByName = Column.idsByFieldName(columns);
        Map<String, Integer> ids = new HashMap<>(columnIds);
        fields.forEach(field -> ids.computeIfAbsent(field, any -> idsByName.get(FieldNames.normalize(field))));
        return new RejectedRow(row, fields, cells, errors, ids).without(Set.copyOf(idsByName.values()));
    }

    /**
     * This row without the values of the columns with these ids. A misshapen row loses every cell, since any could be
     * one of them.
     */
    public RejectedRow without(Set<Integer> dropped) {
        Predicate<@Nullable String> isDropped =
                name -> name != null && dropped.contains(columnIds.getOrDefault(name, 0));
        if (fields.stream().noneMatch(isDropped)) {
            return this;
        }
        List<Integer> kept = IntStream.range(0, fields.size())
                .filter(index -> !isDropped.test(fields.get(index)))
                .boxed()
                .toList();
        List<@Nullable String> keptCells = new ArrayList<>();
        if (cells.size() == fields.size()) {
            kept.forEach(index -> keptCells.add(cells.get(index)));
        }
        List<RowError> keptErrors = errors.stream()
                .map(error -> isDropped.test(error.column())
                        ? new RowError(
                                row,
                                null,
                                null,
                                "A value that has since been dropped or erased was bad.",
                                error.line(),
                                error.key())
                        : error)
                .toList();
        return new RejectedRow(row, kept.stream().map(fields::get).toList(), keptCells, keptErrors, columnIds);
    }
}
