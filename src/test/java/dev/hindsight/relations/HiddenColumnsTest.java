package dev.hindsight.relations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.hindsight.store.Sharding;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The manual's ways to let a role read, and to hide a column from it. */
class HiddenColumnsTest {

    private static final String AS_OF =
            "select %s from $view_history where surrogate_key in (select * from $view_keys_as_of(%s))";

    @Test
    void aRoleAsksAsOfATimeAndNeverSeesAColumnThatItWasNotGranted() throws SQLException {
        assumeFalse(TestService.shared().bean(Sharding.class).isSharded());
        TestDimension staff = TestDimension.declare("id:integer, city, salary:integer:6, note", "");
        staff.load("2024-01-01", "id,city,salary", "1,Oslo,10");
        staff.load("2024-02-01", "id,city,salary", "1,Rome,20");
        staff.execute("""
                create role $name; grant $name to current_user; grant usage on schema dimensions to $name;
                grant select (surrogate_key, valid_from, valid_to, id, city) on $view_history, $view_keys to $name
                """);
        assertShowsOnly(staff, "city", "salary");

        staff.redefine("", "id:integer, salary>city:integer:6, city>salary, note", "")
                .ok();
        assertShowsOnly(staff, "salary", "city");

        staff.redefine("?allowLoss=true", "id:integer, city>wage:decimal:6, salary>town", "")
                .ok();
        assertShowsOnly(staff, "town", "wage");
        staff.execute(
                "revoke all on schema dimensions from $name; revoke all on $view_history, $view_keys from $name; drop role $name");
    }

    @Test
    void aFunctionWithItsOwnersRightsServesOnCitusToo() throws SQLException {
        TestDimension staff = TestDimension.declare("id:integer, city, salary:integer", "");
        staff.load("2024-01-01", "id,city,salary", "1,Oslo,10");
        Stream.of(
                        "create role $name",
                        "grant $name to current_user",
                        "create schema $name",
                        """
                        create function $name.as_of(day date) returns table (id bigint, city text)
                        language sql stable security definer set search_path = ''
                        as 'select id, city from $view_as_of(day)'
                        """,
                        "grant usage on schema $name to $name")
                .forEach(staff::execute);

        assertThat(asRole(staff, "select city from $name.as_of('2024-01-15')")).containsExactly("Oslo");
        assertThatThrownBy(() -> asRole(staff, "select salary from $view_history"))
                .hasMessageContaining("permission denied");
        Stream.of("drop schema $name cascade", "drop role $name").forEach(staff::execute);
    }

    @Test
    void onCitusTheTablesThatTheManualGrantsAreEnoughForEveryView() throws SQLException {
        assumeTrue(TestService.shared().bean(Sharding.class).isSharded());
        TestDimension cities = TestDimension.declare("id:integer, parent:integer, city", HierarchyViewTest.OWN_PARENT);
        cities.full("2024-01-01", "id,parent,city", "1,,Oslo");
        List<String> views = Stream.of(Relation.values())
                .map(relation -> "$view" + relation.suffix())
                .toList();
        // The coordinator signs in to its workers as the reader, with the one password that it has.
        String password = TestService.shared().database().password().replace("'", "''");
        Stream.of(
                        "create role $name login password '" + password + "'",
                        "grant usage on schema dimensions, hindsight_store to $name",
                        "grant select on $store_rows, $store_overwrite, $store_retired to $name",
                        "grant select on " + String.join(", ", views) + " to $name")
                .forEach(cities::execute);

        for (String view : views) {
            String shown = view.endsWith("_hierarchy") ? "'Oslo'" : "city";
            assertThat(asRole(cities, "select " + shown + " from " + view + " where id = 1"))
                    .containsExactly("Oslo");
        }
        Stream.of("drop owned by $name", "drop role $name").forEach(cities::execute);
    }

    private static void assertShowsOnly(TestDimension staff, String shown, String hidden) throws SQLException {
        for (String time : List.of("'2024-01-15'", "date '2024-01-15'", "timestamptz '2024-01-15 12:00Z'")) {
            assertThat(asRole(staff, AS_OF.formatted(shown, time))).containsExactly("Oslo");
        }
        for (String leak : List.of(
                AS_OF.formatted(hidden, "now()"),
                "select previous_" + hidden + " from $view_history",
                "select current_" + hidden + " from $view_keys",
                "select id from $view_history where " + hidden + " > 15",
                "select whole from $view_history whole",
                "select id from $view_current",
                "select id from $view_as_of(now())",
                "select id from $view_history_known_at(now())",
                "select id from $view_keys_known_at(now())",
                "select count(*) from $store_version")) {
            assertThatThrownBy(() -> asRole(staff, leak), leak).hasMessageContaining("permission denied");
        }
    }

    private static List<String> asRole(TestDimension dimension, String query) throws SQLException {
        try (Connection connection = TestService.shared().database().connect();
                Statement statement = connection.createStatement()) {
            statement.execute("set role " + dimension.name());
            ResultSet rows = statement.executeQuery(dimension.expand(query));
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            return values;
        }
    }
}
