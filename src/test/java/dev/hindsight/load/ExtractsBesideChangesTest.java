package dev.hindsight.load;

import static dev.hindsight.testing.TestDimension.declare;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.TestDimension;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** A nightly extract is read some time before its load's time, so a stream of changes may be ahead of it. */
class ExtractsBesideChangesTest {

    private static final String HEADER = "id,plan,u";

    private final TestDimension accounts = declare("id, plan", "'effectiveColumn': 'u'");

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anExtractThatLacksAChangeDoesNotUndoIt(boolean extractComesFirst) {
        List<Runnable> loads = List.of(
                () -> accounts.full("2024-03-01", HEADER, "a,free,2024-01-01"),
                () -> accounts.post("", HEADER, "a,gold,2024-03-01T14:00:00Z").expect(201));
        loads.get(extractComesFirst ? 0 : 1).run();
        loads.get(extractComesFirst ? 1 : 0).run();

        assertThat(accounts.history()).containsExactly("a free 2024-01-01 2024-03-01", "a gold 2024-03-01 9999-12-31");
    }

    @Test
    void theNextExtractCountsThoughItRepeatsTheLast() {
        accounts.post("", HEADER, "a,gold,2024-03-01T14:00:00Z").expect(201);
        accounts.full("2024-03-01", HEADER, "a,free,2024-01-01");
        accounts.full("2024-03-03", HEADER, "a,free,2024-01-01");

        assertThat(accounts.history())
                .containsExactly(
                        "a free 2024-01-01 2024-03-01", "a gold 2024-03-01 2024-03-03", "a free 2024-03-03 9999-12-31");
    }

    @Test
    void timesOfOneDayAreComparedExactly() {
        accounts.post("", HEADER, "a,gold,2024-03-01T14:00:00Z", "b,gold,2024-03-01T14:00:00Z")
                .expect(201);
        accounts.full("2024-03-01", HEADER, "a,free,2024-03-01T09:00:00Z", "b,team,2024-03-01T16:00:00Z");

        assertThat(accounts.history()).containsExactly("a gold 2024-03-01 9999-12-31", "b team 2024-03-01 9999-12-31");
    }

    @Test
    void aDeleteThatTheExtractLacksStands() {
        accounts.post("", "id,u,_deleted", "a,2024-03-01T14:00:00Z,true").expect(201);
        accounts.full("2024-03-01", HEADER, "a,free,2024-01-01");

        assertThat(accounts.history()).containsExactly("a free 2024-01-01 2024-03-01");
    }

    @Test
    void aFullLoadsMendedRejectsKeepTheirOwnTimesAsHints() {
        TestDimension sizes = declare("id, size:integer", "'effectiveColumn': 'u'");
        sizes.full("2024-02-01", "id,size,u", "a,1,2024-01-01", "b,1,2024-01-01", "c,1,2024-01-01");
        JsonNode night = sizes.post(
                        "mode=full&effectiveAt=2024-03-01&maxRejects=2",
                        "id,size,u",
                        "a,two,2024-01-01",
                        "b,two,2024-01-20",
                        "c,1,2024-01-01")
                .expect(201)
                .json();
        String mended = sizes.api()
                .get("/loads/" + night.get("id") + "/rejects?format=csv")
                .text()
                .replace(",two,", ",2,");

        sizes.post("mode=full&effectiveAt=2024-03-01", mended).refused(ErrorCode.MASS_DELETE, "mode=incremental");
        sizes.load("2024-03-01", mended);

        assertThat(sizes.history())
                .containsExactly(
                        "a 1 2024-01-01 2024-03-01",
                        "a 2 2024-03-01 9999-12-31",
                        "b 1 2024-01-01 2024-01-20",
                        "b 2 2024-01-20 9999-12-31",
                        "c 1 2024-01-01 9999-12-31");
    }

    @Test
    void aBeforeImageSaysNothing() {
        TestDimension log =
                declare("id, plan", "'effectiveColumn': 'u', 'deletedColumn': 'op', 'skippedValues': ['before']");

        JsonNode report = log.post(
                        "", "id,plan,u,op", "a,gold,2024-03-01,", "a,free,2024-03-01,BEFORE", ",,never,before")
                .expect(201)
                .json();

        assertThat(report.get("suppressed").intValue()).isEqualTo(2);
        assertThat(log.history()).containsExactly("a gold 2024-03-01 9999-12-31");
        log.redefine("", "id, plan", "'skippedValues': ['before']")
                .refused(ErrorCode.INVALID_DEFINITION, "deletedColumn");
    }

    @Test
    void aRowWithNoTimeOfItsOwnDoesNotOutrankTheExtract() {
        accounts.load("2024-03-01T14:00:00Z", "id,plan", "a,gold");
        accounts.full("2024-03-01", HEADER, "a,free,2024-01-01");

        assertThat(accounts.history()).containsExactly("a free 2024-03-01 9999-12-31");
    }
}
