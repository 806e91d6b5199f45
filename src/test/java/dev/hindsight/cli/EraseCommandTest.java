package dev.hindsight.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.TestDimension;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EraseCommandTest {

    private final TestDimension d = TestDimension.declare("region, id:integer, city", "'key': ['region', 'id']");
    private final Shell shell;

    EraseCommandTest(@TempDir Path folder) {
        shell = Shell.in(folder);
        d.load("2024-01-01", "region,id,city", "north,1,Oslo", "north,2,Rome", "south,1,Bern");
    }

    private Shell.Result erase(String arguments) {
        return shell.run(("erase $name " + arguments).replace("$name", d.name()));
    }

    @Test
    void erasesKeysOnlyOnceThatIsConfirmed() {
        assertThat(erase("north,1").exits(2).err()).contains("--dry-run", "--confirm " + d.name());
        erase("north,1 --confirm other").exits(2);
        erase("north,1 --dry-run=false").exits(2);
        assertThat(erase("north,1 south,1 west,9 --dry-run").exits(0).out())
                .contains(
                        "Would erase 2 members of " + d.name() + ": 2 versions and 2 observations.", "no load: 1 key.");
        assertThat(d.history()).hasSize(3);

        assertThat(erase("north,1 south,1 --confirm $name --json")
                        .exits(0)
                        .json()
                        .get("members")
                        .intValue())
                .isEqualTo(2);
        assertThat(d.history()).containsExactly("north 2 Rome 2024-01-01 9999-12-31");
    }

    @Test
    void takesAFileOrADate() {
        d.load("2024-02-01", "region,id,_deleted", "south,1,true");
        shell.write("keys.csv", "north;2");

        assertThat(erase("--file ./keys.csv --header region,id --columns city --confirm $name")
                        .exits(0)
                        .out())
                .startsWith("Erased city in 1 member");
        erase("--deleted-before 2024-03-01 --keep-out=false --confirm $name").exits(0);

        assertThat(d.history())
                .containsExactly("north 1 Oslo 2024-01-01 9999-12-31", "north 2 null 2024-01-01 9999-12-31");
    }

    @Test
    void wantsWholeKeysNamedInOneWay() {
        assertThat(erase("--confirm $name").exits(2).err()).contains("in one way");
        assertThat(erase("north,1 --deleted-before 2024-01-01 --confirm $name")
                        .exits(2)
                        .err())
                .contains("in one way");
        assertThat(erase("north,1 north --confirm $name").exits(2).err()).contains("region,id");
        assertThat(erase("north,1 north,x --confirm $name").exits(1).err()).contains("Nothing was erased");
        assertThat(d.history()).hasSize(3);
    }
}
