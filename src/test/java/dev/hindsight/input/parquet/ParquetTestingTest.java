package dev.hindsight.input.parquet;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.hindsight.input.Reading;
import dev.hindsight.testing.DuckDb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Reads the files of Apache's parquet-testing, which many writers made, and compares their flat columns with DuckDB's reading. */
@EnabledIfEnvironmentVariable(named = ParquetTestingTest.CHECKOUT, matches = ".+")
class ParquetTestingTest {

    static final String CHECKOUT = "HINDSIGHT_TEST_PARQUET_TESTING";

    /** Made to be refused: for their checksums, for a value of 1 GB, and for a time in the year 290,000. */
    private static final String NOT_ORDINARY = ".*(corrupt|large_string_map|int96_from_spark).*";

    /** @param shown DuckDB's SQL for the text that {@link Reading} gives */
    private record Column(String name, String type, String shown) {}

    static List<Path> files() throws IOException {
        try (Stream<Path> all = Files.list(Path.of(System.getenv(CHECKOUT), "data"))) {
            return all.filter(file -> file.toString().endsWith(".parquet"))
                    .filter(file -> !file.getFileName().toString().matches(NOT_ORDINARY))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("files")
    void readsWhatDuckDbReads(Path path) throws IOException {
        byte[] file = Files.readAllBytes(path);
        List<Column> columns;
        List<String> expected;
        try {
            columns = DuckDb.columns(file).stream()
                    .flatMap(ParquetTestingTest::comparable)
                    .toList();
            assumeFalse(columns.isEmpty(), "It has no flat column of an exact type");
            expected = DuckDb.read(
                    file, columns.stream().map(Column::shown).collect(joining(", ", "SELECT ", " FROM FILE")));
        } catch (IllegalStateException failure) {
            abort("DuckDB cannot read it");
            return;
        }

        Reading reading = Reading.of(columns.stream()
                .map(column -> column.name().replace(":", "") + ":" + column.type())
                .toArray(String[]::new));
        assertThat(reading.ignoringUnknown().file("data.parquet", file)).isEqualTo(expected);
    }

    private static Stream<Column> comparable(String nameAndType) {
        String name = nameAndType.substring(0, nameAndType.lastIndexOf(' '));
        String type = nameAndType.substring(name.length() + 1);
        String value = '"' + name + '"';
        if (name.contains("(")) {
            return Stream.empty();
        } else if (type.matches("U?(TINY|SMALL|BIG)?INT(EGER)?")) {
            return Stream.of(new Column(name, "decimal", value));
        } else if (type.matches("DECIMAL[(0-9,)]+")) {
            return Stream.of(new Column(
                    name, "decimal", "regexp_replace(" + value + "::VARCHAR, '(\\.\\d*[1-9])0*$|\\.0*$', '\\1')"));
        }
        return switch (type) {
            case "VARCHAR" -> Stream.of(new Column(name, "text", value));
            case "BOOLEAN", "DATE" -> Stream.of(new Column(name, type, value));
            case "TIMESTAMP" ->
                Stream.of(new Column(
                        name,
                        type,
                        "regexp_replace(strftime(" + value + ", '%Y-%m-%dT%H:%M:%S.%fZ'), '(\\.000)?000Z', 'Z')"));
            default -> Stream.empty();
        };
    }
}
