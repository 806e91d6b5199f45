package dev.hindsight.source.watermark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.source.Origin;
import dev.hindsight.source.Pulled;
import dev.hindsight.source.Services;
import dev.hindsight.testing.Slow;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A watermark keeps no erased value, and misses nothing for it. */
@Slow
class WatermarkErasureTest {

    private static final Origin ORIGIN = Origin.POSTGRES;
    private static final String SECRET = "777000777";

    /** Each watermark of the dimension as text, with its known rows. */
    private static List<String> stored(Pulled pulled) {
        return Services.PATIENT
                .jdbc()
                .sql("""
                        select concat_ws(' ', reached, held, open_transactions, encode(known_rows, 'escape'))
                        from hindsight.watermark where dimension_id = (select id from hindsight.dimension where name = ?)
                        """)
                .param(pulled.name())
                .query(String.class)
                .list();
    }

    @ParameterizedTest
    @CsvSource({"id, ''", "badge, ?columns=badge"})
    void anErasedValueGoesAndIsNotStoredAgain(String column, String erasedColumns) throws SQLException {
        Pulled cities = Pulled.declare(
                "'columns': [{'name': 'id', 'type': 'integer'}, {'name': 'city'}, {'name': 'badge', 'type': 'integer'}]");
        cities.sql(
                ORIGIN,
                "create table $t (id int, city text, badge int)",
                "insert into $t values (1, 'Oslo', 1), (2, 'Rome', 2), (" + SECRET + ", 'Bern', " + SECRET + ")");
        cities.source("postgres", "'table': '$t', 'watermark': {'column': '" + column + "'}")
                .expect(201);
        for (int run = 0; run < 4; run++) {
            cities.pull();
        }
        cities.api().post("/loads", "[{\"id\": 2, \"city\": \"Uploaded\"}]").expect(201);

        try (Connection late = ORIGIN.begin(cities.named("insert into $t values (777000778, 'Late', 777000778)"))) {
            cities.pull();
            assertThat(stored(cities)).allMatch(mark -> mark.contains(SECRET));

            cities.api().post("/members/" + SECRET + "/erase" + erasedColumns).ok();
            assertThat(stored(cities)).isNotEmpty().noneMatch(mark -> mark.contains(SECRET));
            cities.pull();
            assertThat(stored(cities)).noneMatch(mark -> mark.contains(SECRET));

            cities.sql(ORIGIN, "insert into $t values (777000779, 'Kyiv', 777000779)");
            cities.pull();
            late.commit();
        }
        cities.pull();

        assertThat(stored(cities)).noneMatch(mark -> mark.contains(SECRET));
        assertThat(cities.cities()).startsWith("Oslo", "Uploaded").endsWith("Late", "Kyiv");
    }
}
