package dev.hindsight.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.TestDimension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class LoadCommandTest {

    private final TestDimension cities = TestDimension.cities();
    private final String load = "load " + cities.name() + " ";
    private Shell shell;

    @BeforeEach
    void writeFiles(@TempDir Path folder) {
        shell = Shell.in(folder);
        shell.write("a.csv", "id,city", "1,Oslo");
        shell.write("b.csv", "id,city", "1,Rome");
        shell.write("c.csv", "id,city", "2,Bern");
        shell.write("2023-01-01.csv", "id,city", "1,Oslo");
        shell.write("cities_20230301.csv", "id,city", "1,Rome");
    }

    /** The label of each load that counts, oldest first. */
    private List<String> loaded() {
        return cities.items("/loads").stream()
                .filter(report -> report.get("status").asString().matches("applied|superseded"))
                .sorted((one, other) -> one.get("id").asInt() - other.get("id").asInt())
                .map(report -> report.get("label").asString().replace(".csv", ""))
                .toList();
    }

    @Test
    void aTerminalShowsABarThatIsWipedAtTheEnd() {
        String[] frames = shell.drawn(load + "./a.csv").split("\r+", 0);

        assertThat(frames).anyMatch(frame -> frame.contains("a.csv [####################] waiting for the service"));
        assertThat(frames[frames.length - 1]).isBlank();
    }

    @Test
    void namesGiveTheDatesAndARerunSkipsWhatIsLoaded() {
        shell.ok(load + "./cities_20230301.csv --mode full");

        assertThat(shell.ok(load + "./cities_20230301.csv ./2023-01-01.csv --mode full"))
                .contains("cities_20230301.csv: skipped, since it is already load ")
                .contains("full, as of 2023-01-01, 1 row. Members: 1 updated.");
        assertThat(shell.ok(load + "./cities_20230301.csv --mode full")).contains("skipped");
        assertThat(cities.history()).containsExactly("1 Oslo 2023-01-01 2023-03-01", "1 Rome 2023-03-01 9999-12-31");
        assertThat(loaded()).hasSize(2);
    }

    @Test
    void aLateFileAndItsRevertTellWhatTheFileLacks() {
        shell.write("2023-01-01.csv", "id,city", "1,Oslo", "2,Bern", "3,Graz");
        shell.write("2023-03-01.csv", "id,city", "1,Oslo", "2,Bern", "3,Graz");
        shell.write("2023-02-01.csv", "id,city", "1,Rome");
        String own = "against the full load before it: 1 updated, 2 deleted.";
        assertThat(shell.ok(load + "./2023-01-01.csv ./2023-03-01.csv --mode full"))
                .doesNotContain("The file itself");

        String late = load + "./2023-02-01.csv --mode full --allow-mass-delete";
        assertThat(shell.ok(late + " --dry-run")).contains(own);
        assertThat(shell.ok(late)).contains(own);
        assertThat(shell.ok("loads " + cities.name())).containsPattern("0 +2 +2023-02-01.csv");
        String revert =
                "revert " + cities.name() + " " + cities.items("/loads").get(0).get("id");
        assertThat(shell.ok(revert + " --dry-run")).contains(own);
        assertThat(shell.ok(revert)).contains(own);
    }

    @Test
    void anEnrichingFeedsKeysThatMatchNobodyAreCounted() {
        String name = Shell.newName();
        shell.write(
                name + ".yaml",
                "key: [id]",
                "columns: [{name: id}, {name: city}]",
                "feeds: [{name: main}, {name: geo, enriches: true}]");
        shell.ok("apply ./");
        shell.ok("load " + name + " ./a.csv --feed main");

        assertThat(shell.ok("load " + name + " ./b.csv --feed geo")).doesNotContain("Unmatched");
        assertThat(shell.ok("load " + name + " ./c.csv --feed geo")).contains("Unmatched: 1 member");
    }

    @Test
    void anOptionNamesTheFormatThatAFilesNameDoesNot() {
        shell.write("a.dat", "id|city", "1|Oslo");

        assertThat(shell.run(load + "./a.dat").exits(1).err()).contains("--file-format");
        assertThat(shell.ok(load + "./a.dat --file-format csv")).contains("1 new");
        assertThat(shell.ok("suggest ./a.dat --file-format csv")).contains("name: city");
    }

    @Test
    void aZippedFileWithNoHeaderIsLoaded() throws IOException {
        try (var zip = new ZipOutputStream(Files.newOutputStream(shell.folder().resolve("unload.zip")))) {
            zip.putNextEntry(new ZipEntry("000.dat"));
            zip.write("1,Oslo,1672531200\n".getBytes(ISO_8859_1));
        }

        shell.ok(load + "./unload.zip --file-format csv --header id,city,_effective_at --epoch seconds");

        assertThat(cities.history()).containsExactly("1 Oslo 2023-01-01 9999-12-31");
    }

    @Test
    void settingRowsAsideIsNotAdvisedWhereItWouldLoseAMember() {
        shell.ok(load + "./a.csv");
        shell.write("bad.csv", "id,city", "1753-2,Graz", "3,Linz");

        assertThat(shell.run(load + "./bad.csv").exits(1).err())
                .contains("text")
                .doesNotContain("--max-rejects N");
    }

    @Test
    void aRerunWithAWayThroughAndAnotherLabelLoadsOnlyTheRest() {
        shell.write("bad.csv", "id,city", "x,Graz", "3,Linz");
        String files = load + "./a.csv ./b.csv ./bad.csv ./c.csv";

        assertThat(shell.run(files + " --label first").exits(1).err())
                .contains(
                        "Stopped at bad.csv, with 1 file after it", "row 1 (line 2), id \"x\":", "add --max-rejects N");
        assertThat(shell.ok(files + " --label second --max-rejects 1")).contains("1 row rejected", "id \"x\"");
        assertThat(loaded()).containsExactly("first", "first", "second", "second");
    }

    @Test
    void aFileThatAnotherHasOvertakenIsLoadedAgainButOnlyOnce() {
        List.of("./a.csv", "./b.csv", "./a.csv", "./a.csv", "./b.csv ./c.csv", "./b.csv ./c.csv")
                .forEach(files -> shell.ok(load + files));

        assertThat(loaded()).containsExactly("a", "b", "a", "b", "c");
    }

    @Test
    void oneCommandMayNameAFileTwice() {
        shell.ok(load + "./a.csv ./b.csv ./a.csv --mode full --effective-at 2023-01-01");
        shell.ok(load + "./a.csv ./b.csv ./a.csv --mode full --effective-at 2023-01-01");

        assertThat(loaded()).containsExactly("a", "b", "a");
        assertThat(cities.history()).containsExactly("1 Oslo 2023-01-01 9999-12-31");
    }

    @Test
    void aFileIsLoadedAgainAfterARevertARewriteOrOnRequest() throws IOException {
        JsonNode id = shell.run(load + "./a.csv --json").json().at("/loads/0/id");
        assertThat(shell.ok("revert " + cities.name() + " " + id + " --dry-run"))
                .contains("would be reverted");
        assertThat(loaded()).hasSize(1);
        shell.ok("revert " + cities.name() + " " + id);
        shell.ok(load + "./a.csv");
        Files.setLastModifiedTime(shell.folder().resolve("a.csv"), FileTime.fromMillis(0));
        shell.ok(load + "./a.csv");
        shell.ok(load + "./a.csv --again");

        assertThat(loaded()).hasSize(3);
        assertThat(shell.ok("loads " + cities.name()).lines().toList().get(4))
                .matches(id + " +reverted +incremental .* a.csv");
    }

    @Test
    void anIgnoredSnapshotCountsWhenItIsSentAgainAfterARevertOfTheFirst() {
        cities.redefine("", "id:integer, city", "'repeatedSnapshot': 'ignore'").ok();
        JsonNode first = cities.full("2023-03-01", "id,city", "1,Oslo");
        assertThat(shell.ok(load + "./cities_20230301.csv --mode full")).contains("Ignored");
        cities.revert(first);
        shell.ok(load + "./cities_20230301.csv --mode full");

        assertThat(cities.history()).containsExactly("1 Rome 2023-03-01 9999-12-31");
    }

    @Test
    void noFileIsLoadedIfOneIsMissingOrHasNoUsableDate() {
        shell.write("05-11-2023.csv", "id,city", "1,Oslo");

        assertThat(shell.run(load + "./a.csv ./05-11-2023.csv").exits(2).err()).contains("ambiguous", "--effective-at");
        assertThat(shell.run(load + "./a.csv ./z.csv").exits(1).err()).contains("z.csv: No such file");
        assertThat(shell.ok(load + "--dry-run ./a.csv")).contains("dry run", "1 new");
        assertThat(loaded()).isEmpty();
    }

    @Test
    void aRefusalNamesTheOptionAsItIsTyped() throws IOException {
        shell.write("twice.csv", "id,city", "1,Oslo", "1,Rome");
        Files.writeString(shell.folder().resolve("latin.csv"), "id,city\n1,Tromsø\n", ISO_8859_1);
        shell.ok(load + "./2023-01-01.csv --mode full");

        assertThat(shell.run(load + "./c.csv --mode full").exits(1).err()).contains("--allow-mass-delete");
        assertThat(shell.run(load + "./twice.csv").exits(1).err()).contains("--duplicates last");
        assertThat(shell.run(load + "./latin.csv").exits(1).err()).contains("--charset windows-1252");
        JsonNode result = shell.run(load + "./latin.csv ./twice.csv --charset windows-1252 --json")
                .exits(1)
                .json();
        assertThat(result.get("loads")).hasSize(1);
        assertThat(result.at("/problem/code").asString()).isEqualTo("duplicate-key");
        assertThat(cities.history().get(1)).startsWith("1 Tromsø");
    }

    @Test
    void textFromUsersCannotSteerTheTerminal() {
        String label = "\033[2J\u009b0m\u202e\nforged";
        shell.ok(load + "./a.csv --label " + label);

        assertThat(shell.ok("loads " + cities.name())).contains("\\u001b[2J\\u009b0m\\u202e\\u000aforged");
        Shell.Result json = shell.run("loads " + cities.name() + " --json");
        assertThat(json.out().strip()).matches("[ -~]+");
        assertThat(json.json().at("/loads/0/label").asString()).isEqualTo(label);
    }

    @Test
    void exportsAndLookupsAreWrittenAsTheirNamesSay() {
        shell.ok(load + "./2023-01-01.csv ./cities_20230301.csv");
        shell.write("facts.csv", "id,sold_on", "1,2023-02-01", "1,2023-04-01");

        shell.ok("export " + cities.name() + " -o ./all.jsonl");
        shell.ok("export " + cities.name() + " --as-of 2023-02-01 --select id,city -o ./then.csv");
        shell.ok("lookup " + cities.name() + " ./facts.csv --as-of-column sold_on -o ./facts.csv");

        assertThat(shell.folder().resolve("all.jsonl"))
                .content()
                .hasLineCount(2)
                .startsWith("{");
        assertThat(shell.folder().resolve("then.csv")).hasContent("id,city\n1,Oslo");
        assertThat(shell.folder().resolve("facts.csv"))
                .hasContent("id,sold_on,surrogate_key\n1,2023-02-01,1\n1,2023-04-01,2");
    }

    @Test
    void parquetFactsPassThroughOneLookupAfterAnother() {
        shell.ok(load + "./2023-01-01.csv ./cities_20230301.csv");
        shell.write("orders.csv", "bill_to,ship_to,sold_on", "1,9,2023-04-01");
        String lookup = "lookup " + cities.name() + " --as-of-column sold_on --on-missing unknown ";

        assertThat(shell.run(lookup + "./orders.csv -o ./keyed.csv").exits(1).err())
                .contains("--key-columns");
        shell.ok(lookup + "./orders.csv --key-columns bill_to --as bill_key -o ./orders.parquet");
        shell.ok(lookup + "./orders.parquet --key-columns ship_to --as ship_key -o ./keyed.csv");

        assertThat(shell.folder().resolve("keyed.csv"))
                .hasContent("bill_to,ship_to,sold_on,bill_key,ship_key\n1,9,2023-04-01,2,-1");
    }

    @Test
    void anExportAsParquetOrExcelImportsAsTheSameHistory() {
        shell.ok(load + "./2023-01-01.csv ./cities_20230301.csv");

        for (String file : List.of("./all.parquet", "./all.xlsx")) {
            TestDimension copy = TestDimension.cities();
            shell.ok("export " + cities.name() + " -o " + file);
            shell.ok("load " + copy.name() + " " + file + " --mode import");
            assertThat(copy.history()).hasSize(2).isEqualTo(cities.history());
        }
    }
}
