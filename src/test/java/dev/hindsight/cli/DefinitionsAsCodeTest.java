package dev.hindsight.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Api;
import dev.hindsight.testing.TestService;
import java.nio.file.Path;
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

        assertThat(shell.run("plan ./ --check").exits(1).out()).contains("create the dimension, with the key id");
        dimensions.get(name).expect(404);
        shell.ok("apply ./");

        assertThat(shell.ok("plan ./ --check")).contains(name + ": no changes");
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
        shell.ok("plan ./ --check");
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

        shell.ok("plan ./ --check");
        assertThat(dimensions
                        .get(name + "/members")
                        .items()
                        .get(0)
                        .get("attributes")
                        .values())
                .map(value -> value.asString("null"))
                .containsExactly(values.split(" ", -1));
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
