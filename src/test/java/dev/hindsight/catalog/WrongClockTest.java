package dev.hindsight.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.TestDimension;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** One write by an instance whose clock is 30 days ahead must not move the dimension into the future. */
class WrongClockTest {

    private final TestDimension cities = TestDimension.declare("id:integer, city", "'grain': 'microsecond'");

    @Test
    void theNextLoadIsDatedNow() {
        cities.load("2024-01-01", "id,city", "1,Oslo");
        cities.execute("""
                update hindsight.dimension set revised_at = now() + interval '30 days' where name = '$name';
                update hindsight.revision set made_at = now() + interval '30 days'
                where number = 2 and dimension_id = (select id from hindsight.dimension where name = '$name')
                """);
        Instant before = Instant.now().truncatedTo(ChronoUnit.MICROS);

        JsonNode report = cities.post("", "id,city", "1,Rome").expect(201).json();

        assertThat(Instant.parse(report.get("effectiveAt").stringValue())).isBetween(before, Instant.now());
        assertThat(cities.table("/members")).singleElement().asString().startsWith("1 Rome");
        assertThat(cities.query("select city from $view_current")).containsExactly("Rome");
        assertThat(cities.api().get("/members?knownAt=" + Instant.now()).ok().get("revision"))
                .isEqualTo(report.get("revision"));
        assertThat(cities.items("/revisions").stream()
                        .map(made -> Instant.parse(made.get("madeAt").stringValue())))
                .isSortedAccordingTo(Comparator.reverseOrder());
    }
}
