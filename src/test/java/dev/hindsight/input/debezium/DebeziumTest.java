package dev.hindsight.input.debezium;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.input.Reading;
import dev.hindsight.input.spec.FieldSpec;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.model.value.ColumnType;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.stream.Stream;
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

    @Test
    void heartbeatsTransactionMarkersAndSchemaChangesSayNothing() {
        assertThat(read(
                        "{'ts_ms': 1700000000000}",
                        "{'schema': {'type': 'struct'}, 'payload': {'ts_ms': 1700000000000}}",
                        "{'status': 'BEGIN', 'id': '571:53195829', 'ts_ms': 1700000000000}",
                        "{'status': 'END', 'id': '571:53195832', 'event_count': 2, 'data_collections': []}",
                        "{'source': {'table': 'other'}, 'databaseName': 'shop', 'ddl': null, 'tableChanges': []}"))
                .isEmpty();
        assertThat(read("{'id': 1, 'status': 'active', 'ts_ms': 1700000000000}", "{}"))
                .hasSize(2)
                .allMatch(row -> row.contains("Not a Debezium"));
    }

    @Test
    void aValueThatWasNotResentCannotBeLostWithTheOldKey() {
        String moved = "{'id': 2, 'town': '__debezium_unavailable_value'}";
        assertThat(read(event("u", "{'id': 1, 'town': 'Oslo'}", moved))).endsWith("2 | Oslo | " + AT + " | false");
        assertThat(read(event("u", "{'id': 1}", moved)).get(1)).contains("REPLICA IDENTITY FULL");
        assertThat(read(event("c", "null", moved)).get(0)).contains("REPLICA IDENTITY FULL");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'id': 2, 'code': 0, 'name': ''}     |                   | refused
            {'code': 0, 'id': 2, 'name': ''}     |                   | refused
            {'id': 2, 'code': 0, 'name': null}   |                   | refused
            {'id': 2, 'code': null}              |                   | refused
            {'id': 2, 'code': 7, 'name': ''}     | 'default': 7      | refused
            {'id': 2, 'code': 7, 'name': ''}     |                   | 7
            {'code': 0, 'name': '', 'age': null} |                   | 0
            {'code': 0, 'name': 'Root'}          |                   | 0
            {'id': 2, 'code': 0, 'name': 'Root'} |                   | 0
            {'note': 'x', 'code': 0, 'name': ''} | 'optional': false | 0
            {'code': 0, 'name': 'Root', 'town': null, 'age': null} | | 0
            """)
    void aDeleteMustNotTakeAStandInForItsKey(String before, String codeSchema, String expected) {
        String event = event("d", before, "null");
        String body = codeSchema == null
                ? event
                : "{'payload': " + event + ", 'schema': {'fields': [{'field': 'before', 'fields':"
                        + " [{'field': 'note', 'optional': true}, {'field': 'code', " + codeSchema + "}]}]}}";

        List<String> rows =
                Reading.of("code:integer").option("format", "debezium").json(body.replace('\'', '"'));

        assertThat(rows)
                .singleElement()
                .matches(row ->
                        expected.equals("refused") ? row.contains("REPLICA IDENTITY FULL") : row.equals(expected));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'id': 2, 'line': 0, 'name': '', 'note': null}     | 2 0
            {'id': 2, 'line': 0, 'name': 'Ada', 'note': null}  | 2 0
            {'id': 2, 'line': null, 'name': 'Ada'}             | 2 ∅
            {'id': 2, 'line': null}                            | 2 ∅
            {'id': 2, 'line': null, 'name': '', 'note': null}  | refused
            """)
    void aPartOfAPrimaryKeyMayBeZeroButNotNull(String before, String expected) {
        List<FieldSpec> key = Stream.of("id", "line")
                .map(name -> new FieldSpec(name, List.of(), ColumnType.INTEGER, true))
                .toList();

        String row = towns.with(new RowSpec(key, List.of(), RowSpec.UnknownFields.REFUSE, ZoneOffset.UTC))
                .json(event("d", before, "null").replace('\'', '"'))
                .get(0);

        assertThat(row.contains("REPLICA IDENTITY FULL") ? "refused" : row.replace(" |", ""))
                .isEqualTo(expected);
    }

    @Test
    void aKeyOfZeroThatChangesIsDeletedThoughItsRowHasNulls() {
        String row = "{'id': %d, 'town': 'Oslo', 'note': null, 'debt': null}";

        assertThat(towns.ignoringUnknown()
                        .json(event("u", row.formatted(0), row.formatted(2)).replace('\'', '"')))
                .containsExactly("0 | - | " + AT + " | true", "2 | Oslo | " + AT + " | false");
    }

    @Test
    void anUpdateDeletesNoStandIn() {
        assertThat(towns.ignoringUnknown()
                        .json(event("u", "{'pk': 5, 'id': 0, 'town': ''}", "{'pk': 5, 'id': 2, 'town': 'Oslo'}")
                                .replace('\'', '"')))
                .containsExactly("2 | Oslo | " + AT + " | false");
    }

    @Test
    void aTimeInUtcNeedsNoSchemaWhereBothReadingsAgreeOrTheConnectorHasOnlyOne() {
        Reading times = Reading.of("v:timestamp").option("format", "debezium");
        String event = event("c", "null", "{'v': '2023-03-25T14:00:00Z'}").replace('\'', '"');
        var inUtc = new RowSpec(times.shape().wanted(), List.of(), RowSpec.UnknownFields.REFUSE, ZoneOffset.UTC);

        assertThat(times.with(inUtc).json(event)).containsExactly("2023-03-25T14:00:00Z");
        assertThat(times.json(event.replace("\"source\": {", "\"source\": {\"version\": \"2.7.4.Final\", ")))
                .containsExactly("2023-03-25T14:00:00Z");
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
            text      | io.debezium.time.MicroTime              | 86400000000               | 24:00
            text      | io.debezium.time.MicroTime              | 90015500000               | 25:00:15.500
            text      | io.debezium.time.Time                   | -1815000                  | -00:30:15
            text      | io.debezium.time.IsoTime                | '12:30:15Z'               | 12:30:15
            timestamp | io.debezium.time.IsoTimestamp           | '2023-03-25T14:00:00Z'    | 2023-03-25T13:00:00Z
            date      | io.debezium.time.StructuredDate         | {'year':2023,'month':3,'day':25} | 2023-03-25
            date      | io.debezium.time.StructuredDate         | {'year':0,'month':0,'day':0} | !range
            date      | io.debezium.time.StructuredDate         | {'specialValue':'POSITIVE_INFINITY'} | !infinity
            json      | io.debezium.time.StructuredDate         | {'day':25,'month':3,'year':2023} | {"day":25,"month":3,"year":2023}
            text      | io.debezium.time.StructuredTime         | {'hour':24,'minute':0,'second':0} | 24:00
            text      | io.debezium.time.StructuredZonedTime    | {'hour':9,'minute':0,'second':1,'offsetSeconds':3600} | 09:00:01+01:00
            text      | io.debezium.time.StructuredDuration     | {'hours':-838,'minutes':-59,'seconds':-59} | -838:59:59
            text      | io.debezium.time.StructuredDuration     | {'months':1,'days':2,'hours':3,'seconds':0} | P1M2DT3H
            timestamp |                                         | {'year':2023,'month':3,'day':25,'hour':14} | 2023-03-25T13:00:00Z
            timestamp |                                         | {'year':2023,'month':3,'day':25,'hour':14,'offsetSeconds':0} | 2023-03-25T14:00:00Z
            text      |                                         | {'town':'Oslo'}           | !type json
            timestamp |                                         | '2023-03-25T14:00:00Z'    | !isostring
            timestamp |                                         | '2023-03-25T14:00:00.000000Z' | 2023-03-25T14:00:00Z
            timestamp |                                         | '2023-03-25T14:00:00+02:00' | 2023-03-25T12:00:00Z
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
        String event = event("u", "null", "{'v': " + value + "}");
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

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sqlserver  | 9999-12-31T00:00:00           | refused
            sqlserver  | 9999-12-31T23:59:59.9999999   | refused
            sqlserver  | 0001-01-01T00:00:00           | refused
            sqlserver  | 2999-06-15T08:30:11.1234567   | refused
            postgresql | 1500-06-15T08:30:11.123456    | refused
            oracle     | 4712-12-31T00:00:00           | refused
            oracle     | 9999-12-31T23:59:59.999999999 | refused
            other      | 9999-12-31T23:59:59           | refused
            sqlserver  | 1753-01-01T00:00:00           | 1753-01-01T00:00:00Z
            sqlserver  | 1816-03-29T05:56:08.0662773   | 1816-03-29T05:56:08.066277Z
            oracle     | 2023-03-25T14:00:00.123456784 | 2023-03-25T14:00:00.123456Z
            oracle     | 2023-03-25T23:59:59.999999999 | 2023-03-25T23:59:59.999999Z
            """)
    void aTimeThatWrappedAroundInNanosecondsIsRefused(String connector, LocalDateTime time, String expected) {
        long nanos = BigInteger.valueOf(time.toEpochSecond(ZoneOffset.UTC))
                .multiply(BigInteger.TEN.pow(9))
                .add(BigInteger.valueOf(time.getLong(ChronoField.NANO_OF_SECOND)))
                .longValue();
        String body = """
                {"schema": {"fields": [{"field": "after", "fields": [{"field": "v", "name": "io.debezium.time.NanoTimestamp"}]}]},
                 "payload": {"op": "c", "after": {"v": %d}, "source": {"connector": "%s", "ts_ms": 1}}}
                """.formatted(nanos, connector);
        Reading times = Reading.of("v:timestamp").option("format", "debezium");
        var inUtc = new RowSpec(times.shape().wanted(), List.of(), RowSpec.UnknownFields.REFUSE, ZoneOffset.UTC);

        String row = times.with(inUtc).json(body).get(0);

        assertThat(row.contains("time.precision.mode=") ? "refused" : row).isEqualTo(expected);
    }
}
