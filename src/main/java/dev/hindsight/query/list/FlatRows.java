package dev.hindsight.query.list;

import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.model.definition.SystemColumn;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.output.FlatColumn;
import dev.hindsight.output.TableColumn;
import dev.hindsight.query.DimensionAtRevision;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Versions as rows of a table. */
public final class FlatRows {

    private final List<FlatColumn> columns;

    public FlatRows(DimensionAtRevision reading) {
        this(FlatColumn.at(reading.definition(), reading.now()));
    }

    private FlatRows(List<FlatColumn> columns) {
        this.columns = columns;
    }

    /** The column that a parameter names. */
    public FlatColumn column(String parameter, String name) {
        return columns.stream()
                .filter(column -> column.name().equals(name))
                .findFirst()
                .orElseThrow(() ->
                        ErrorCode.INVALID_PARAMETER.problem("%s names %s, which is no column. The columns are %s."
                                .formatted(
                                        parameter,
                                        Excerpt.quoted(name),
                                        String.join(", ", TableColumn.names(columns())))));
    }

    /** These columns alone, in this order. */
    public FlatRows only(String parameter, List<String> names) {
        return new FlatRows(names.stream()
                .map(name -> column(parameter, name.strip()))
                .distinct()
                .toList());
    }

    /** The columns, after some leading ones of text. */
    public List<TableColumn> columns(String... leading) {
        return Stream.concat(
                        Stream.of(leading).map(TableColumn::text),
                        columns.stream().map(column -> new TableColumn(column.name(), column.type())))
                .toList();
    }

    public List<@Nullable Object> values(VersionRow row, Object... leading) {
        List<@Nullable Object> values = new ArrayList<>(List.of(leading));
        columns.forEach(column -> values.add(column.value().apply(row)));
        return values;
    }

    /** A row that has nothing but its surrogate key. */
    public List<@Nullable Object> keyAlone(SurrogateKey key, Object... leading) {
        List<@Nullable Object> values = new ArrayList<>(List.of(leading));
        columns.forEach(column -> values.add(column.is(SystemColumn.SURROGATE_KEY) ? key.value() : null));
        return values;
    }
}
