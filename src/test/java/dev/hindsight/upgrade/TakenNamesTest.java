package dev.hindsight.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Api;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestService;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A database of stored format 2 in which other things have the names of the views {@code <name>_latest}. */
class TakenNamesTest {

    private final TestDatabase database = Release.FORMAT_2.restore();
    private final JdbcTemplate jdbc = new JdbcTemplate(database.dataSource());

    @Test
    void theyAreLeftAloneAndTheViewComesOnceItsNameIsFree() {
        jdbc.execute("""
                create view dimensions.account_latest as select 'mine' as plan;
                create type dimensions.person_latest as enum ('mine')
                """);
        renameDimension("manual", "pulled_latest");

        try (TestService service = TestService.start(database, database.asWritableConnection("erp"))) {
            Api dimensions = service.api().under("/api/v1/dimensions/");
            for (String name : List.of("account", "person", "pulled", "pulled_latest")) {
                var definition = (ObjectNode) dimensions.get(name).ok();
                ArrayNode columns = definition.withArray("columns");
                columns.addObject().put("name", "tier");
                dimensions.put(name, definition).ok();
                columns.remove(columns.size() - 1);
                dimensions.put(name + "?allowLoss=true", definition).ok();
            }
            dimensions.delete("account?confirm=account").expect(204);
            dimensions.delete("pulled?confirm=pulled").expect(204);

            assertThat(texts("select plan from dimensions.account_latest")).containsExactly("mine");
            assertThat(texts("select plan from dimensions.pulled_latest")).containsExactly("free");
            assertThat(texts("select plan from dimensions.pulled_latest_latest where issued_key > 0"))
                    .containsOnly("free");
            jdbc.execute("drop type dimensions.person_latest");
        }
        TestService.start(database, database.asWritableConnection("erp")).close();
        assertThat(texts("select name from dimensions.person_latest where issued_key = -1"))
                .containsOnlyNulls();
    }

    /** Makes the database as it would be had the dimension been declared under the other name. */
    private void renameDimension(String name, String other) {
        jdbc.update("update hindsight.dimension set name = ? where name = ?", other, name);
        jdbc.queryForList("""
                select 'drop function ' || oid::regprocedure from pg_proc
                where pronamespace = 'dimensions'::regnamespace and starts_with(proname, ?)
                """, String.class, name).forEach(jdbc::execute);
        for (String suffix : List.of("", "_current", "_history", "_snapshots", "_keys")) {
            jdbc.execute("alter view dimensions." + name + suffix + " rename to " + other + suffix);
        }
    }

    private List<String> texts(String query) {
        return jdbc.queryForList(query, String.class);
    }
}
