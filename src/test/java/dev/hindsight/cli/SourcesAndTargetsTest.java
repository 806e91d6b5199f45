package dev.hindsight.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestService;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Slow
class SourcesAndTargetsTest {

    private static final String KEY = "an-admin-key-for-the-command-line";
    private static final String COLUMNS = "key: [id]\ncolumns: [{name: id}]";

    @Test
    void theyFollowTheFile(@TempDir Path folder) {
        TestDatabase other = TestDatabase.fresh();
        Map<String, String> settings = other.asWritableConnection("erp");
        settings.put("hindsight.keys.admin", KEY);
        try (TestService service = TestService.start(TestDatabase.fresh(), settings)) {
            var shell = new Shell(folder, Map.of("HINDSIGHT_URL", service.url(), "HINDSIGHT_KEY", KEY));
            shell.write(
                    "part.yaml",
                    COLUMNS,
                    "sources: [{connection: erp, table: part, maxRejects: 5, syncFlag: {column: f, pending: null, done: 1}}]",
                    "targets: [{id: mart, connection: erp, table: dim_part, relation: KEYS}]");
            assertThat(new Shell(folder, Map.of("HINDSIGHT_URL", service.url()))
                            .run("plan ./")
                            .exits(1)
                            .err())
                    .contains("HINDSIGHT_KEY");
            assertThat(shell.ok("apply ./")).contains("add source main", "add target mart");
            shell.ok("plan ./ --check");

            shell.write("part.yaml", COLUMNS);
            assertThat(shell.ok("plan ./ --check")).contains("source main is left alone", "target mart is left alone");

            shell.write(
                    "part.yaml",
                    COLUMNS,
                    "feeds: [{name: erp, renamedFrom: main}]",
                    "sources: {erp: {connection: erp, table: part, mode: full}}",
                    "targets: []");
            assertThat(shell.ok("apply ./"))
                    .contains("change mode of source erp from \"incremental\" to \"full\"", "remove target mart")
                    .doesNotContain("remove source");
            shell.ok("plan ./ --check");
            assertThat(service.api()
                            .key(KEY)
                            .get("/api/v1/dimensions/part/targets")
                            .items())
                    .isEmpty();

            aMistakeKeepsEveryFileFromBeingApplied(shell);
        }
    }

    /** Only the service can find these, and their dimension does not exist yet. */
    private static void aMistakeKeepsEveryFileFromBeingApplied(Shell shell) {
        shell.write("a.yaml", COLUMNS);
        Map.of(
                        "sources: [{connection: erp, query: delete from part}]", "SELECT",
                        "sources: [{connection: erp, table: part, schedule: 0 0 2 31 2 *}]", "never comes",
                        "sources: [{connection: erp, table: part, mode: full, nulls: keep}]", "nulls",
                        "sources: [{connection: erp, table: part, mode: full, watermark: {column: at}}]", "delete",
                        "targets: [{id: mart, connection: erp, table: a.b.c, relation: keys}]", "schema.table",
                        "targets: [{id: my mart, connection: erp, table: t, relation: keys}]", "letters")
                .forEach((line, message) -> {
                    shell.write("b.yaml", COLUMNS, line);
                    assertThat(shell.run("apply ./").exits(1).err())
                            .startsWith("b.yaml:3: ")
                            .contains(message, "Nothing was changed.");
                });

        shell.write(
                "b.yaml",
                COLUMNS,
                "feeds: [{name: erp}]",
                "sources: [{feed: erp, connection: erp, table: part}]",
                "targets: [{id: mart, connection: erp, table: dim_b, relation: keys}]");
        assertThat(shell.ok("plan ./")).contains("a:\n  create", "b:\n  create", "add source erp", "add target mart");
    }
}
