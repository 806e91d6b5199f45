package dev.hindsight.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.source.watermark.RememberedRows;
import dev.hindsight.testing.Slow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** A scheduled run that finds nothing new leaves no load and no revision. */
class PollTest {

    private static final Origin ORIGIN = Origin.POSTGRES;

    private static Pulled polled(String source) {
        Pulled cities = Pulled.declare(Pulled.CITIES);
        cities.sql(
                ORIGIN,
                "create table $t (id text, city text, changed timestamptz default now(), synced int default 0)",
                "insert into $t values (1, 'Oslo'), ('bad', 'Rome')");
        cities.source("postgres", source + ", 'unknown': 'ignore', 'maxRejects': 2, 'schedule': '0 0 0 1 1 *'")
                .expect(201);
        return cities;
    }

    @ParameterizedTest
    @ValueSource(strings = {SyncFlagTest.FLAGGED, "'table': '$t', 'watermark': {'column': 'changed'}"})
    void onlyANewRowOrANewBadRowMakesALoad(String source) {
        Pulled cities = polled(source);
        assertThat(cities.poll().path("status").asString()).isEqualTo("applied");
        JsonNode revision = cities.api().get("").ok().path("revision");

        JsonNode first = cities.poll();
        JsonNode second = cities.poll();

        assertThat(second.path("status").asString()).isEqualTo("unchanged");
        assertThat(second.path("loadId").isNull()).isTrue();
        assertThat(second.path("finishedAt")).isNotEqualTo(first.path("finishedAt"));
        assertThat(cities.loads()).hasSize(1);
        assertThat(cities.api().get("").ok().path("revision").asLong())
                .isEqualTo(revision.asLong())
                .isPositive();

        cities.sql(ORIGIN, "insert into $t values ('worse', 'Bern')");
        assertThat(cities.poll().path("status").asString()).isEqualTo("applied");
        cities.sql(ORIGIN, "update $t set id = 2 where id = 'bad'");
        cities.poll();
        cities.poll();
        assertThat(cities.loads("rejected")).containsExactly("1", "2", "1");
        assertThat(cities.cities()).containsExactly("Oslo", "Rome");
    }

    @Slow
    @Test
    void moreRowsOfOneTimeThanAreRememberedAreNoNewsEither() {
        Pulled cities = polled("'table': '$t', 'watermark': {'column': 'changed'}");
        cities.sql(
                ORIGIN,
                "insert into $t select n, 'Bulk' from generate_series(2, " + (RememberedRows.CAPACITY + 1000) + ") n");
        cities.poll();

        assertThat(cities.poll().path("status").asString()).isEqualTo("unchanged");
        cities.sql(ORIGIN, "update $t set city = 'Bern' where id = '7'");
        assertThat(cities.poll().path("status").asString()).isEqualTo("applied");
    }

    @Test
    void whatARevertTookBackIsNewAgain() {
        Pulled cities = polled("'table': '$t', 'watermark': {'column': 'changed'}");
        cities.poll();
        cities.sql(ORIGIN, "insert into $t values (3, 'Bern')");
        cities.poll();
        cities.poll();

        cities.revert(cities.loads().get(1));
        cities.poll();

        assertThat(cities.cities()).containsExactly("Oslo", "Bern");
    }

    @ParameterizedTest
    @CsvSource({"incremental, unchanged", "full, applied"})
    void onlyAFullLoadSaysSomethingWithNoRows(String mode, String status) {
        Pulled cities = polled("'query': 'select * from $t where false', 'mode': '" + mode + "'");

        assertThat(cities.poll().path("status").asString()).isEqualTo(status);
    }

    @Test
    void aFailureIsListedUntilTheNextGoodPoll() {
        Pulled cities = polled(SyncFlagTest.FLAGGED);
        cities.poll();

        cities.sql(ORIGIN, "alter table $t rename synced to gone");
        assertThat(cities.poll().path("detail").asString()).contains("syncFlag.column");
        cities.sql(ORIGIN, "alter table $t rename gone to synced");

        assertThat(cities.poll().path("status").asString()).isEqualTo("unchanged");
        assertThat(cities.loads("status")).containsExactly("applied", "failed");
    }
}
