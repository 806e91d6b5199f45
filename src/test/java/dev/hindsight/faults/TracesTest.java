package dev.hindsight.faults;

import static dev.hindsight.faults.Cities.respondAsync;
import static dev.hindsight.model.problem.ErrorCode.INTERNAL_ERROR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hindsight.testing.Api;
import dev.hindsight.testing.TestService;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** What a load leaves in reports and in the log, which erasing a member cannot reach. */
@ExtendWith(OutputCaptureExtension.class)
class TracesTest {

    private static final String NIGHTLY_KEY = "key-of-the-nightly-job";
    private static final String ADMIN_KEY = "key-of-the-administrator";

    private final Cities cities = Cities.on(TestService.shared());

    @Test
    void loadsAndRevisionsNameTheirCallerAndNeverItsKey(CapturedOutput log) {
        try (var guarded = TestService.start(
                TestService.shared().database(),
                Map.of("hindsight.keys.loader", NIGHTLY_KEY, "hindsight.keys.admin", ADMIN_KEY))) {
            String nightly = nameOf(guarded.api().key(NIGHTLY_KEY));
            String admin = nameOf(guarded.api().key(ADMIN_KEY));
            Api api = cities.dimension().api(guarded);
            var load = cities.sendSecondDay(api.key(NIGHTLY_KEY)).expect(201).json();
            api.key(ADMIN_KEY).post("/loads/" + load.get("id") + "/revert").ok();

            assertThat(cities.latestLoad().get("loadedBy").asString()).isEqualTo(nightly);
            assertThat(cities.latestLoad().at("/revert/revertedBy").asString()).isEqualTo(admin);
            assertThat(cities.api().get("/revisions").items())
                    .extracting(revision -> revision.get("madeBy").asString())
                    .containsExactly(admin, nightly, "anonymous", "anonymous");
            List<String> stored = cities.dimension()
                    .query("select l::text from hindsight.load l union all select r::text from hindsight.revision r"
                            + " union all select s::text from hindsight.secret s");
            assertThat(List.of(stored.toString(), log.getAll()))
                    .allSatisfy(text -> assertThat(text).contains(nightly).doesNotContain(NIGHTLY_KEY, ADMIN_KEY));
        }
    }

    @Test
    void eachLoadLogsOneLineWithNoValueOfItsRows(CapturedOutput log) {
        cities.sendSecondDay(cities.api()).expect(201);
        cities.sendSecondDay(cities.api()).expect(201);
        cities.dimension().post("", "id,city", "Quito,Lima").expect(422);

        assertThat(log.getAll()
                        .lines()
                        .filter(line -> line.contains(cities.dimension().name())))
                .satisfiesExactly(
                        first -> assertThat(first).contains("mode=full status=applied rows=2 new=2"),
                        second -> assertThat(second).contains("status=applied rows=2 new=1 updated=1 deleted=1"),
                        third -> assertThat(third).contains("status=failed", "code=invalid-value"));
        assertThat(log).doesNotContain("Oslo", "Bergen", "Lima", "Quito");
    }

    @Test
    void aFailureInsidePostgresIsLoggedWithoutTheRowThatItQuotes(CapturedOutput log) {
        cities.dimension().execute("alter table $store_version add constraint breaks_loads check (false) not valid");

        cities.sendSecondDay(cities.api()).refused(INTERNAL_ERROR);
        String id = cities.sendSecondDay(respondAsync(cities.api()))
                .expect(202)
                .json()
                .get("id")
                .toString();
        await().until(() -> log.getAll().matches("(?s).*Load " + id + " failed.*breaks_loads.*"));

        assertThat(List.of(log.getAll(), cities.api().get("/loads").text()))
                .allSatisfy(text -> assertThat(text).doesNotContain("Oslo", "Rome", "Bergen", "Lima"));
        cities.dimension().execute("alter table $store_version drop constraint breaks_loads");
        cities.assertFailsAndCanBeRetried("internal-error");
    }

    private static String nameOf(Api caller) {
        return caller.get("/api/v1/caller").ok().get("name").asString();
    }
}
