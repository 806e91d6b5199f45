package dev.hindsight.query.version;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.output.FlatColumn;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.store.SqlFragment;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds a text in any column of a version, in any letter case. */
final class Search {

    private static final int MAX_LENGTH = 200;

    private Search() {}

    /** Timestamps are left out, since their text would depend on the database session's zone. */
    static SqlFragment of(String text, DimensionAtRevision reading) {
        if (text.length() > MAX_LENGTH || !ColumnType.isStorable(text)) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    "search must be up to " + MAX_LENGTH + " characters, with no NUL among them.");
        }
        List<FlatColumn> columns = FlatColumn.at(reading.definition(), reading.now())
                .subList(0, reading.definition().cells().size());
        String texts = columns.stream()
                .filter(column -> column.type() != ColumnType.TIMESTAMP)
                .map(column -> "(" + column.sql() + ")::text")
                .collect(Collectors.joining(", "));
        return SqlFragment.of(
                "exists (select from unnest(array[" + texts + "]::text[]) as searched (cell) where searched.cell ~ ?)",
                text.codePoints().mapToObj(Search::inAnyCase).collect(Collectors.joining()));
    }

    /** The cases are spelt out, since {@code ilike} knows only ASCII letters in a database of the C locale. */
    private static String inAnyCase(int character) {
        return IntStream.of(character, Character.toLowerCase(character), Character.toUpperCase(character))
                .distinct()
                .mapToObj("\\U%08X"::formatted)
                .collect(Collectors.joining("", "[", "]"));
    }
}
