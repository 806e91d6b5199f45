package dev.hindsight.delivery.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.MovableClock;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.util.FileSystemUtils;

/** An Iceberg table through time, and beside other writers. */
class IcebergUpkeepTest {

    private final TestDimension cities = TestFolder.dimension("id:integer, city");
    private final LakeTarget history = TestFolder.target(cities, "history");
    private final Path folder = TestFolder.folderOf(history);

    @Test
    void aTableThatAnotherHasCompactedIsStillOursAndCurrent() throws IOException {
        cities.load("2024-01-01", "id,city", "1,Oslo", "2,Hidden");
        history.declare().assertFollows();
        compact();
        long compaction = history.table().currentSnapshot().snapshotId();
        history.table().expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();

        history.assertFollows();
        assertThat(history.table().currentSnapshot().snapshotId()).isEqualTo(compaction);

        cities.api().post("/members/2/erase").ok();
        history.assertFollows();
        assertThat(history.storedText()).doesNotContain("Hidden");
    }

    @ParameterizedTest
    @ValueSource(strings = {"rows deleted", "column dropped", "rolled back", "table deleted"})
    void aChangeByHandIsUndone(String change) throws IOException {
        cities.load("2024-01-01", "id,city", "1,Oslo");
        history.declare().run().ok();
        long first = history.table().currentSnapshot().snapshotId();
        cities.load("2024-02-01", "id,city", "1,Bern");
        history.run().ok();

        Table table = history.table();
        switch (change) {
            case "rows deleted" ->
                table.newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
            case "column dropped" -> table.updateSchema().deleteColumn("city").commit();
            case "rolled back" -> table.manageSnapshots().rollbackTo(first).commit();
            default -> FileSystemUtils.deleteRecursively(folder);
        }

        history.assertFollows();
        assertThat(history.rows()).hasSize(2);
    }

    @Test
    void anErasureReachesItsOwnManifestsInAFolderThatOthersShare(@TempDir Path shared) throws IOException {
        Path theirs = Files.writeString(shared.resolve("theirs.avro"), "");
        history.declare().run().ok();
        history.table()
                .updateProperties()
                .set(TableProperties.WRITE_METADATA_LOCATION, "file://" + shared)
                .commit();
        cities.load("2024-01-01", "id,city", "1,Oslo", "2,Hidden");
        history.run().ok();
        Table before = history.table();
        Path withBounds = Path.of(before.currentSnapshot()
                .dataManifests(before.io())
                .get(0)
                .path()
                .substring("file://".length()));
        assertThat(withBounds).exists().startsWith(shared);

        cities.api().post("/members/2/erase").ok();
        history.assertFollows();

        assertThat(withBounds).doesNotExist();
        assertThat(theirs).exists();
    }

    @Test
    void aTableOrFolderThatIsAnothersIsLeftAlone() throws IOException {
        history.catalog()
                .createTable(history.name(), new Schema(Types.NestedField.optional(1, "id", Types.LongType.get())));
        List<String> before = history.storedFiles();
        history.declare().run().refused(ErrorCode.INVALID_DEFINITION, "did not make it");
        assertThat(history.storedFiles()).containsExactlyInAnyOrderElementsOf(before);

        FileSystemUtils.deleteRecursively(folder);
        Path theirs = Files.writeString(
                Files.createDirectories(folder.resolve("data")).resolve("theirs.csv"), "id");
        history.run().refused(ErrorCode.INVALID_DEFINITION, "files that Hindsight did not write");
        assertThat(theirs).exists();
    }

    @Test
    void aCopiedTableIsRefusedRatherThanWrittenInItsFirstPlace() throws IOException {
        history.declare().run().ok();
        FileSystemUtils.copyRecursively(folder, folder.resolveSibling(cities.name() + "_copy"));

        history.put("'table': 'mart." + cities.name() + "_copy'").ok();

        history.run().refused(ErrorCode.INVALID_DEFINITION, "was written at");
    }

    @Test
    void aVisitFinishesWhatAKillLeftAndSparesACompactionUnderWay() throws IOException {
        cities.load("2024-01-01", "id,city", "1,Oslo");
        history.declare().run().ok();
        Path hint = folder.resolve("metadata/version-hint.text");
        String version = Files.readString(hint);
        Files.writeString(hint, "1");
        Path replaced = Files.writeString(folder.resolve("data/replaced.parquet"), "");
        Files.setLastModifiedTime(replaced, FileTime.from(Instant.now().minusSeconds(60)));
        Path underWay = Files.writeString(folder.resolve("data/under-way.parquet"), "");

        history.run().ok();

        assertThat(hint).hasContent(version);
        assertThat(replaced).doesNotExist();
        assertThat(underWay).exists();
    }

    @Slow
    @Test
    void aSnapshotGoesADayAfterItWasReplacedAndItsFilesWithIt() {
        var clock = new MovableClock();
        try (TestService service = TestService.start(TestDatabase.fresh(), TestFolder.settings("1h"), clock)) {
            TestDimension dimension = TestDimension.declare(service, "id:integer, city", "");
            LakeTarget target = TestFolder.target(dimension, "history").declare();
            for (String city : List.of("Oslo", "Bern")) {
                dimension.load("2024-01-01", "id,city", "1," + city);
                target.run().ok();
            }
            clock.forward(Duration.ofHours(23));
            target.run().ok();
            assertThat(target.storedDataFiles()).hasSize(2);

            clock.forward(Duration.ofHours(2));
            target.assertFollows();

            assertThat(target.revisions()).hasSize(1);
            assertThat(target.storedDataFiles()).hasSize(1);
        }
    }

    @Slow
    @Test
    void twoInstancesWriteOnceAndThenRestUnlessAskedOrSomethingIsErased() {
        var clock = new MovableClock();
        TestDatabase database = TestDatabase.fresh();
        Map<String, String> settings = new HashMap<>(TestFolder.settings("20ms"));
        settings.put("hindsight.targets.check-interval", "100ms");
        try (TestService one = TestService.start(database, settings, clock);
                TestService other = TestService.start(database, settings, clock)) {
            TestDimension dimension = TestDimension.declare(one, "id:integer, city", "");
            dimension.load("2024-01-01", "id,city", "1,Oslo", "2,Hidden");
            LakeTarget target = TestFolder.target(dimension, "history").declare();
            awaitCurrent(target);

            dimension.load("2024-02-01", "id,city", "1,Bern");
            Instant loaded = clock.instant();
            await().until(() ->
                    Instant.parse(target.report().get("checkedAt").asString()).isAfter(loaded.plusMillis(200)));
            assertThat(target.report().get("status").asString()).isEqualTo("behind");
            assertThat(target.revisions()).hasSize(1);

            clock.forward(Duration.ofMinutes(5));
            awaitCurrent(target);
            dimension.load("2024-03-01", "id,city", "1,Rome");
            dimension.api(other).post(target.path() + "/runs").ok();
            assertThat(target.revisions()).hasSize(3).doesNotHaveDuplicates();

            dimension.api().post("/members/2/erase").ok();
            awaitCurrent(target);
            assertThat(target.rows()).containsExactlyInAnyOrderElementsOf(target.relationRows());
            assertThat(target.storedText()).doesNotContain("Hidden");
        }
    }

    private static void awaitCurrent(LakeTarget target) {
        await().until(() -> target.report().get("status").asString().equals("current"));
    }

    /** Replaces the table's one file by a copy, as another engine would. */
    private void compact() throws IOException {
        Table table = history.table();
        DataFile ours = history.filesFor(Expressions.alwaysTrue()).get(0).file();
        Path copy = Files.write(folder.resolve("data/compacted.parquet"), history.bytesOf(ours.location()));
        table.newRewrite()
                .deleteFile(ours)
                .addFile(DataFiles.builder(table.spec())
                        .copy(ours)
                        .withPath("file:" + copy)
                        .build())
                .commit();
    }
}
