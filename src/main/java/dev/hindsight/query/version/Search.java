package dev.hindsight.query.version;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.output.FlatColumn;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.store.SqlFragment;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds a text in any column of a version, in any letter case. */
final class Search {

    private static final int MAX_LENGTH = 200;

    /** A letter may have more than two cases, as σ has ς and Σ, and i has İ. */
    private static final Map<Integer, List<Integer>> OTHER_CASES = IntStream.rangeClosed(0, Character.MAX_CODE_POINT)
            .filter(character -> folded(character) != character)
            .boxed()
            .collect(Collectors.groupingBy(Search::folded));

    private Search() {}

    /** Timestamps are left out, since their text would depend on the database session's zone. */
    static SqlFragment of(String text, DimensionAtRevision reading) {
        if (text.length() > MAX_LENGTH || !ColumnType.isStorable(text)) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    "search must be up to " + MAX_LENGTH + " characters, with no NUL among them.");
        }
        List<FlatColumn> columns = FlatColumn.at(reading.definition(), reading.now())
                .subList(0, reading.definition().cells().size());
        List<String> texts = Stream.concat(
                        columns.stream()
                                .filter(column -> column.type() != ColumnType.TIMESTAMP)
                                .map(Search::asText),
                        wholeKeys(reading.definition().key(), columns))
                .toList();
        String pattern = text.codePoints().mapToObj(Search::inAnyCase).collect(Collectors.joining());
        return new SqlFragment(
                texts.stream().map(cell -> " or " + cell + " ~ ?").collect(Collectors.joining("", "(false", ")")),
                Collections.nCopies(texts.size(), pattern));
    }

    /** A key of several columns, as people type it. */
    private static Stream<String> wholeKeys(List<String> key, List<FlatColumn> columns) {
        String parts = key.stream()
                .flatMap(name -> columns.stream().filter(column -> column.name().equals(name)))
                .map(Search::asText)
                .collect(Collectors.joining(", "));
        return key.size() == 1
                ? Stream.empty()
                : Stream.of(",", ", ", " ").map(separator -> "concat_ws('%s', %s)".formatted(separator, parts));
    }

    private static String asText(FlatColumn column) {
        return "(" + column.sql() + ")::text";
    }

    /** The cases are spelt out, since {@code ilike} knows only ASCII letters in a database of the C locale. */
    private static String inAnyCase(int character) {
        int folded = folded(character);
        return Stream.concat(Stream.of(folded), OTHER_CASES.getOrDefault(folded, List.of()).stream())
                .map("\\U%08X"::formatted)
                .collect(Collectors.joining("", "[", "]"));
    }

    private static int folded(int character) {
        return Character.toLowerCase(Character.toUpperCase(character));
    }
}
