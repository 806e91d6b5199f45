package dev.hindsight.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Slow;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** A full pull from PostgreSQL types only the rows that differ from the last one's. */
class SkippingPullsTest {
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

    /** An incremental pull is read by the driver, and a full one from the text of a COPY. */
    @Slow
    @ParameterizedTest
    @ValueSource(
            strings = {
                "-7::smallint",
                "9007199254740993::bigint",
                "1.500::numeric",
                "'NaN'::numeric",
                "0.1::real",
                "1e300::float8",
                "'-Infinity'::float8",
                "12.5::money",
                "true",
                "b'1'",
                "b'101'",
                "'\\x00ff'::bytea",
                "date '2020-02-29'",
                "date '0044-03-15 BC'",
                "date '12345-01-01'",
                "date 'infinity'",
                "timestamp '2020-01-01 10:00:00.000123'",
                "timestamp '0044-03-15 12:00:00.5 BC'",
                "timestamp '-infinity'",
                "timestamptz '2020-06-01 10:00+05:45'",
                "timestamptz '1800-01-01 10:00Z'",
                "timestamptz 'infinity'",
                "timestamptz '0044-03-15 12:00Z BC'",
                "time '10:00'",
                "interval '1 day'",
                "array[1, null]",
                "'Zürich'::char(8)"
            })
    void aValueIsReadAsTheDriverReadsIt(String value) {
        assertThat(pulled(value, "full")).isNotEmpty().isEqualTo(pulled(value, "incremental"));
    }

    /** The value's text, or the reason for which it was rejected. */
    private static List<String> pulled(String value, String mode) {
        Pulled dimension = Pulled.declare(Pulled.CITIES + ", 'timeZone': 'Asia/Kathmandu'");
        dimension.sql(Origin.POSTGRES, "create table $t as select 1 as id, " + value + " as city");
        dimension
                .source("postgres", "'table': '$t', 'maxRejects': 1, 'mode': '" + mode + "'")
                .expect(201);
        JsonNode report = dimension.pull();
        return report.path("rejected").asInt() == 0
                ? dimension.history(1)
                : List.of(dimension
                        .api()
                        .get("/loads/" + report.path("id") + "/rejects")
                        .items()
                        .toString());
    }

    @Test
    void aSecondRowOfAnUnchangedMemberIsADuplicate() {
        cities.sql(Origin.POSTGRES, "insert into $t values ('4', 'Rome')");

        cities.run("").refused(ErrorCode.DUPLICATE_KEY, "row 4");
    }

    @Test
    void aDateTheOtherWayRoundRefusesAPullWhoseUnchangedDatesHaveTwoMeanings() {
        Pulled dates =
                Pulled.declare("'columns': [{'name': 'id', 'type': 'integer'}, {'name': 'since', 'type': 'date'}]");
        dates.sql(
                Origin.POSTGRES,
                "create table $t (id int, since text)",
                "insert into $t values (1, '25/03/2001'), (2, '04/03/2001')");
        dates.source("postgres", "'table': '$t', 'mode': 'full', 'maxRejects': 1")
                .expect(201);
        dates.pull();
        dates.sql(Origin.POSTGRES, "insert into $t values (3, '03/25/2001')");
        dates.run("").refused(ErrorCode.INVALID_VALUE, "dateOrder");
    }
}
