package dev.hindsight.cli;

import static dev.hindsight.cli.Warehouse.CITIES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Slow;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

@Slow
class RunCommandTest {

    private static final String SOURCE = "sources: [{connection: bi, table: $, mode: full}]";
    private static final String TARGET = "targets: [{id: mart, connection: bi, table: $_dim, relation: keys}]";

    private Warehouse warehouse;

    @BeforeEach
    void makeTheSourcesTable(@TempDir Path folder) {
        warehouse = Warehouse.in(folder);
        warehouse.execute("create table $ (id text, city text)", "insert into $ values (1, 'Oslo'), (2, 'Rome')");
    }

    @Test
    void theOnlySourceNeedsNoName() {
        warehouse.apply(CITIES, SOURCE);

        assertThat(warehouse.ok("run $ --dry-run --business-date 2024-01-01"))
                .startsWith("source main: dry run, full, as of 2024-01-01, 2 rows. Members: 2 new.");
        assertThat(warehouse.run("loads $ --json").json().get("loads")).isEmpty();

        JsonNode load = warehouse.run("run $ --label nightly --json").exits(0).json();
        assertThat(load.at("/members/new").asInt()).isEqualTo(2);
        assertThat(warehouse.ok("loads $")).contains(load.get("id").asString(), "applied", "nightly");
    }

    @Test
    void severalAreListedAsChoices() {
        warehouse.apply(CITIES);
        assertThat(warehouse.run("run $").exits(1).err()).contains("$ has no source and no target.");

        warehouse.apply(
                CITIES,
                "feeds: [{name: main}, {name: crm}, {name: erp}]",
                "sources: [{connection: bi, table: $}, {feed: erp, connection: bi, table: $}]",
                TARGET);

        assertThat(warehouse.run("run $").exits(2).err()).contains("$ has --feed main, --feed erp, --target mart.");
        assertThat(warehouse.run("run $ --feed crm").exits(1).err()).contains("no source crm. It has --feed main, ");
        assertThat(warehouse.run("run $ --target bi").exits(1).err()).contains("no target bi. It has --feed main, ");
        assertThat(warehouse
                        .run("run $ --feed erp --json")
                        .exits(0)
                        .json()
                        .get("feed")
                        .asString())
                .isEqualTo("erp");
    }

    @Test
    void anOptionOfTheOtherKindIsWrongUsage() {
        warehouse.apply(CITIES, SOURCE, TARGET);

        assertThat(warehouse.run("run $ --feed main --rebuild").exits(2).err())
                .contains("source main takes no --rebuild");
        assertThat(warehouse.run("run $ --target mart --max-rejects 1").exits(2).err())
                .contains("target mart takes no --max-rejects");
    }

    @Test
    void aSourcesRefusalsNameOptions() {
        warehouse.apply(CITIES, SOURCE);
        warehouse.execute("insert into $ values ('x', 'Bern')");

        assertThat(warehouse.run("run $").exits(1).err()).contains("id \"x\"", "add --max-rejects N");
        assertThat(warehouse.ok("run $ --max-rejects 1 --business-date 2024-03-05"))
                .contains("2 new", "1 row rejected", "id \"x\"");

        Shell.Result backdated =
                warehouse.run("run $ --business-date 2024-03-04 --json").exits(1);
        assertThat(backdated.err()).contains("add --allow-backdate");
        assertThat(backdated.json().at("/problem/code").asString()).isEqualTo("past-unreadable");
    }

    @Test
    void flagsThatCouldNotBeSetAreToldOf() {
        warehouse.execute("alter table $ add flag int default 0 check (flag = 0)");
        warehouse.apply(CITIES, "sources: [{connection: bi, table: $, syncFlag: {column: flag, pending: 0, done: 1}}]");

        assertThat(warehouse.run("run $").exits(0).err()).contains("not all flags were set");
        assertThat(warehouse.run("run $ --dry-run").exits(0).err()).isEmpty();
    }

    @Test
    void aTargetIsBroughtUpToDateOrRebuilt() {
        warehouse.apply(CITIES, SOURCE, TARGET);
        warehouse.ok("run $ --feed main");

        assertThat(warehouse.ok("run $ --target mart")).isEqualTo("target mart: $_dim holds revision 2.\n");
        warehouse.execute("update $_dim set city = 'Lima' where id = 1");
        warehouse.ok("run $ --target mart --rebuild");

        assertThat(warehouse.column("select city from $_dim where id = 1")).containsExactly("Oslo");
    }

    @Test
    void aTargetsFactsAreCountedAndMended() {
        String keys =
                "select coalesce(city, 'none') from $_sale left join $_dim on issued_key = shop_key order by shop";
        warehouse.execute(
                "create table $_sale (shop bigint, sold_on date default '2024-02-01', shop_key bigint)",
                "insert into $_sale (shop, shop_key) values (1, null), (2, 77), (3, -1)");
        warehouse.apply(
                CITIES,
                SOURCE,
                "targets: [{id: mart, connection: bi, table: $_dim, relation: keys, facts: [",
                "  {table: $_sale, keyColumn: shop_key, asOfColumn: sold_on, memberColumns: [shop]}]}]");
        warehouse.ok("run $ --feed main --business-date 2024-01-01");
        String counts = "\n  $_sale (shop_key): 1 filled, 1 rekeyed, 1 unknown.\n";

        assertThat(warehouse.run("run $ --target mart").exits(1).err())
                .contains("--allow-loss")
                .doesNotContain("allowLoss");
        assertThat(warehouse.ok("run $ --target mart --dry-run"))
                .startsWith("target mart: dry run, and nothing was written." + counts);
        assertThat(warehouse.column("select shop_key from $_sale order by shop"))
                .containsExactly(null, "77", "-1");

        assertThat(warehouse.ok("run $ --target mart --allow-loss"))
                .startsWith("target mart: $_dim holds revision 2." + counts)
                .containsPattern("\n  Warning: .*index");
        assertThat(warehouse.column(keys)).containsExactly("Oslo", "Rome", "none");
        assertThat(warehouse
                        .run("run $ --target mart --json")
                        .json()
                        .at("/facts/0/unknown")
                        .asInt())
                .isEqualTo(1);
        assertThat(warehouse.ok("plan ./$.yaml --check")).startsWith("$: no changes");
    }
}
