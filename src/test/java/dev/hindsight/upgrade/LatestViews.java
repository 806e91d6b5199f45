package dev.hindsight.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Api;
import dev.hindsight.testing.TestDatabase;
import org.springframework.jdbc.core.JdbcTemplate;
import tools.jackson.databind.JsonNode;

/** Checks the views {@code <name>_latest} that an upgrade adds. */
final class LatestViews {

    private LatestViews() {}

    /** Each has the columns of the view of keys, in their order, and each of its keys leads to what the API gives. */
    static void assertEachDimensionHasOne(TestDatabase database, Api dimensions) {
        var jdbc = new JdbcTemplate(database.dataSource());
        String columns = "select attname, atttypid from pg_attribute where attrelid = ?::regclass order by attnum";
        assertThat(dimensions.get("").items()).isNotEmpty().allSatisfy(definition -> {
            String name = definition.get("name").stringValue();
            String view = "dimensions." + name + "_latest";
            String keys = "dimensions." + name + "_keys";
            assertThat(jdbc.queryForList(columns, view)).isEqualTo(jdbc.queryForList(columns, keys));
            assertThat(jdbc.queryForList("select from " + view))
                    .hasSameSizeAs(jdbc.queryForList("select from " + keys));

            String surrogateKey = definition.at("/systemColumns/surrogate_key").asString("surrogate_key");
            jdbc.query("select * from " + view + " order by 1 limit 20", row -> {
                JsonNode latest = dimensions
                        .get("/" + name + "/versions/" + row.getLong(1) + "/latest")
                        .json();
                assertThat(row.getLong(surrogateKey))
                        .as(name)
                        .isEqualTo(latest.path("surrogateKey").asLong(0));
            });
        });
    }
}
