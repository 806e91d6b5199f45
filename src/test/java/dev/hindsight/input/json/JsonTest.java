package dev.hindsight.input.json;

import static dev.hindsight.input.Reading.refused;
import static dev.hindsight.model.problem.ErrorCode.INVALID_VALUE;
import static dev.hindsight.model.problem.ErrorCode.MALFORMED_BODY;
import static dev.hindsight.model.problem.ErrorCode.UNKNOWN_COLUMN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.input.Reading;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {

    private final Reading towns = Reading.of("id:integer", "town");

    @ParameterizedTest
    @ValueSource(strings = {"[A, B]", "A\nB\n", "\uFEFFA\r\n\r\nB", "[A]\n[B]"})
    void rowsStandInAnArrayOrOnLines(String layout) {
        String body = layout.replace("A", "{\"id\": 1, \"town\": null}").replace("B", "{\"ID\": 2}");
        assertThat(towns.json(body)).containsExactly("1 | ∅", "2 | -");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            text    | 1.50                          | 1.50
            text    | -1E3                          | -1E3
            text    | true                          | true
            text    | ""                            | ``
            text    | "😀"                          | 😀
            text    | "a\\u0000"                    | !1 v: Holds a NUL
            text    | "\\udc00"                     | !1 v: Holds half
            text    | [1]                           | !1 v: A JSON object or array
            integer | 9007199254740993              | 9007199254740993
            integer | 1.000                         | 1
            integer | "12"                          | 12
            integer | ""                            | ∅
            integer | true                          | !1 v: Not a number
            decimal | 0.10000000000000000000010     | 0.1000000000000000000001
            decimal | 1e999999999                   | !1 v: Past the limit
            boolean | 1                             | true
            json    | "{\\"a\\": 1}"                | "{\\"a\\": 1}"
            json    | 2.50                          | 2.5
            json    | {"b": {"d": 1, "c": []}, "a": [null, "\\t"]} | {"a":[null,"\\t"],"b":{"c":[],"d":1}}
            json    | {"a": ["\\ud83d"]}            | !1 v: Holds half
            when    | "2024-01-02"                  | 2024-01-02
            when    | "2024-01-02T10:00"            | 2024-01-02T09:00:00Z
            """)
    void aValueTakesItsColumnsType(String type, String json, String expected) {
        String row = Reading.of("v:" + type).json("{\"v\": " + json + "}").get(0);
        assertThat(row.startsWith("!") ? row.substring(0, expected.length()) : row)
                .isEqualTo(expected);
    }

    @Test
    void stringsDecideTogetherAsInCsv() {
        assertThat(Reading.of("v:date").json("[{\"v\": \"02/04/2023\"}, {}, {\"V\": \"25/03/2023\"}]"))
                .containsExactly("2023-04-02", "-", "2023-03-25");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                            | empty
            [{"id": 1}                    | cut off
            [{"id": 1},                   | cut off
            [{"id": 1}, {"town": "Os      | Row 2: The JSON ends
            [{"id": 1},]                  | trailing commas
            [{"id": 1}] x                 | Not valid JSON
            [{"id": 1}, null]             | Row 2: Not a JSON object
            [[1]]                         | Row 1: Not a JSON object
            {"id": 1, "id": 2}            | Both 'id' and 'id'
            """)
    void aBrokenBodyIsRefused(String body, String naming) {
        refused(MALFORMED_BODY, naming, () -> towns.json(body));
    }

    @Test
    void anUnknownFieldIsRefusedInItsRow() {
        String body = "[{\"id\": 1}, {\"id\": 2, \"twon\": {\"a\": 1e999999999}}]";
        assertThat(refused(UNKNOWN_COLUMN, "'twon'", () -> towns.json(body))
                        .errors()
                        .get(0)
                        .row())
                .isEqualTo(2);
        assertThat(towns.ignoringUnknown().json(body)).containsExactly("1 | -", "2 | -");
    }

    @Test
    void halfASurrogatePairInANameIsAnInvalidValueToo() {
        refused(INVALID_VALUE, "Row 1: Holds half", () -> towns.json("{\"town\": {\"\\ud800\": 1}}"));
    }

    @Test
    void badBytesNameTheCharset() {
        refused(MALFORMED_BODY, "charset", () -> towns.file("a.json", "{\"town\": \"Köln\"}".getBytes(ISO_8859_1)));
    }
}
