package dev.hindsight.source;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

class RejectsTest {

    @ParameterizedTest
    @EnumSource
    void everyKindOfRejectedRowStaysPendingAndHoldsNoOtherBack(Origin origin) {
        Pulled cities = Pulled.declare(Pulled.CITIES + ", 'effectiveColumn': 'since', 'ignoredColumns': ['line']");
        cities.sql(
                origin,
                "create table $t (line int primary key, id varchar(9), city text, since date, _valid_to date, synced int)",
                """
                insert into $t values
                    (1, '1',  'Oslo', '2024-01-01', null, 0),
                    (2, 'x',  'Bad',  '2024-01-01', null, 0),
                    (3, '3',  'Twin', '2024-01-01', null, 0),
                    (4, '3',  'Twain', '2024-01-01', null, 0),
                    (5, '5',  'Over', '2024-01-01', '2024-06-01', 0),
                    (6, '5',  'Lap',  '2024-03-01', null, 0),
                    (7, null, 'None', '2024-01-01', null, 0),
                    (8, '8',  'Late', null, null, 0),
                    (9, '9',  'Rome', '2024-01-01', null, 0)
                """);
        cities.source(origin.id(), SyncFlagTest.FLAGGED + ", 'maxRejects': 7").expect(201);
        String pending = cities.named("select line from $t where synced = 0 order by line");

        cities.run("?maxRejects=6").expect(422);
        assertThat(cities.run("?dryRun=true").ok().path("rejected").asInt()).isEqualTo(7);
        assertThat(origin.column(pending)).hasSize(9);

        assertThat(cities.pull().path("rejected").asInt()).isEqualTo(7);
        assertThat(cities.cities()).containsExactly("Oslo", "Rome");
        assertThat(origin.column(pending)).containsExactly("2", "3", "4", "5", "6", "7", "8");

        cities.sql(origin, "update $t set id = line where line in (2, 4)");
        assertThat(cities.pull().path("rejected").asInt()).isEqualTo(4);
        assertThat(origin.column(pending)).containsExactly("5", "6", "7", "8");
    }

    @ParameterizedTest
    @CsvSource({"POSTGRES, infinity", "MARIADB, 2020-00-15"})
    void aValueThatCannotBeReadRejectsItsRowAndDeletesNobody(Origin origin, String date) {
        Pulled cities = Pulled.declare(Pulled.CITIES.replace("]", ", {'name': 'founded', 'type': 'date'}]"));
        cities.sql(
                origin,
                "create table $t (id int, city text, founded date)",
                "insert into $t values (1, 'Oslo', null), (2, 'Rome', null)");
        cities.source(origin.id(), "'table': '$t', 'mode': 'full', 'maxRejects': 1")
                .expect(201);
        cities.pull();
        cities.sql(
                origin,
                origin == Origin.MARIADB ? "set sql_mode = ''" : "select",
                "update $t set city = 'Bern', founded = case id when 2 then date '" + date + "' end");

        JsonNode load = cities.pull();

        assertThat(cities.cities()).containsExactly("Bern", "Rome");
        JsonNode reject = cities.api()
                .get("/loads/" + load.path("id") + "/rejects")
                .items()
                .get(0);
        assertThat(reject.at("/errors/0/column").asString()).isEqualTo("founded");
        assertThat(reject.at("/errors/0/key").asString()).isEqualTo("2");
    }
}
