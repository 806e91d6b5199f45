package dev.hindsight.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The files are named so that each child's comes before its parent's. */
class StarsInFilesTest {

    private final String offer = "a" + Shell.newName();
    private final String product = "b" + Shell.newName();
    private final String category = "c" + Shell.newName();
    private Shell shell;

    @BeforeEach
    void writeTheStar(@TempDir Path folder) {
        shell = Shell.in(folder);
        writeCategory(", {name: name}");
        writeChild(product, category, "up.name");
        writeChild(offer, product, "up.label");
    }

    @Test
    void aNewStarIsAppliedParentsFirstAndARenameCarriesOver() {
        assertThat(shell.ok("plan ./")).containsSubsequence(category + ":", product + ":", offer + ":");
        shell.ok("apply ./");
        assertUnchanged();

        writeCategory(", {name: title, renamedFrom: name}");
        assertThat(shell.ok("apply ./")).contains("rename column name to title").doesNotContain("change followers");
        assertUnchanged();
        writeCategory(", {name: title}, {name: note}");
        writeChild(product, category, "up.note");
        assertThat(shell.ok("apply ./")).contains("change from of column label from \"up.title\" to \"up.note\"");
        assertUnchanged();
    }

    @Test
    void whateverChangesAParentPrintsItsFollowers() {
        shell.ok("apply ./");
        shell.write("p.csv", "id,parent", "1,1");
        shell.write("c.csv", "id,name", "1,Toys");
        shell.ok("load " + product + " ./p.csv --effective-at 2024-01-01");
        String load = "load " + category + " ./c.csv --effective-at 2024-02-01";
        String follower = "  Follower " + product + ": Members: 1 updated. Versions: ";

        assertThat(shell.ok(load + " --dry-run")).contains(follower + "1 added, 1 changed.");
        String loaded = shell.ok(load);
        assertThat(loaded).contains(follower + "1 added, 1 changed.");
        writeCategory(", {name: name, letterCase: upper}");
        assertThat(shell.ok("plan ./")).contains(follower + "1 changed.").doesNotContain("change followers");
        assertThat(shell.ok("apply ./ --allow-loss")).contains(follower + "1 changed.");
        assertThat(shell.ok("revert " + category + " " + loaded.replaceFirst("(?s).*?load (\\d+).*", "$1")))
                .contains(follower + "1 changed, 1 removed.");
    }

    @Test
    void aMistakeIsReportedOnceAtItsField() {
        writeChild(product, "nowhere", "up.name");
        assertThat(mistakes())
                .singleElement()
                .asString()
                .startsWith(product + ".yaml:4: references[0].dimension is 'nowhere'");

        writeChild(product, offer, "up.label");
        assertThat(mistakes())
                .singleElement()
                .asString()
                .startsWith(product + ".yaml:4: references[0].dimension would close a circle");

        writeChild(product, category, "up.title");
        assertThat(mistakes()).singleElement().asString().startsWith(product + ".yaml:9: columns[2].from");

        writeCategory(", {name: title, type: int}");
        assertThat(mistakes()).singleElement().asString().startsWith(category + ".yaml:2: columns[1].type");
    }

    @Test
    void droppingAFollowedColumnNamesTheFileToApplyFirst() {
        shell.ok("apply ./");
        writeCategory("");
        writeChild(product, category, "null");

        assertThat(mistakes()).last().asString().contains(product + ".yaml and apply that file alone");
        shell.ok("apply ./" + product + ".yaml");
        shell.ok("apply ./");
        assertUnchanged();
    }

    private void assertUnchanged() {
        assertThat(shell.ok("plan ./"))
                .contains(category + ": no changes", product + ": no changes", offer + ": no changes");
        shell.ok("plan ./" + product + ".yaml --check");
    }

    private List<String> mistakes() {
        return shell.run("apply ./")
                .exits(1)
                .err()
                .lines()
                .filter(line -> line.contains(".yaml"))
                .toList();
    }

    private void writeCategory(String columns) {
        shell.write(category + ".yaml", "key: [id]", "columns: [{name: id}" + columns + "]");
    }

    private void writeChild(String name, String parent, String from) {
        shell.write(name + ".yaml", """
                key: [id]
                references:
                  - name: up
                    dimension: %s
                    columns: [parent]
                columns:
                  - name: id
                  - name: parent
                  - {name: label, from: %s}
                """.formatted(parent, from));
    }
}
