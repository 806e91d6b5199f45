package dev.hindsight.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ForgetCommandTest {

    @Test
    void nothingIsForgottenWithoutAConfirmation(@TempDir Path folder) {
        Warehouse cities = cities(folder);

        assertThat(cities.run("forget $ --confirm $").exits(2).err()).contains("--before");
        assertThat(cities.run("forget $ --before 2024-03-01").exits(1).err())
                .contains("--dry-run shows", "add --confirm $.");
        cities.run("forget $ --before 2024-03-01 --confirm other").exits(1);
        assertThat(cities.ok("forget $ --before 2024-03-01 --dry-run --confirm $"))
                .contains("$ would forget what held only before 2024-03-01: 0 members and 1 version.");
        assertThat(cities.ok("forget $ --before 2024-03-01 --confirm $"))
                .contains("$ has forgotten what held only before 2024-03-01: 0 members and 1 version.");
    }

    @Test
    void aPlanShowsWhatARetentionLosesAndIsCleanAfterwards(@TempDir Path folder) {
        Warehouse cities = cities(folder);
        cities.write(Warehouse.CITIES, "retention: P2W");

        assertThat(cities.run("apply ./$.yaml").exits(1).err())
                .contains(
                        "change retention from none to \"P2W\"",
                        "Needs --allow-loss: this would forget for good",
                        "(members: 0, versions: 1)")
                .doesNotContain("No member, version or surrogate key changes");
        cities.ok("apply ./$.yaml --allow-loss");
        await().until(() ->
                cities.run("forget $ --before 2024-01-01 --dry-run").err().contains("never moves back"));

        assertThat(cities.ok("plan ./$.yaml --check")).contains("no changes");
    }

    private static Warehouse cities(Path folder) {
        Warehouse cities = Warehouse.in(folder);
        cities.apply(Warehouse.CITIES);
        cities.shell().write("2024-01-01.csv", "id,city", "1,Oslo");
        cities.shell().write("2024-02-01.csv", "id,city", "1,Bern");
        cities.ok("load $ ./2024-01-01.csv ./2024-02-01.csv");
        return cities;
    }
}
