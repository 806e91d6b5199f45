package dev.hindsight.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class MergeCommandsTest {

    private static final String NAMED = " --mode merge --key-columns old --into-columns new";

    @Test
    void mergesAreLoadedListedExportedAndReverted(@TempDir Path folder) throws IOException {
        Warehouse cities = cities(folder);
        cities.shell().write("2024-02-01.csv", "old,new", "2,1", "3,3", "9,1");

        assertThat(cities.run("load $ ./2024-02-01.csv --mode merge").exits(1).err())
                .contains("--key-columns");
        Shell.Result loaded = cities.run("load $ ./2024-02-01.csv" + NAMED).exits(0);

        assertThat(loaded.out())
                .contains("merge, as of 2024-02-01, 3 rows. Merges: 2 merged, 1 unchanged. Unmatched: 1 row with");
        assertThat(loaded.err()).isEmpty();
        assertThat(cities.ok("load $ ./2024-02-01.csv" + NAMED)).contains("skipped");
        assertThat(cities.ok("loads $ --limit 1").replaceAll(" +", " "))
                .contains("LACKS MERGED UNMERGED UNMATCHED LABEL", "applied merge 2024-02-01 3 0 2 0 1 2024-02-01.csv");

        cities.ok("export $ --merges -o ./merges.csv");
        assertThat(Files.readString(folder.resolve("merges.csv"))).contains("2,1,1,2024-02-01", "9,1,1,2024-02-01");
        assertThat(cities.run("export $ --merges --as-of now -o ./merges.csv")
                        .exits(2)
                        .err())
                .contains("takes no --as-of");

        JsonNode id = cities.run("loads $ --json").json().at("/loads/0/id");
        assertThat(cities.ok("revert $ " + id))
                .contains("is reverted", "2 merged")
                .doesNotContain("Members:");
    }

    @Test
    void manyUnmatchedRowsGetAWarning(@TempDir Path folder) {
        Warehouse cities = cities(folder);
        cities.shell().write("duplicates.csv", "old,new", "20,10", "30,10", "3,1");

        assertThat(cities.run("load $ ./duplicates.csv --dry-run" + NAMED)
                        .exits(0)
                        .err())
                .contains("half or more");
    }

    @Test
    void factsAreLookedUpByAnotherColumn(@TempDir Path folder) throws IOException {
        Warehouse cities = cities(folder);
        cities.shell().write("facts.csv", "town", "Rome");

        cities.ok("lookup $ ./facts.csv --as-of now --by city --key-columns town --include id -o ./keyed.csv");

        assertThat(Files.readAllLines(folder.resolve("keyed.csv")))
                .containsExactly("town,surrogate_key,id", "Rome,2,2");
    }

    @Test
    void aFileDeclaresASourceOfMergesAndATargetOfTheLatest(@TempDir Path folder) {
        Warehouse cities = cities(folder);
        cities.execute("create table $_xref as select 2 as old_id, 1 as new_id");
        cities.apply(
                Warehouse.CITIES,
                "feeds: [{name: main}, {name: xref}]",
                "sources: [{feed: xref, connection: bi, table: $_xref, mode: merge, keyColumns: old_id, intoColumns: new_id}]",
                "targets: [{id: mart, connection: bi, table: $_latest, relation: latest}]");
        cities.ok("plan ./$.yaml --check");

        assertThat(cities.ok("run $ --feed xref")).contains("Merges: 1 merged.");
        cities.ok("run $ --target mart");

        assertThat(cities.column("select city from $_latest where issued_key > 0 order by issued_key"))
                .containsExactly("Oslo", "Oslo", "Bern");
    }

    private static Warehouse cities(Path folder) {
        Warehouse cities = Warehouse.in(folder);
        cities.apply(Warehouse.CITIES);
        cities.shell().write("2024-01-01.csv", "id,city", "1,Oslo", "2,Rome", "3,Bern");
        cities.ok("load $ ./2024-01-01.csv");
        return cities;
    }
}
