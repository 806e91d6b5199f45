package dev.hindsight.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.TestDimension;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Where imported keys and ends meet repeated rows, sequences, reverts and later loads. */
class ImportCornersTest {

    private static final String HEADER = "surrogate_key,id,city,valid_from,valid_to";

    @Test
    void aRowWithASequenceThatEndsWhereItStartsLeavesNoLivingMember() {
        TestDimension d = TestDimension.cities();
        d.load("2024-01-01", "id,city", "1,Oslo");

        d.load("2024-02-01", "id,city,_sequence,_valid_to", "1,Bern,7,2024-02-01");

        assertThat(d.history()).containsExactly("1 Oslo 2024-01-01 2024-02-01");
    }

    @Test
    void anEndLeavesARowOfAnotherLoadThatStartsThenWhicheverCameFirst() {
        List<String> rows = List.of("1,1,Oslo,2020-01-01,2020-06-01", "2,1,Bern,2020-06-01,");
        for (int first = 0; first < 2; first++) {
            TestDimension d = TestDimension.cities();

            imported(d, "", rows.get(first));
            imported(d, "", rows.get(1 - first));

            assertThat(d.history()).containsExactly("1 Oslo 2020-01-01 2020-06-01", "1 Bern 2020-06-01 9999-12-31");
            assertThat(d.keys()).containsExactly(1L, 2L);
        }
    }

    @Test
    void aBareEndLeavesARowOfAnotherLoadThatStartsOnItsDay() {
        TestDimension d = TestDimension.cities();

        d.load("2020-01-01", "id,city,_valid_to", "1,Oslo,2020-06-01");
        d.load("2020-06-01T09:00:00Z", "id,city", "1,Bern");

        assertThat(d.history()).containsExactly("1 Oslo 2020-01-01 2020-06-01", "1 Bern 2020-06-01 9999-12-31");
    }

    @Test
    void anEndLeavesTheMemberThatAnEarlierFullLoadListsThenUntilThatIsReverted() {
        TestDimension d = TestDimension.cities();
        JsonNode full = d.full("2020-06-01", "id,city", "1,Bern");

        d.load("2020-01-01", "id,city,_valid_to", "1,Oslo,2020-06-01");
        assertThat(d.history()).containsExactly("1 Oslo 2020-01-01 2020-06-01", "1 Bern 2020-06-01 9999-12-31");

        d.revert(full);
        assertThat(d.history()).containsExactly("1 Oslo 2020-01-01 2020-06-01");
    }

    @Test
    void theKeyOfARowThatWasNotLoadedGoesToNoOtherMember() {
        TestDimension d = TestDimension.cities();
        d.api().post("/members/3/erase?evenIfUnknown=true").ok();

        imported(d, "&maxRejects=1", "1,1,Oslo,2020-01-01,", "2,2,Bern,someday,");
        d.load("2021-01-01", "id,city", "8,Lima");
        imported(d, "", "2,2,Bern,2020-01-01,", "7,3,Rome,2020-01-01,");
        d.load("2021-01-01", "id,city", "9,Pune");

        assertThat(d.keys()).containsExactly(1L, 2L, 3L, 8L);
    }

    @Test
    void aSoftDeleteThatASnapshotSawLaterEndsTheMemberWhenItWasSeen() {
        TestDimension d = TestDimension.cities();

        d.post(
                        "mode=import",
                        HEADER + ",deleted_at",
                        "1,1,Oslo,2020-01-01,2020-06-02,",
                        "2,1,Oslo,2020-06-02,,2020-06-01")
                .expect(201);

        assertThat(d.history()).containsExactly("1 Oslo 2020-01-01 2020-06-02");
    }

    @Test
    void aRepeatedRowIsRejectedWithTheRestOfItsMember() {
        TestDimension d = TestDimension.cities();

        JsonNode report = imported(
                d,
                "&maxRejects=5",
                "10,1,Oslo,2024-01-01,2024-03-01",
                "10,1,Oslo,2024-01-01,2024-03-01",
                "11,1,Bern,2024-02-01,");

        assertThat(d.items("/loads/" + report.get("id") + "/rejects"))
                .map(row -> row.get("row").intValue())
                .containsExactly(1, 2, 3);
    }

    @Test
    void aDroppedCopyOfARowDoesNotRetireItsKey() {
        TestDimension d = TestDimension.cities();

        JsonNode report = imported(
                d, "&duplicates=first", "10,1,Oslo,2024-01-01,", "11,1,Bern,2024-01-01,", "10,1,Oslo,2024-01-01,");

        assertThat(d.keys()).containsExactly(10L);
        assertThat(report.get("keys")).hasToString("{\"kept\":1,\"retired\":1}");
    }

    @Test
    void revertingAnImportGivesBackTheKeyOfAVersionThatHasEndedSince() {
        TestDimension d = TestDimension.cities();
        d.load("2024-01-01", "id,city", "1,Oslo");
        JsonNode report = imported(d, "", "10,1,Oslo,2024-01-01,");
        d.load("2024-02-01", "id,city", "1,Bern");

        d.revert(report);

        assertThat(d.keys()).containsExactly(1L, 11L);
    }

    @Test
    void revertingAnImportGivesBackAKeyThatItTookForAnotherRow() {
        TestDimension d = TestDimension.cities();
        d.load("2024-02-01", "id,city", "1,Oslo");
        JsonNode report = imported(d, "", "1,1,Bern,2024-01-01,");
        assertThat(d.keys()).containsExactly(1L, 2L);

        d.revert(report);

        assertThat(d.history()).containsExactly("1 Oslo 2024-02-01 9999-12-31");
        assertThat(d.keys()).containsExactly(1L);
    }

    @Test
    void revertingAnImportThatAReloadHasSetAsideChangesNoKey() {
        TestDimension d = TestDimension.cities();
        d.load("2024-01-01", "id,city", "1,Oslo");
        JsonNode report = imported(d, "", "10,1,Oslo,2024-01-01,");
        d.post("mode=reload&effectiveAt=2024-01-01", "id,city", "1,Oslo").expect(201);

        d.revert(report);

        assertThat(d.keys()).containsExactly(10L);
    }

    @Test
    void revertingAnImportThatChangedNoKeyChangesNone() {
        TestDimension d = TestDimension.cities();
        d.load("2024-01-01", "id,city", "1,Oslo");
        d.revert(imported(d, "", "10,1,Oslo,2024-01-01,"));

        d.revert(imported(d, "", "1,1,Oslo,2024-01-01,"));

        assertThat(d.keys()).containsExactly(1L);
    }

    @Test
    void aFirstVersionThatReachesBackOverAnImportedDeleteIsTheSameAppendedOrRebuilt() {
        TestDimension d = TestDimension.declare("id:integer, city", "'scdType': 1");
        d.post("mode=import", "surrogate_key,id,valid_from,_deleted", "10,1,2024-01-01,true")
                .expect(201);

        d.load("2024-02-01", "id,city", "1,Oslo");

        assertThat(d.keys()).containsExactly(10L);
        assertThat(d.isConsistent()).isTrue();
    }

    @Test
    void aChangeThatItsOwnTimeDatesBeforeARepeatedRowTakesThatRowsKey() {
        TestDimension d = TestDimension.cities();
        imported(d, "", "10,1,Oslo,2024-01-01,2024-03-01", "11,1,Oslo,2024-03-01,");

        d.full("2024-04-01", "id,city,_effective_at", "1,Bern,2024-02-01");

        assertThat(d.keys()).containsExactly(10L, 11L);
        assertThat(d.isConsistent()).isTrue();
    }

    @Test
    void aChangeOnTheDayOfARepeatedRowTakesThatRowsKey() {
        TestDimension d = TestDimension.cities();
        imported(d, "", "10,1,Oslo,2024-01-01,2024-03-01", "11,1,Oslo,2024-03-01,");

        d.load("2024-03-01", "id,city", "1,Bern");

        assertThat(d.keys()).containsExactly(10L, 11L);
        assertThat(d.isConsistent()).isTrue();
    }

    private static JsonNode imported(TestDimension d, String parameters, String... rows) {
        return d.post("mode=import" + parameters, HEADER, String.join("\n", rows))
                .expect(201)
                .json();
    }
}
