package dev.hindsight.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Api;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestService;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class DefinitionsAsCodeTest {

    private final String name = Shell.newName();
    private final String file = name + ".yaml";
    private final Api dimensions = TestService.shared().api().under("/api/v1/dimensions/");
    private Shell shell;

    @BeforeEach
    void openShell(@TempDir Path folder) {
        shell = Shell.in(folder);
    }

    @Test
    void aSuggestionIsAppliedAsItIsAndLoadsItsFile() {
        shell.write(
                "sample.csv",
                "ID,NO,null,010,1e3,a: b #c,Größe,\033x,2024-01-01",
                "1,a,b,c,d,e,f,g,h",
                "2,a,b,c,d,e,f,g,h");
        shell.write(file, shell.ok("suggest ./sample.csv --null-value ~"));

        assertThat(shell.run("plan ./" + file + " --check").exits(1).out())
                .contains("create the dimension, with the key id");
        dimensions.get(name).expect(404);
        shell.ok("apply ./");

        assertThat(shell.ok("plan ./" + file + " --check")).contains(name + ": no changes");
        assertThat(shell.ok("load " + name + " ./sample.csv")).contains("2 new");
        assertThat(dimensions.get(name).ok().at("/loadDefaults/nullValue").asString())
                .isEqualTo("~");
    }

    @Test
    void aSuggestionForAHistoryTableHasTheCommandThatImportsIt() {
        shell.write("old.csv", "id,city,valid_from,valid_to", "1,Oslo,2023-01-01,2023-03-01", "1,Rome,2023-03-01,");
        String yaml = shell.ok("suggest ./old.csv");
        shell.write(file, yaml);
        shell.ok("apply ./");

        String command = yaml.lines()
                .filter(line -> line.contains("hindsight load"))
                .findFirst()
                .orElseThrow();
        assertThat(shell.ok(command.replaceFirst(".*hindsight load NAME ", "load " + name + " ./")))
                .contains("import", "Versions: 2 added");
    }

    @Test
    void ofSeveralFilesASuggestionTakesTheKeyThatMostRowsKeep() {
        shell.write("1.csv", "line,name,ticker,size,land", "1,Alfa,A,1,x", "2,Beta,B,2,y", "3,Cora,C,3,z");
        shell.write("2.csv", "line,name,ticker,size,land", "1,Dora,C,3,z", "2,Echo,A,1,x", "3,Beta,B,2.5,y");

        assertThat(shell.ok("suggest ./1.csv"))
                .contains("# Unsure: The key could also be")
                .doesNotContain("doubts");
        JsonNode suggestion = shell.run("suggest ./1.csv" + " ./1.csv".repeat(20) + " ./2.csv --json")
                .exits(0)
                .json();
        assertThat(suggestion.get("key")).hasToString("[\"ticker\"]");
        assertThat(suggestion.at("/columns/3/type").asString()).isEqualTo("decimal");
    }

    @Test
    void aPlanTellsEachChangeAndALossNeedsConsent() {
        shell.write(file, "key: [id]", "columns: [{name: id}, {name: town}, {name: fax}]");
        shell.write("2023-01-01.csv", "id,town,fax", "1,Oslo,1");
        shell.write("2023-03-01.csv", "id,town,fax", "1,Rome,1");
        shell.ok("apply ./");
        shell.ok("load " + name + " ./2023-01-01.csv ./2023-03-01.csv");
        shell.write("a" + file, "key: [id]", "columns: [{name: id}]");
        shell.write(
                file,
                "key: [id]",
                "maxDeletePercent: 12.5",
                "columns: [{name: id}, {name: city, renamedFrom: town, scdType: 1}, {name: size, type: integer}]");

        assertThat(shell.ok("plan ./"))
                .contains(
                        "change maxDeletePercent from 25 to 12.5",
                        "rename column town to city",
                        "change scdType of column city from none to 1",
                        "drop column fax",
                        "add column size: type \"integer\"",
                        "Members: 1 updated",
                        "retire 1 surrogate key");
        assertThat(shell.run("apply ./").exits(1).err()).contains("Nothing was changed", "--allow-loss");
        dimensions.get("a" + name).expect(404);

        shell.ok("apply ./ --allow-loss");
        shell.ok("plan ./" + file + " --check");
        assertThat(shell.ok("plan ./a" + file)).containsPattern("Left alone.* " + name);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {name: c, renamedFrom: a}, {name: a}, {name: b}       | rename column a to c; add column a         | A null B
            {name: b, renamedFrom: a}, {name: a, renamedFrom: b}  | rename column a to b; rename column b to a | A B
            {name: b, renamedFrom: a}, {name: c, renamedFrom: b}  | rename column a to b; rename column b to c | A B
            {name: a, renamedFrom: b}                             | drop column a; rename column b to a        | B
            """)
    void aPlanTellsTheRenamesThatAreMadeAndTheyMayBeLeftIn(String columns, String steps, String values) {
        shell.write(file, "key: [id]", "columns: [{name: id}, {name: a}, {name: b}]");
        shell.write("2023-01-01.csv", "id,a,b", "1,A,B");
        shell.ok("apply ./");
        shell.ok("load " + name + " ./2023-01-01.csv");
        shell.write(file, "key: [id]", "columns: [{name: id}, " + columns + "]");

        assertThat(shell.ok("apply ./ --allow-loss")
                        .lines()
                        .map(line -> line.strip().replaceFirst(":.*", "")))
                .filteredOn(line -> line.matches("(rename|add|drop) column .*"))
                .containsExactly(steps.split("; ", -1));

        shell.ok("plan ./" + file + " --check");
        assertThat(dimensions
                        .get(name + "/members")
                        .items()
                        .get(0)
                        .get("attributes")
                        .values())
                .map(value -> value.asString("null"))
                .containsExactly(values.split(" ", -1));
    }

    @Slow
    @Test
    void aCheckFindsADimensionWithNoFileAndApplyLeavesIt() {
        try (var service = TestService.start(TestDatabase.fresh())) {
            var alone = new Shell(shell.folder(), Map.of("HINDSIGHT_URL", service.url()));
            alone.write("shop.yaml", "key: [id]", "columns: [{name: id}]");
            alone.ok("apply ./");
            alone.ok("plan ./ --check");
            service.api()
                    .put("/api/v1/dimensions/stray", "{\"key\": [\"id\"], \"columns\": [{\"name\": \"id\"}]}")
                    .expect(201);

            Shell.Result checked = alone.run("plan ./ --check").exits(1);
            assertThat(checked.out()).contains("stray");
            assertThat(checked.err()).contains("no file for 1 dimension");
            alone.ok("plan ./");
            alone.ok("plan ./shop.yaml --check");
            alone.ok("apply ./ --allow-loss");
            service.api().get("/api/v1/dimensions/stray").ok();
        }
    }

    @Test
    void aPlanOffersARenamedColumnsOldNameAsAnAlias() {
        shell.write(file, "key: [id]", "columns: [{name: id}, {name: town}, {name: zipcode}]");
        shell.ok("apply ./");
        String columns = "columns: [{name: id}, {name: zip_code, renamedFrom: zipcode}, {name: city, renamedFrom: town";

        shell.write(file, "key: [id]", columns + "}]");
        assertThat(shell.ok("plan ./"))
                .contains("add town to the aliases of city")
                .doesNotContain("add zipcode", "suggestedAliases");
        shell.write(file, "key: [id]", columns + ", aliases: [town]}]");
        assertThat(shell.ok("apply ./")).doesNotContain("to the aliases");
        shell.write("a.csv", "id,town,zipcode", "1,Oslo,0150");
        shell.ok("load " + name + " ./a.csv");
    }

    @Test
    void mergesAndAnchorsMeanWhatTheyDoInYaml() {
        shell.write(
                file,
                "key: [id]",
                "description: &none ~",
                "columns:",
                "  - &c {name: id, type: integer, description: &tilde '~'}",
                "  - &d {<<: *c, name: other, description: *none}",
                "  - {name: third, <<: [*d, {type: date, scdType: 1}], aliases: ['<<a', !!str null]}",
                IntStream.range(0, 60)
                        .mapToObj(n -> "  - {<<: *c, name: c" + n + "}")
                        .collect(joining("\n")));
        shell.ok("apply ./");

        JsonNode stored = dimensions.get(name).ok();
        assertThat(stored.hasNonNull("description")).isFalse();
        assertThat(stored.get("columns").valueStream().limit(4))
                .map(column -> Stream.of("name", "type", "scdType", "description")
                        .map(field -> column.path(field).asString("-"))
                        .collect(joining(" ")))
                .containsExactly("id integer - ~", "other integer - -", "third integer 1 -", "c0 integer - ~");
    }

    @Test
    void valuesMeanWhatIsWritten() {
        shell.write(
                file,
                "\uFEFFkey: [no]\r",
                "columns:",
                "  - &code {name: no, description: 2024-01-01}",
                "  - {name: on, description: ~, aliases: [007]}",
                "deletedColumn: state",
                "deletedValues: &marks [NO, 010, 1.10, 1e3, 0x1F, 1_000, 12:30, NULL, True, .inf, 7, 'null', '~']",
                "feeds: [{name: main, deletedValues: *marks}]",
                "firstVersionFrom: 1900-01-01",
                "endOfTime:");
        shell.ok("apply ./");

        JsonNode stored = dimensions.get(name).ok();
        assertThat(stored.get("deletedValues").valueStream().map(JsonNode::stringValue))
                .containsExactly(
                        "NO", "010", "1.10", "1e3", "0x1F", "1_000", "12:30", "NULL", "True", ".inf", "7", "null", "~");
        assertThat(stored.at("/feeds/0/deletedValues")).isEqualTo(stored.get("deletedValues"));
        assertThat(stored.at("/columns/0/description").stringValue()).isEqualTo("2024-01-01");
        assertThat(stored.at("/columns/1").has("description")).isFalse();
        assertThat(stored.at("/columns/1/aliases/0").stringValue()).isEqualTo("007");
        assertThat(stored.get("endOfTime").isNull()).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            key: [other]                          | 4 | given twice, here and on line 1
            grian: day                            | 4 | grian is not a field
            grain: [day                           | 5 | starts on line 4
            '\tgrain: day'                        | 4 | Not valid YAML
            '  - name: size;    type: int'        | 5 | columns[1].type is "int"
            '  - type: text'                      | 4 | columns[1].name is missing
            '  - name: home city'                 | 4 | column name 'home city'
            '  - name: size;    nullable: true'   | 4 | nullable is for a part of the key
            loadDefaults:;  dateOrder: ymd        | 5 | loadDefaults.dateOrder
            description: !secret x                | 4 | has a tag
            description: *nowhere                 | 4 | nowhere
            '  - {<<: {type: date}, name: a, name: b}' | 4 | given twice
            description: &a [*a]                  | 4 | holds itself
            '  - {<<: 5}'                         | 5 | Not valid YAML
            name: other                           | 4 | named by its file
            ---;key: [id]                         | 5 | second document
            sources:;  - conection: erp           | 5 | conection is not a field
            sources:;  - {connection: x, table: t}| 5 | connection
            sources:;  - feed: erp                | 5 | has only main
            """)
    void aMistakeHasItsLineAndKeepsEveryFileFromBeingApplied(String lines, int line, String message) {
        shell.write("a" + file, "key: [id]", "columns: [{name: id}]");
        shell.write(file, "key: [id]", "columns:", "  - name: id", lines.replace(';', '\n'));

        assertThat(shell.run("apply ./").exits(1).err())
                .startsWith(file + ":" + line + ": ")
                .contains(message);
        dimensions.get("a" + name).expect(404);
    }
}
