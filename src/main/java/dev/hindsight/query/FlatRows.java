package dev.hindsight.query;

import dev.hindsight.history.VersionRow;
import dev.hindsight.model.SurrogateKey;
import dev.hindsight.model.SystemColumn;
import dev.hindsight.publish.FlatColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Versions as rows of CSV. */
final class FlatRows {

    private final List<FlatColumn> columns;

    FlatRows(Reading reading) {
        columns = FlatColumn.at(reading.definition(), reading.now());
    }

    /** The names, after some leading ones. */
    List<String> names(String... leading) {
        return Stream.concat(Stream.of(leading), columns.stream().map(FlatColumn::name))
                .toList();
    }

    List<@Nullable Object> values(VersionRow row, Object... leading) {
        List<@Nullable Object> values = new ArrayList<>(List.of(leading));
        columns.forEach(column -> values.add(column.value().apply(row)));
        return values;
    }

    /** A row that has nothing but its surrogate key. */
    List<@Nullable Object> keyAlone(SurrogateKey key, Object... leading) {
        List<@Nullable Object> values = new ArrayList<>(List.of(leading));
        columns.forEach(column ->
                values.add(column.identity().equals(SystemColumn.SURROGATE_KEY.defaultName()) ? key.value() : null));
        return values;
    }
}
