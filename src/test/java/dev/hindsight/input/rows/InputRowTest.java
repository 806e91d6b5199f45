package dev.hindsight.input.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hindsight.input.Reading;
import dev.hindsight.input.spec.FieldSpec;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.input.upload.Upload;
import dev.hindsight.input.xlsx.Xlsx;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.RowError;
import dev.hindsight.model.problem.RowFaults;
import dev.hindsight.model.time.When;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class InputRowTest {

    private final Reading sizes = Reading.of("id:integer", "size:integer");

    @Test
    void aBadRowOfAFileNamesItsLine() {
        InputRow bad = rows(sizes, "a.csv", "Sizes\n\nid,size\n\"1\",\"\n\"\n\n2,big\n")
                .get(1);
        var faults = new RowFaults();
        faults.add(ErrorCode.INVALID_VALUE, bad.errors().get(0));

        assertThatThrownBy(faults::refuseIfAny)
                .hasMessageStartingWith("Row 2, size")
                .hasMessageContaining("line 7");
        assertThat(rows(sizes, "a.jsonl", "{\"id\": 1}\n\n{\"id\": 2}"))
                .map(InputRow::line)
                .containsExactly(1L, 3L);
        byte[] book = new Xlsx()
                .sheet("name='A'", Xlsx.texts("id"), "<row r='5'><c><v>1</v></c></row>")
                .bytes();
        assertThat(rows(sizes, "a.xlsx", book)).map(InputRow::line).containsExactly(5L);
    }

    @Test
    void aBadRowOfASourceNamesItsKey() {
        InputRow bad = new NativeRows(sizes.limits())
                .start(sizes.shape(), List.of("size", "id"), ReadOptions.NONE)
                .row(1, new Object[] {"big", 42});

        assertThat(bad.errors()).singleElement().satisfies(error -> {
            assertThat(error.line()).isNull();
            assertThat(error.describe()).endsWith("key is '42'.");
        });
        assertThat(bad.asGiven()).isEqualTo(new InputRow.AsGiven(List.of("size", "id"), List.of("big", "42")));
    }

    @Test
    void anErrorWithNoPlaceIsStoredAsItAlwaysWas() {
        String stored = "{\"row\":1,\"column\":\"a\",\"value\":null,\"message\":\"Bad.\"}";
        var error = new RowError(1, "a", null, "Bad.");

        assertThat(JsonMapper.shared().readValue(stored, RowError.class)).isEqualTo(error);
        assertThat(JsonMapper.shared().writeValueAsString(error)).isEqualTo(stored);
    }

    @Test
    void aMisshapenRowKeepsAKeyThatComesFirst() {
        List<InputRow> rows = rows(sizes, "a.csv", "id,size\n1,2,3\n2\nx\n,1,2\nid,size\n");

        assertThat(rows)
                .allMatch(
                        row -> row.isMisshapen() && !row.has(1) && row.errors().size() == 1);
        assertThat(rows)
                .map(row -> row.has(0) ? String.valueOf(row.value(0)) : "-")
                .containsExactly("1", "2", "-", "null", "-");
        assertThat(rows.get(0).asGiven().cells()).containsExactly("1", "2", "3");
        assertThat(rows(sizes, "a.csv", "size,id\n1,2,3\n")).singleElement().matches(row -> !row.has(0));
        assertThat(rows(Reading.of("id", "size"), "a.csv", "id,size\nid,size\n"))
                .singleElement()
                .matches(row -> !row.has(0));
    }

    @Test
    void onlyAnEndMayBeInfinity() {
        Reading ends = sizes.with(new RowSpec(
                List.of(FieldSpec.time("from"), FieldSpec.end("to")),
                List.of(),
                RowSpec.UnknownFields.REFUSE,
                Reading.BERLIN));
        var open = new When.Day(LocalDate.of(9999, 12, 31));
        List<InputRow> rows = rows(ends, "a.csv", "from,to\n,Infinity\ninfinity,\n-infinity,\n,-infinity\n");

        assertThat(rows.get(0).value(1)).isEqualTo(open);
        assertThat(ends.shown(rows.get(1))).contains("Only the end");
        assertThat(rows.subList(2, 4)).map(ends::shown).allMatch(error -> error.contains("-infinity is no date"));
        assertThat(new NativeRows(ends.limits())
                        .start(ends.shape(), List.of("to"), ReadOptions.NONE)
                        .row(1, new Object[] {OffsetDateTime.MAX})
                        .value(1))
                .isEqualTo(open);
    }

    private static List<InputRow> rows(Reading reading, String name, String content) {
        return rows(reading, name, content.getBytes(UTF_8));
    }

    private static List<InputRow> rows(Reading reading, String name, byte[] content) {
        var rows = new ArrayList<InputRow>();
        try (Upload upload = reading.upload(name, content)) {
            upload.read(reading.shape(), rows::add);
        }
        return rows;
    }
}
