package dev.hindsight.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import io.micrometer.core.instrument.MeterRegistry;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** A full pull from PostgreSQL types only the rows that differ from the last one's. */
class RepeatedRowsTest {
    private final Pulled cities = Pulled.declare(Pulled.CITIES);

    @BeforeEach
    void pullTen() {
        cities.sql(
                Origin.POSTGRES,
                "create table $t as select seq::text as id, 'Oslo' as city from generate_series(1, 10) seq");
        cities.source("postgres", "'table': '$t', 'mode': 'full', 'maxRejects': 1")
                .expect(201);
        cities.pull();
    }

    @Test
    void changedRowsKeepTheirTextAndTheirNumbers() {
        cities.sql(
                Origin.POSTGRES,
                "update $t set city = E'a\\tb\\\\N\\r\\n\\013' where id = '4'",
                "update $t set city = E'\\\\N' where id = '5'",
                "insert into $t values ('x', 'Rome')");
        JsonNode report = cities.pull();

        assertThat(Services.PATIENT
                        .bean(MeterRegistry.class)
                        .counter("hindsight.load.unparsed.rows", "dimension", cities.name())
                        .count())
                .isEqualTo(7);
        assertThat(report.path("rows").asInt()).isEqualTo(11);
        assertThat(cities.history(4)).containsExactly("Oslo", "a\tb\\N\r\n\013");
        assertThat(cities.history(5)).containsExactly("Oslo", "\\N");
        assertThat(cities.api().get("/loads/" + report.path("id") + "/rejects").items())
                .map(row -> row.path("row").asInt())
                .containsExactly(11);
    }

    @Test
    void aSecondRowOfAnUnchangedMemberIsADuplicate() {
        cities.sql(Origin.POSTGRES, "insert into $t values ('4', 'Rome')");

        cities.run("").refused(ErrorCode.DUPLICATE_KEY, "row 4");
    }
}
