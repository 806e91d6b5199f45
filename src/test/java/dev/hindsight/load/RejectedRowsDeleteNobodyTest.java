package dev.hindsight.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.TestDimension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class RejectedRowsDeleteNobodyTest {

    private static final String HEADER = "surrogate_key,id,size,valid_from,valid_to";
    private static final String IMPORT = "mode=import&maxRejects=5";
    private static final String NIGHT = "mode=full&effectiveAt=2024-01-02&maxRejects=1&allowMassDelete=true";

    private final TestDimension sizes = TestDimension.declare("id:integer, size:integer", "");

    @Test
    void theEndBeforeARejectedRowSaysNothing() {
        sizes.post(
                        IMPORT,
                        HEADER,
                        "1,1,5,2024-01-01,2024-06-01",
                        "2,1,ten,2024-06-01,",
                        "3,2,ten,2024-01-01,2024-06-01",
                        "4,2,7,2024-06-01,2024-09-01",
                        "5,3,5,2024-01-01,2024-06-01",
                        "6,3,7,June,")
                .expect(201);

        assertThat(sizes.history())
                .containsExactly("1 5 2024-01-01 9999-12-31", "2 7 2024-06-01 2024-09-01", "3 5 2024-01-01 9999-12-31");
    }

    @Test
    void aRowThatCouldBeAnybodysHoldsEveryEnd() {
        JsonNode report = sizes.post(IMPORT, HEADER, "1,1,5,2024-01-01,2024-06-01", "2,one,7,2024-06-01,")
                .expect(201)
                .json();

        assertThat(report.get("deletesHeld").booleanValue()).isTrue();
        assertThat(sizes.history()).containsExactly("1 5 2024-01-01 9999-12-31");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2/erase?evenIfUnknown=true&columns=note", "1/erase", "1/erase?columns=size"})
    void aStrayQuoteInACellThatIsNotAtFaultHoldsTheDeletes(String erasure) {
        TestDimension notes = TestDimension.declare("id:integer, note, size:integer", "");
        notes.full("2024-01-01", "id,note,size", "1,a,1", "3,c,3", "4,d,4");
        String[] file = {"id,note,size", "1,\"a,1", "3,c,3", "4,d\",ten"};

        assertThat(notes.post(NIGHT, file).expect(201).json().get("deletesHeld").booleanValue())
                .isTrue();
        notes.api().post("/members/" + erasure).ok();
        notes.post(NIGHT, file).expect(201);

        assertThat(notes.table("/members")).contains("3 c 3 2024-01-01 9999-12-31", "4 d 4 2024-01-01 9999-12-31");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            text/csv         | id,note,size~1,"High Street,~Oslo",ten
            application/json | [{"id": 1, "note": "a,1\\n3,c", "size": "ten\\nor so"}]
            """)
    void aLineBreakThatNoStrayQuoteCanHaveMadeHoldsNoDelete(String type, String body) {
        TestDimension notes = TestDimension.declare("id:integer, note, size:integer", "");
        notes.full("2024-01-01", "id,note,size", "1,a,1", "3,c,3");

        notes.api().type(type).post("/loads?" + NIGHT, body.replace('~', '\n')).expect(201);

        assertThat(notes.table("/members")).containsExactly("1 a 1 2024-01-01 9999-12-31");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1,ten", "one,5", ",5"})
    void aReloadThatWouldLoseAMembersHistoryIsRefused(String badRow) {
        sizes.load("2024-01-01", "id,size", "1,5", "2,7");

        sizes.post("mode=reload&maxRejects=1", "id,size", badRow, "2,7").refused(ErrorCode.INVALID_VALUE, "member '1'");
        assertThat(sizes.history()).hasSize(2);
    }

    @Test
    void aRowWithABlankKeyHoldsTheEndThatItMeets() {
        sizes.post(IMPORT, HEADER, "1,1,5,2024-01-01,2024-06-01", "2,,6,2024-06-01,", "3,2,7,2024-01-01,2024-03-01")
                .expect(201);

        assertThat(sizes.history()).containsExactly("1 5 2024-01-01 9999-12-31", "2 7 2024-01-01 2024-03-01");
    }

    @Test
    void aReloadThatWouldLeaveAMemberDeletedIsRefused() {
        sizes.load("2024-01-01", "id,size", "1,5");

        sizes.post(
                        "mode=reload&maxRejects=1",
                        "id,size,_effective_at,_deleted",
                        "1,5,2024-01-01,",
                        "1,,2024-02-01,true",
                        "1,ten,2024-03-01,")
                .refused(ErrorCode.INVALID_VALUE, "member '1'");
    }

    @Test
    void aRepeatedFullLoadMayNotLoseAMemberThatTheFirstBrought() {
        sizes.full("2024-01-01", "id,size", "2,7");
        sizes.full("2024-01-02", "id,size", "1,5", "2,7");
        String again = "mode=full&effectiveAt=2024-01-02&maxRejects=1";

        sizes.post(again, "id,size", "1,five", "2,7").refused(ErrorCode.INVALID_VALUE, "member '1'");
        sizes.post(again, "id,size", "1,5", "2,seven").expect(201);
    }

    @Test
    void aStrayQuoteInASkippedRowHidesNobody() {
        TestDimension log = TestDimension.declare("id, size:integer", "'deletedColumn': 'op', 'skippedValues': ['B']");

        log.post("mode=full", "id,op,size", "a,,1", "a,B,\"1", "b,,1", "c,,1\"").refused(ErrorCode.INVALID_VALUE);
    }

    @Test
    void aReloadMaySetAsideAMemberThatHasNoHistory() {
        sizes.load("2024-01-01", "id,size", "2,7");

        sizes.post("mode=reload&maxRejects=1", "id,size", "1,ten", "2,7").expect(201);
    }
}
