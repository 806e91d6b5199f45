package dev.hindsight.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DebeziumTest {

    private static final String AT = "2023-11-14T22:13:20Z";

    private final Reading towns = Reading.of("id:integer", "town", "_effective_at:when", "_deleted:boolean")
            .option("format", "debezium");

    private static String event(String op, String before, String after) {
        return "{'before': %s, 'after': %s, 'source': {'ts_ms': 1700000000000}, 'op': '%s', 'ts_ms': 1800000000000}"
                .formatted(before, after, op);
    }

    private List<String> read(String... events) {
        return towns.json(String.join("\n", events).replace('\'', '"'));
    }

    @Test
    void eventsBecomeRowsAtTheirSourcesTime() {
        assertThat(read(
                        event("r", "null", "{'id': 1, 'town': 'Oslo'}"),
                        "{'schema': null, 'payload': " + event("u", "null", "{'id': 1, 'town': null}") + "}",
                        event("d", "{'id': 1, 'town': ''}", "null"),
                        "null",
                        "{'schema': null, 'payload': null}",
                        event("m", "null", "null")))
                .containsExactly(
                        "1 | Oslo | " + AT + " | false", "1 | ∅ | " + AT + " | false", "1 | - | " + AT + " | true");
    }

    @Test
    void aNewKeyDeletesTheOldOne() {
        assertThat(read(event("u", "{'id': 1, 'town': 'Oslo'}", "{'id': 2, 'town': 'Oslo'}")))
                .containsExactly("1 | - | " + AT + " | true", "2 | Oslo | " + AT + " | false");
        assertThat(read(event("u", "{'town': 'Bern'}", "{'id': 2, 'town': 'Oslo'}")))
                .hasSize(1);
    }

    @Test
    void theFinestSourceTimeCountsAndZeroIsNone() {
        String event = event("c", "null", "{'id': 1}");
        assertThat(read(event.replace("1700000000000", "1700000000000, 'ts_us': 1700000000000123")))
                .containsExactly("1 | - | 2023-11-14T22:13:20.000123Z | false");
        assertThat(read(event.replace("1700000000000", "0"))).containsExactly("1 | - | 2027-01-15T08:00:00Z | false");
    }

    @Test
    void whatCannotBeAppliedSaysWhy() {
        assertThat(read(
                        event("t", "null", "null"),
                        event("d", "null", "null"),
                        "{'id': 1}",
                        "{'op': 'c', 'after': {}}"))
                .satisfiesExactly(
                        row -> assertThat(row).startsWith("!1 null: A truncate"),
                        row -> assertThat(row).contains("'before'"),
                        row -> assertThat(row).contains("Not a Debezium"),
                        row -> assertThat(row).contains("source.ts_ms"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            date      | io.debezium.time.Date                   | 19441                     | 2023-03-25
            text      | org.apache.kafka.connect.data.Date      | -1                        | 1969-12-31
            date      | io.debezium.time.IsoDate                | '2023-03-25Z'             | 2023-03-25
            timestamp | io.debezium.time.Timestamp              | 1679752800123             | 2023-03-25T13:00:00.123Z
            timestamp | io.debezium.time.MicroTimestamp         | 1679752800123456          | 2023-03-25T13:00:00.123456Z
            timestamp | io.debezium.time.NanoTimestamp          | 1679752800123456789       | 2023-03-25T13:00:00.123456Z
            timestamp | io.debezium.time.ZonedTimestamp         | '2023-03-25T14:00:00Z'    | 2023-03-25T14:00:00Z
            timestamp | io.debezium.time.MicroTimestamp         | 9223372036825200000       | !9999
            timestamp | io.debezium.time.NanoTimestamp          | 9223372036854775807       | !infinity
            text      | io.debezium.time.MicroTime              | 45015000000               | 12:30:15
            decimal   | org.apache.kafka.connect.data.Decimal   | 'BNI='                    | 12.34
            decimal   | org.apache.kafka.connect.data.Decimal   | '+y4='                    | -12.34
            decimal   | org.apache.kafka.connect.data.Decimal   | 12.34                     | 12.34
            decimal   | org.apache.kafka.connect.data.Decimal   | '*'                       | !schema
            decimal   | io.debezium.data.VariableScaleDecimal   | {'scale':3,'value':'BNI='} | 1.234
            text      | io.debezium.data.VariableScaleDecimal   | {'scale':2000000000,'value':'AA=='} | !limit
            json      | io.debezium.data.Json                   | '[1.0, 2]'                | [1,2]
            date      |                                         | 19441                     | 2023-03-25
            date      |                                         | 20230325                  | !schema
            timestamp |                                         | 1679752800123             | !unit
            decimal   |                                         | 'BNI='                    | !scale
            decimal   |                                         | '1234'                    | !scale
            decimal   |                                         | '12.34'                   | 12.34
            decimal   |                                         | {'scale':3,'value':'BNI='} | 1.234
            text      |                                         | '__debezium_unavailable_value' | -
            json      |                                         | ['__debezium_unavailable_value'] | -
            text      |                                         | 'X19kZWJleml1bV91bmF2YWlsYWJsZV92YWx1ZQ==' | -
            """)
    void valuesAreDecoded(String type, String logicalType, String value, String expected) {
        String event = event("c", "null", "{'v': " + value + "}");
        String field = "{'field': 'v', 'name': '" + logicalType + "', 'parameters': {'scale': '2'}}";
        String body = logicalType == null
                ? event
                : "{'payload': " + event + ", 'schema': {'fields': [{'field': 'after', 'fields': [" + field + "]}]}}";

        String row = Reading.of("v:" + type)
                .option("format", "debezium")
                .json(body.replace('\'', '"'))
                .get(0);

        if (expected.startsWith("!")) {
            assertThat(row).startsWith("!1 v").contains(expected.substring(1));
        } else {
            assertThat(row).isEqualTo(expected);
        }
    }
}
