package dev.hindsight.relations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.store.ZoneSql;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** SQL dates a row as Java does, whatever zones the server knows. */
@Slow
class ZonesTest {

    private final JdbcTemplate jdbc = TestService.shared().bean(JdbcTemplate.class);

    @Test
    void everyZoneAgreesWithJavaAroundEveryChangeOfItsClocks() {
        for (String id : ZoneId.getAvailableZoneIds()) {
            ZoneId zone = ZoneId.of(id);
            var sql = new ZoneSql(zone);
            List<Instant> instants = changes(zone.getRules())
                    .map(ZoneOffsetTransition::getInstant)
                    .flatMap(change -> Stream.of(change.minusSeconds(1), change))
                    .toList();
            List<LocalDateTime> localTimes = changes(zone.getRules())
                    .flatMap(change -> Stream.of(change.getDateTimeBefore(), change.getDateTimeAfter()))
                    .flatMap(time -> Stream.of(time.minusSeconds(1), time))
                    .toList();

            assertThat(convert(instants, "timestamptz", sql.localTimeOf("given"), LocalDateTime.class))
                    .as(id)
                    .isEqualTo(instants.stream()
                            .map(instant -> LocalDateTime.ofInstant(instant, zone))
                            .toList());
            assertThat(convert(localTimes, "timestamp", sql.instantOf("given"), OffsetDateTime.class))
                    .as(id)
                    .map(OffsetDateTime::toInstant)
                    .isEqualTo(localTimes.stream()
                            .map(time -> time.atZone(zone).toInstant())
                            .toList());
        }
    }

    /** The third column is the instant at which 2 July 2024 starts there. */
    @ParameterizedTest
    @CsvSource({
        "Europe/Kiev,     day,    2024-07-01T21:00:00Z",
        "Europe/Kiev,     second, 2024-07-01T21:00:00Z",
        "Asia/Calcutta,   day,    2024-07-01T18:30:00Z",
        "CET,             second, 2024-07-01T22:00:00Z",
        "SystemV/PST8PDT, day,    2024-07-02T07:00:00Z",
        "UTC+03:00,       second, 2024-07-01T21:00:00Z"
    })
    void theRelationsWorkInAZoneThatTheServerLacksOrReadsOtherwise(String zone, String grain, Instant midnight) {
        TestDimension d =
                TestDimension.declare("id:integer, city", "'timeZone': '%s', 'grain': '%s'".formatted(zone, grain));
        d.full("2024-07-01", "id,city", "1,Oslo");
        d.full("2024-07-02", "id,city", "1,Bern");

        assertThat(d.query("select city from $view_as_of('" + midnight.minusSeconds(1) + "')"))
                .containsExactly("Oslo");
        assertThat(d.query("select city from $view_as_of(timestamptz '" + midnight + "')"))
                .containsExactly("Bern");
        assertThat(d.query("select city from $view_as_of(date '2024-07-01')")).containsExactly("Oslo");
        assertThat(d.query("select city from $view_as_of('2024-07-02 00:00')")).containsExactly("Bern");
        assertThat(d.query("select city from $view_current")).containsExactly("Bern");
        assertThat(d.query("select snapshot_date, city from $view_snapshots order by 1"))
                .containsExactly("2024-07-01 Oslo", "2024-07-02 Bern");
    }

    @Test
    void relationsMadeUnderOtherRulesAreMadeAnewAtStartUp() {
        TestDimension d = TestDimension.declare("id:integer, city", "'timeZone': 'Europe/Oslo'");
        d.full("2024-07-01", "id,city", "1,Oslo");
        d.execute("""
                create or replace function $view_as_of(date) returns setof $view_history
                language plpgsql as 'begin return; end'
                """);
        assertThat(d.query("select city from $view_as_of(date '2024-07-01')")).isEmpty();

        TestService.shared().bean(StartupRefresh.class).refreshOutdated();

        assertThat(d.query("select city from $view_as_of(date '2024-07-01')")).containsExactly("Oslo");
    }

    /** Those that are listed, and those that follow from yearly rules in a span that has every kind of year. */
    private static Stream<ZoneOffsetTransition> changes(ZoneRules rules) {
        Stream<ZoneOffsetTransition> yearly = IntStream.concat(IntStream.range(2090, 2118), IntStream.of(9999))
                .boxed()
                .flatMap(year -> rules.getTransitionRules().stream().map(rule -> rule.createTransition(year)));
        return Stream.concat(rules.getTransitions().stream(), yearly);
    }

    private <T> List<T> convert(List<?> values, String type, String expression, Class<T> result) {
        return jdbc.query(
                "select %s from unnest(?::text[]::%s[]) as given".formatted(expression, type),
                (row, number) -> row.getObject(1, result),
                (Object) values.stream().map(Object::toString).toArray(String[]::new));
    }
}
