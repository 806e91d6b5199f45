package dev.hindsight.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hindsight.testing.TestDatabase;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleTest {

    private static final String NEW_YEAR = "0 0 0 1 1 *";

    @ParameterizedTest
    @CsvSource({
        "0 0 2 * * *,  2024-01-10T12:00:00Z, 2024-01-11T01:00:00Z",
        // Oslo has no 02:00 on this day, and two of 02:30 on the other.
        "0 0 2 * * *,  2024-03-30T01:00:00Z, 2024-03-31T01:00:00Z",
        "0 0 2 * * *,  2024-03-31T01:00:00Z, 2024-04-01T00:00:00Z",
        "0 30 2 * * *, 2024-10-27T00:30:00Z, 2024-10-28T01:30:00Z",
        "0 30 2 * * *, 2024-10-27T01:10:00Z, 2024-10-28T01:30:00Z",
        "0 30 * * * *, 2024-10-27T00:30:00Z, 2024-10-27T01:30:00Z"
    })
    void aScheduleFollowsItsZonesClock(String cron, Instant time, Instant next) {
        assertThat(new Schedule(cron, ZoneId.of("Europe/Oslo")).after(time)).isEqualTo(next);
    }

    @Test
    void aMissedDateIsOwedOneRunHoweverOftenItFired() {
        var hourly = new Schedule("0 0 * * * *", ZoneId.of("+02:00"));
        Instant due = Instant.parse("2024-01-01T10:00:00Z");
        Instant now = Instant.parse("2024-01-02T22:30:00Z");

        assertThat(hourly.earliest(due, now))
                .isEqualTo(new Schedule.Firing(due, LocalDate.of(2024, 1, 1), Instant.parse("2024-01-01T22:00:00Z")));
        assertThat(hourly.latest(due, now))
                .isEqualTo(new Schedule.Firing(due, LocalDate.of(2024, 1, 3), Instant.parse("2024-01-02T23:00:00Z")));
    }

    @Test
    void twoInstancesCatchUpEachMissedDateOnce() {
        Pulled cities = Pulled.declare(Pulled.CITIES + ", 'grain': 'day', 'timeZone': 'Asia/Tokyo'");
        String query = "select 1 as id, :businessDate::text as city";
        cities.query("postgres", query, Map.of("schedule", NEW_YEAR, "businessDateOffset", -1))
                .expect(201);
        int year = LocalDate.now(ZoneId.of("Asia/Tokyo")).getYear();

        owe(Services.PATIENT.database(), cities, (year - 3) + "-01-01 00:00+09");

        awaitNothingOwed(cities.at(Services.IMPATIENT.api()));
        assertThat(cities.loads("effectiveAt"))
                .isEqualTo(IntStream.range(year - 4, year)
                        .mapToObj(each -> each + "-12-31")
                        .toList());
        assertThat(cities.loads("loadedBy")).containsOnly("schedule");
        assertThat(cities.cities()).containsExactly((year - 1) + "-12-31");
    }

    @Test
    void aTableRunsOnceForAllThatItMissed() {
        Pulled cities = Pulled.cities(Origin.POSTGRES, "");
        cities.source("postgres", "'table': '$t', 'schedule': '" + NEW_YEAR + "'")
                .expect(201);

        owe(Services.PATIENT.database(), cities, "2020-01-01Z");

        awaitNothingOwed(cities);
        assertThat(cities.loads("status")).containsExactly("applied");
    }

    @Test
    void aScheduleFiresByItself() {
        Pulled cities = Pulled.cities(Origin.POSTGRES, "");
        cities.source("postgres", "'table': '$t', 'schedule': '* * * * * *'").expect(201);

        await().until(() -> cities.loads().size() >= 2);

        cities.api().delete("/source").expect(204);
        assertThat(cities.cities()).containsExactly("Oslo", "Rome");
    }

    @Test
    void aDateStaysOwedWhileItsSourceIsDownButNotOnceItsRowsAreRefused() {
        Pulled cities = Pulled.declare(Pulled.CITIES + ", 'grain': 'day'");
        int year = LocalDate.now(ZoneOffset.UTC).getYear();
        String query = "select nullif(extract(year from :businessDate), " + (year - 1) + ") as id";
        cities.query("no-slash", query, Map.of("schedule", NEW_YEAR)).expect(201);
        owe(Services.PATIENT.database(), cities, (year - 2) + "-01-01Z");
        await().until(() -> cities.loads().size() >= 2);

        cities.query("postgres", query, Map.of("schedule", NEW_YEAR)).expect(200);

        awaitNothingOwed(cities);
        assertThat(cities.loads().stream()
                        .filter(load -> !load.at("/problem/code").asString().equals("unavailable"))
                        .map(load -> load.path("effectiveAt").asString() + " "
                                + load.path("status").asString()))
                .containsExactly((year - 2) + "-01-01 applied", (year - 1) + "-01-01 failed", year + "-01-01 applied");
    }

    /** As if no instance had run since then. */
    static void owe(TestDatabase catalog, Pulled pulled, String since) {
        catalog.jdbc().sql("""
                        update hindsight.source set next_run = ?::timestamptz
                        where dimension_id = (select id from hindsight.dimension where name = ?)
                        """).params(since, pulled.name()).update();
    }

    static void awaitNothingOwed(Pulled pulled) {
        await().until(() -> Instant.parse(
                        pulled.api().get("/source").ok().path("nextRun").asString())
                .isAfter(Instant.now()));
    }
}
