package dev.hindsight.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.TestDimension;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** A file of rejects that is mended and sent again says what its rows would have said, also where they came as JSON. */
class ResentRejectsTest {

    private static final String ADA = "1 7 Ada 10 2024-01-01 ";
    private static final String OPEN = " 9999-12-31";

    private final TestDimension d = TestDimension.declare("id:integer, pk:integer, name, size:integer", "");

    @BeforeEach
    void loadTheDayBefore() {
        d.load("2024-01-01", "id,pk,name,size", "1,7,Ada,10");
    }

    @Test
    void aFieldThatARowLackedCarriesOverAndANullStaysOne() {
        d.load("2024-01-01", "id,pk,name,size", "2,8,Bo,20");

        mend(rejectsOf(null, "[{'id': 1, 'size': 'many'}, {'id': 2, 'name': null, 'size': 'many'}]"), "many", "5");

        assertThat(d.table("/members")).containsExactly("1 7 Ada 5 2024-01-09" + OPEN, "2 8 null 5 2024-01-09" + OPEN);
    }

    @ParameterizedTest
    @CsvSource({
        "parquet, application/vnd.apache.parquet",
        "xlsx, application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
    })
    void soItDoesInTheOtherKindsOfFile(String format, String mediaType) {
        String rejects = rejectsOf(null, "[{'id': 1, 'size': 1.5}, {'id': 2, 'name': 'Bo', 'size': 2.5}]");
        d.redefine("", "id:integer, pk:integer, name, size:decimal", "").ok();

        byte[] file = d.api().param("format", format).download(rejects);
        d.api().type(mediaType).post("/loads?effectiveAt=2024-01-09", file).expect(201);

        assertThat(d.table("/members"))
                .containsExactly("1 7 Ada 1.5 2024-01-09" + OPEN, "2 null Bo 2.5 2024-01-09" + OPEN);
    }

    @Test
    void aLargeValueThatAnEventDidNotResendCarriesOver() {
        mend(
                rejectedEvent("u", "null", "{'id': 1, 'name': '__debezium_unavailable_value', 'size': 'many'}"),
                "many",
                "5");

        assertThat(d.history()).containsExactly(ADA + "2024-01-02", "1 7 Ada 5 2024-01-02" + OPEN);
    }

    @Test
    void aDeleteWithAStandInKeyIsStillADeleteAtItsOwnTime() {
        mend(rejectedEvent("d", "{'pk': 7, 'id': 0, 'name': '', 'size': 0}", "null"), "7,0,", "7,1,");

        assertThat(d.history()).containsExactly(ADA + "2024-01-02");
    }

    @Test
    void anEventThatChangesAKeyGivesItsNewRow() {
        String row = "{'id': %d, 'pk': 7, 'name': 'Ada', 'size': 'many'}";

        mend(rejectedEvent("u", row.formatted(1), row.formatted(2)), "many", "5");

        assertThat(d.history()).containsExactly(ADA + "2024-01-02", "2 7 Ada 5 2024-01-02" + OPEN);
    }

    /** Of 2 January. */
    private String rejectedEvent(String op, String before, String after) {
        return rejectsOf("debezium", """
                {'op': '%s', 'before': %s, 'after': %s, 'source': {'connector': 'postgresql', 'lsn': 1, 'ts_ms': 1704196800000}}
                """.formatted(op, before, after));
    }

    private String rejectsOf(@Nullable String format, String body) {
        JsonNode report = d.api()
                .param("format", format)
                .param("effectiveAt", "2024-01-09")
                .param("maxRejects", 9)
                .post("/loads", body.replace('\'', '"'))
                .expect(201)
                .json();
        return "/loads/" + report.get("id") + "/rejects";
    }

    private void mend(String rejects, String fault, String remedy) {
        String csv = d.api().accept("text/csv").get(rejects).text();
        assertThat(csv).contains(fault);
        d.load("2024-01-09", csv.replace(fault, remedy).strip());
    }
}
