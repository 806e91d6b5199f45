package dev.hindsight.delivery;

import static dev.hindsight.model.problem.ErrorCode.INVALID_DEFINITION;
import static dev.hindsight.model.problem.ErrorCode.NOT_FOUND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDimension;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

@Slow
class DeclaringTargetsTest {

    private final TestDimension cities = TestTarget.cities();

    @ParameterizedTest
    @CsvSource(textBlock = """
            t,   readonly, dim,               keys,      HINDSIGHT_CONNECTIONS_READONLY_WRITABLE=true
            t,   nowhere,  dim,               keys,      no connection
            t,   postgres, dim,               snapshots, history
            t,   postgres, a.b.c,             keys,      schema.table
            t,   postgres, dim;--,            keys,      must be a name
            t,   postgres, Hindsight_Targets, keys,      another name
            t,   postgres, ääääääääääääääääääääääääääääääää, keys, 63 bytes
            t.1, postgres, dim,               keys,      letters
            """)
    void aFaultyDefinitionIsRefused(String id, String connection, String table, String relation, String naming) {
        cities.api()
                .put("/targets/" + id, Map.of("connection", connection, "table", table, "relation", relation))
                .refused(INVALID_DEFINITION, naming);

        assertThat(cities.items("/targets")).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aRemovedTargetLeavesItsTableAndTakesItUpAgain(TargetDatabase destination) {
        cities.load("2024-01-01", "id,city", "1,Oslo");
        List<TestTarget> targets = TestTarget.declareEach(cities, destination);
        TestTarget target = targets.get(0);
        target.assertFollows();
        assertThat(cities.api()
                        .put(target.path(), target.report())
                        .ok()
                        .get("status")
                        .asString())
                .isEqualTo("current");

        cities.api().delete(target.path()).expect(204);
        cities.load("2024-02-01", "id,city", "1,Bern");

        target.run().refused(NOT_FOUND);
        assertThat(cities.items("/targets"))
                .extracting(item -> item.get("id").asString())
                .containsExactly("current", "keys", "latest");
        assertThat(target.column("select city from $table")).containsExactly("Oslo");
        TestTarget.declare(cities, destination, "history").assertFollows();
    }

    @ParameterizedTest
    @EnumSource
    void aTableThatWasNotMadeForTheTargetIsNeverTouched(TargetDatabase destination) {
        cities.load("2024-01-01", "id,city", "1,Oslo");
        TestTarget target = TestTarget.declare(cities, destination, "keys");
        target.assertFollows();
        List<String> rows = target.rows();

        TestDimension other = TestTarget.cities();
        other.api().put(target.path(), target.definition()).expect(201);
        other.api().post(target.path() + "/runs").refused(INVALID_DEFINITION, target.table(), "left alone");
        cities.api()
                .put(
                        target.path(),
                        Map.of("connection", destination.connection(), "table", target.table(), "relation", "current"))
                .ok();
        target.run().refused(INVALID_DEFINITION, "left alone");
        assertThat(target.rows()).isEqualTo(rows);

        cities.api().put(target.path(), target.definition()).ok();
        target.execute(
                "drop table $table",
                "create table $table (issued_key bigint primary key)",
                "insert into $table values (42)");
        target.run().refused(INVALID_DEFINITION, "left alone");
        assertThat(target.rows()).containsExactly("{issued_key=42}");
    }

    @ParameterizedTest
    @EnumSource
    void aTablesNameStaysAName(TargetDatabase destination) {
        TestTarget target = TestTarget.declare(cities, destination, "keys");
        String name = "A`b\"c'?%s{;-- " + cities.name();
        String table = destination.schema() + ".\"" + name.replace("\"", "\"\"") + "\"";
        cities.api()
                .put(target.path(), Map.of("connection", destination.connection(), "table", table, "relation", "keys"))
                .ok();
        target.run().ok();
        cities.load("2024-01-01", "id,city", "1,Oslo");
        target.run().ok();
        cities.redefine("", "id:integer, city>select", "").ok();
        target.run().ok();

        String quoted = destination == TargetDatabase.POSTGRES
                ? table
                : destination.schema() + ".`" + name.replace("`", "``") + "`";
        assertThat(target.column("select t.select from " + quoted + " t where id = 1"))
                .containsExactly("Oslo");
    }

    @Test
    void droppingADimensionNamesTheTablesThatStay() {
        TestDimension cities = TestTarget.cities();
        cities.load("2024-01-01", "id,city", "1,Oslo");
        TestTarget target = TestTarget.declare(cities, TargetDatabase.POSTGRES, "current");
        target.assertFollows();

        JsonNode answer = cities.api().delete("?confirm=" + cities.name()).ok();

        assertThat(answer.get("remainingTables").findValuesAsString("table")).containsExactly(target.table());
        assertThat(target.column("select city from $table")).containsExactly("Oslo");
    }
}
