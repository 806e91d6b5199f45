package dev.hindsight.input.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.input.Reading;
import dev.hindsight.model.problem.ErrorCode;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A schema that an earlier event had is not parsed again, and that must not show. */
class RepeatedSchemasTest {

    private static final String DATE = "io.debezium.time.Date";
    /** Of the same length, so that only a few letters near a schema's end tell the two apart. */
    private static final String NUMBER = "io.debezium.time.Year";

    private final Reading days = Reading.of("id:integer", "day").option("format", "debezium");

    private static String schema(int padding, String type) {
        return """
                {"doc":"%s","fields":[{"field":"after","fields":[{"field":"day","name":"%s"}]}]}""".formatted("ø".repeat(padding), type);
    }

    private static String event(String schema, int id) {
        return """
                {"schema":%s,"payload":{"op":"c","after":{"id":%d,"day":%2$d},"source":{"ts_ms":1}}}""".formatted(schema, id);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4, 100})
    void eachEventIsReadByItsOwnSchemaWhereverTheBuffersEnd(int tables) {
        var random = new SplittableRandom(tables);
        int[] paddings =
                IntStream.range(0, tables).map(any -> random.nextInt(20_000)).toArray();
        List<String> events = new ArrayList<>();
        List<String> expected = new ArrayList<>();
        for (int id = 0; id < 500; id++) {
            boolean isDate = random.nextBoolean();
            String schema = schema(paddings[random.nextInt(tables)], isDate ? DATE : NUMBER);
            events.add(event(random.nextInt(10) == 0 ? schema.replace(",", ",\n") : schema, id));
            expected.add(id + " | " + (isDate ? LocalDate.ofEpochDay(id) : id));
        }

        for (Reading reading : List.of(days, days.without("repeated-schemas"))) {
            assertThat(reading.json(String.join("\n", events))).isEqualTo(expected);
            assertThat(reading.json("[" + String.join(",", events) + "]")).isEqualTo(expected);
        }
    }

    @Test
    void aSchemaThatOnlyStartsLikeAnEarlierOneIsParsed() {
        String dated = schema(0, DATE);

        assertThat(days.json(event("{}", 1)
                        + event("{\"doc\":\"\"}", 2)
                        + event(dated, 3)
                        + event("{}", 4)
                        + event(dated, 5)))
                .containsExactly("1 | 1", "2 | 2", "3 | 1970-01-04", "4 | 4", "5 | 1970-01-06");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3000, 30_000})
    void aFaultIsPlacedInTheTextAsItWasSent(int padding) {
        String three = event(schema(padding, DATE), 1).repeat(3);
        String column = "column " + (three.length() + 1) + ".";

        Reading.refused(ErrorCode.MALFORMED_BODY, "line 1, " + column, () -> days.json(three + "?"));
        Reading.refused(ErrorCode.MALFORMED_BODY, "line 2, " + column, () -> days.json(three + "\n" + three + "?"));
        Reading.refused(ErrorCode.MALFORMED_BODY, "line 2, column 1.", () -> days.json(three + "\n?"));
    }

    @Test
    void aBodyThatIsDamagedWithinARepeatedSchemaIsRefused() {
        byte[] two = event(schema(30_000, DATE), 1).repeat(2).getBytes(UTF_8);
        byte[] cutOff = Arrays.copyOf(two, two.length - 100);
        two[two.length - 1000] = (byte) 0xFF;

        Reading.refused(ErrorCode.MALFORMED_BODY, "cut off", () -> days.file("data.json", cutOff));
        Reading.refused(ErrorCode.MALFORMED_BODY, "not UTF-8", () -> days.file("data.json", two));
    }
}
