package dev.hindsight.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.TestDimension;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatusCommandTest {

    @Test
    void itListsEachFeedAndExitsWithOneUnlessAllIsHealthy(@TempDir Path folder) {
        Shell shell = Shell.in(folder);
        TestDimension d = TestDimension.cities();
        d.load("2024-03-01", "id,city", "1,Oslo");
        assertThat(shell.ok("status " + d.name())).containsPattern(d.name() + " +feed main +ok +2024-03-01");

        d.post("", "id,city", "one,Oslo").expect(422);

        assertThat(shell.run("status").exits(1).out())
                .containsPattern(d.name() + " +feed main +failed +2024-03-01 +Load \\d+ failed");
        assertThat(shell.run("status " + d.name() + " --json")
                        .exits(1)
                        .json()
                        .get("healthy")
                        .asBoolean())
                .isFalse();
    }
}
