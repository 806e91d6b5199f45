package dev.hindsight.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hindsight.testing.ServiceProcess;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestService;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Slow
class CrashTest {

    private static final Origin ORIGIN = Origin.POSTGRES;
    private static final String NEW_YEAR = "0 0 0 1 1 *";

    /** One kill meets two scheduled runs: one that is reading, and one that has committed and is setting its flags. */
    @Test
    void aKilledServiceLosesNoRowAndNoDate(@TempDir Path folder) throws SQLException {
        TestDatabase catalog = TestDatabase.fresh();
        var settings = new HashMap<>(Services.Connected.settings());
        settings.putAll(catalog.settings());
        String due = LocalDate.now(ZoneOffset.UTC).withDayOfYear(1).toString();
        Pulled reading;
        Pulled marking;

        try (var doomed = ServiceProcess.start(folder, settings)) {
            reading = withTable(doomed);
            reading.query("postgres", "select id, :businessDate::text as city from $t", Map.of("schedule", NEW_YEAR))
                    .expect(201);
            marking = withTable(doomed);
            marking.source("postgres", SyncFlagTest.FLAGGED + ", 'schedule': '" + NEW_YEAR + "'")
                    .expect(201);
            try (Connection locks =
                    ORIGIN.begin("lock " + reading.name() + "; select from " + marking.name() + " for update")) {
                ScheduleTest.owe(catalog, reading, due + "Z");
                ScheduleTest.owe(catalog, marking, due + "Z");
                await().until(() -> reading.loads("status").contains("running")
                        && marking.loads("status").contains("applied"));
                doomed.kill();
                locks.rollback();
            }
        }
        assertThat(SyncFlagTest.pending(marking, ORIGIN)).containsExactly("1");

        // Spares the wait for the dead instance's claims to lapse.
        catalog.jdbc()
                .sql("update hindsight.source set claimed_until = now() where claimed_until is not null")
                .update();
        catalog.jdbc().sql("update hindsight.load set seen_at = '2000-01-01'").update();
        try (var next = TestService.start(catalog, settings)) {
            Pulled read = reading.at(next.api());
            ScheduleTest.awaitNothingOwed(read);
            assertThat(read.loads("status")).containsExactly("failed", "applied");
            assertThat(read.cities()).containsExactly(due);

            Pulled marked = marking.at(next.api());
            ScheduleTest.awaitNothingOwed(marked);
            assertThat(marked.loads("status")).containsExactly("applied");
            assertThat(marked.run("")
                            .expect(201)
                            .json()
                            .at("/members/unchanged")
                            .asInt())
                    .isEqualTo(1);
            assertThat(SyncFlagTest.pending(marked, ORIGIN)).isEmpty();
        }
    }

    private static Pulled withTable(ServiceProcess service) {
        Pulled pulled = Pulled.declare(service.api(), Pulled.CITIES);
        pulled.sql(ORIGIN, "create table $t as select 1 as id, 'Oslo' as city, 0 as synced");
        return pulled;
    }
}
