package dev.hindsight.cli;

import static dev.hindsight.cli.Warehouse.CITIES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Slow;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** A target's columns, facts and interval, in plan and apply. */
@Slow
class TargetsInFilesTest {

    private static final String TARGET =
            "targets:\n  - id: mart\n    connection: bi\n    table: $_dim\n    relation: keys";
    private static final String SALE = "      - {table: sale, keyColumn: shop_key, asOfColumn: sold_on}";

    private Warehouse warehouse;

    @BeforeEach
    void start(@TempDir Path folder) {
        warehouse = Warehouse.in(folder);
    }

    @Test
    void eachFactTableHasItsOwnLines() {
        String origin = "      - {table: sale, keyColumn: origin_key, asOfColumn: sold_on, memberColumns: [origin]}";
        String closed = SALE.replace("}", ", since: 2024-01-01}");

        assertThat(applied(CITIES, TARGET, "    facts:", SALE))
                .endsWith(
                        "add target mart: connection \"bi\", table \"$_dim\", relation \"keys\"",
                        "add fact table sale (shop_key) to target mart: asOfColumn \"sold_on\"");
        assertThat(applied(CITIES, TARGET, "    facts:", origin, closed))
                .containsExactly(
                        "change since of fact table sale (shop_key) in target mart from none to \"2024-01-01\"",
                        "add fact table sale (origin_key) to target mart: asOfColumn \"sold_on\", memberColumns [\"origin\"]");
        assertThat(applied(CITIES, TARGET, "    facts:", closed, origin)).isEmpty();
        assertThat(applied(CITIES, TARGET, "    facts:", origin))
                .containsExactly("remove fact table sale (shop_key) from target mart");
        assertThat(applied(CITIES, TARGET)).containsExactly("remove fact table sale (origin_key) from target mart");
        assertThat(applied(CITIES, TARGET, "    facts: []")).isEmpty();
    }

    @Test
    void aChildsSourceAndTargetAreCheckedBeforeItsParentExists() {
        warehouse.shell().write(warehouse.name() + "_town.yaml", CITIES);
        warehouse.write(
                "key: [id]",
                "references: [{name: town, dimension: $_town, columns: [town]}]",
                "columns: [{name: id}, {name: town, type: integer}, {name: city, from: town.city}]",
                "sources: [{connection: bi, table: $_shops, mode: full}]",
                TARGET,
                "    columns: [city]");
        warehouse.execute("create table $_shops as select 'a' as id, 1 as town, 'Oslo' as city");

        assertThat(warehouse.ok("apply ./")).containsSubsequence("$_town:", "$:", "add source", "add target mart");
        warehouse.ok("plan ./$.yaml --check");
        assertThat(warehouse.run("run $ --feed main").exits(1).err()).contains("follows a parent: city");
        warehouse.execute("alter table $_shops drop column city");
        assertThat(warehouse.ok("run $ --feed main")).contains("1 new");
    }

    @Test
    void noListOfColumnsDiffersFromAnEmptyOne() {
        assertThat(applied(CITIES, TARGET, "    columns: []"))
                .last()
                .asString()
                .endsWith("relation \"keys\", columns []");
        assertThat(applied(CITIES, TARGET)).containsExactly("change columns of target mart from [] to all");
        assertThat(applied(CITIES, TARGET, "    columns: []"))
                .containsExactly("change columns of target mart from all to []");
    }

    @Test
    void anIcebergTargetsDefaultIntervalAndMetadataAreNoChange() {
        String lake = "targets:\n  - id: lake\n    connection: lake\n    table: mart.$\n    relation: keys";

        assertThat(applied(CITIES, lake)).last().asString().endsWith("minInterval \"PT5M\"");
        assertThat(warehouse.run("run $ --json").exits(0).json().has("metadataLocation"))
                .isTrue();
        assertThat(applied(CITIES, lake)).isEmpty();
        assertThat(applied(CITIES, lake, "    minInterval: PT5M")).isEmpty();
        assertThat(applied(CITIES, lake, "    minInterval: PT60M"))
                .containsExactly("change minInterval of target lake from \"PT5M\" to \"PT60M\"");
        assertThat(applied(CITIES, lake))
                .containsExactly("change minInterval of target lake from \"PT60M\" to \"PT5M\"");
    }

    @Test
    void aColumnIsAddedRenamedOrDroppedTogetherWithItsPlaceInTheList() {
        String more = CITIES.replace("{name: city}", "{name: city}, {name: tier}, {name: phone}");
        applied(CITIES, TARGET, "    columns: [city]");

        assertThat(applied(more, TARGET, "    columns: [city, tier]"))
                .contains("change columns of target mart from [\"city\"] to [\"city\",\"tier\"]");
        assertThat(delivered()).containsExactly("city", "tier");

        assertThat(applied(
                        more.replace("name: tier", "name: plan, renamedFrom: tier"),
                        TARGET,
                        "    columns: [city, plan]"))
                .containsExactly("rename column tier to plan");
        assertThat(delivered()).containsExactly("city", "plan");

        assertThat(applied(CITIES, TARGET, "    columns: [city]")).contains("drop column plan");
        assertThat(delivered()).containsExactly("city");
    }

    @Test
    void aListedNameThatPassesToAnotherColumnIsAChange() {
        applied(CITIES, TARGET, "    columns: [city]");
        String renamed = CITIES.replace("{name: city}", "{name: phone, renamedFrom: city}, {name: city}");

        assertThat(applied(renamed, TARGET, "    columns: [city]"))
                .contains("change columns of target mart from [\"phone\"] to [\"city\"]");
        assertThat(delivered()).containsExactly("city");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        columns: [city,;      town]                                                              | 10 | town
        facts:;      - {table: sale, asOfColumn: sold_on}                                        | 10 | keyColumn
        facts:;$sale;      - {table: refund, keyColumn: k, asOf: at}                             | 11 | asOf
        facts:;$sale;      - {table: a.b.c, keyColumn: k, asOfColumn: at}                        | 11 | schema.table
        facts:;$sale;      - {table: refund, keyColumn: k, asOfColumn: at,;         since: soon} | 12 | since
        facts:;$sale;      - {table: refund, keyColumn: k, asOfColumn: at, memberColumns: [a, b]} | 11 | memberColumns
        facts:;$sale;$sale                                                                       | 11 | an earlier entry
        dimension: other                                                                         | 9  | not a field of a target
        """)
    void aMistakeNamesItsLine(String lines, int line, String message) {
        warehouse.write(CITIES, TARGET, "    " + lines.replace("$sale", SALE).replace(";", "\n"));

        assertThat(warehouse.run("apply ./").exits(1).err())
                .startsWith("$.yaml:" + line + ": ")
                .contains(message, "Nothing was changed.");
    }

    /** Applies the file, checks that it then differs in nothing, and gives the changes that were planned. */
    private List<String> applied(String... lines) {
        warehouse.write(lines);
        JsonNode changes =
                warehouse.run("apply ./ --allow-loss --json").exits(0).json().at("/dimensions/0/changes");
        warehouse.ok("plan ./$.yaml --check");
        return changes.valueStream().map(JsonNode::asString).toList();
    }

    /** The attributes that the target's table has after a run. */
    private List<String> delivered() {
        warehouse.ok("run $");
        return warehouse.column("select column_name from information_schema.columns where table_name = '$_dim'"
                + " and column_name in ('city', 'tier', 'plan', 'phone') order by 1");
    }
}
