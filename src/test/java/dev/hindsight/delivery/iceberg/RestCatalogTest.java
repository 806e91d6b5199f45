package dev.hindsight.delivery.iceberg;

import static dev.hindsight.delivery.iceberg.TestCatalog.METASTORE;
import static dev.hindsight.delivery.iceberg.TestCatalog.SERVER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.delivery.iceberg.CatalogServer.Answer;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDimension;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables in a REST catalog that works. */
@Slow
class RestCatalogTest {

    private final LakeTarget history = TestCatalog.cities("lake");
    private final TestDimension cities = history.dimension();

    @AfterEach
    void behave() {
        SERVER.behave();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTableFollowsRedefinitionsAndKeepsNothingThatIsDroppedOrErased(boolean onS3, @TempDir Path folder) {
        TestDimension dimension = TestDimension.declare(cities.service(), "id:decimal, city, note", "");
        LakeTarget target = TestCatalog.target(dimension, "history").declare();
        if (!onS3) {
            METASTORE.locate(target.name(), "file:" + folder);
        }
        dimension.load("2024-01-01", "id,city,note", "1,Oslo,Dropped", "2,Hidden,");
        target.assertFollows();
        int cityId = target.table().schema().findField("city").fieldId();

        dimension.redefine("", "id:decimal, city>town, note", "").ok();
        target.assertFollows();
        assertThat(target.table().schema().findField("town").fieldId()).isEqualTo(cityId);

        // The key's column needs a larger scale, and so a new field.
        dimension.load("2024-02-01", "id,town,note", "2.125,Bern,");
        target.assertFollows();
        assertThat(target.storedText()).contains("Dropped");

        dimension.redefine("?allowLoss=true", "id:decimal, town", "").ok();
        target.assertFollows();
        assertThat(target.storedText()).contains("Hidden").doesNotContain("Dropped");

        dimension.api().post("/members/2/erase").ok();
        target.assertFollows();
        assertThat(target.storedText()).contains("Oslo").doesNotContain("Hidden");
        assertThat(List.of(
                        target.report().get("metadataLocation").asString(),
                        target.table().currentSnapshot().manifestListLocation()))
                .allMatch(location -> location.startsWith(onS3 ? "s3://" : "file:"));
    }

    @Test
    void aVersionThatStartsLaterArrivesWhenItsTimeComes() {
        TestDimension dimension = TestDimension.declare(cities.service(), "id:integer, city", "'grain': 'second'");
        dimension.load("2024-01-01", "id,city", "1,Oslo");
        dimension.load(TestCatalog.Shared.CLOCK.instant().plusSeconds(60).toString(), "id,city", "1,Bern");
        LakeTarget current = TestCatalog.target(dimension, "current").declare();
        current.run().ok();
        assertThat(current.rows()).singleElement().asString().contains("Oslo");

        TestCatalog.Shared.CLOCK.forward(Duration.ofSeconds(61));
        Reply run = current.run();
        TestCatalog.Shared.CLOCK.forward(Duration.ofSeconds(-61));

        run.ok();
        assertThat(current.rows()).singleElement().asString().contains("Bern");
    }

    @ParameterizedTest
    @ValueSource(strings = {"$name.history", "$name.inner.cities"})
    void missingNamespacesAreMade(String table) {
        SERVER.meddle((request, catalog) ->
                request.path().contains("//") ? Answer.error(400, "No namespace") : catalog.get());
        history.put("'table': '" + cities.expand(table) + "'").expect(201);

        history.run().ok();

        assertThat(METASTORE
                        .loadTable(TableIdentifier.parse(cities.expand(table)))
                        .snapshots())
                .hasSize(1);
        assertThat(METASTORE.loadNamespaceMetadata(Namespace.of(cities.name()))).isNotNull();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theFilesOfARenamedOrDroppedTableSurviveInTheLocationOfANewOne(boolean renamed) {
        history.declare().run().ok();
        List<String> before = history.storedFiles();
        Table old = history.table();
        if (renamed) {
            METASTORE.renameTable(history.name(), TableIdentifier.of("mart", cities.name() + "_old"));
        } else {
            METASTORE.dropTable(history.name(), false);
        }

        history.assertFollows();
        cities.api().post("/members/2/erase").ok();
        history.assertFollows();

        assertThat(history.storedText()).doesNotContain("Hidden");
        assertThat(((TableFiles) old.io()).list(old.location()))
                .extracting(FileInfo::location)
                .containsAll(before);
    }

    @Test
    void anothersTableAndOneThatWasRenamedAreLeftAlone() {
        history.declare().run().ok();
        METASTORE.renameTable(history.name(), TableIdentifier.of("mart", cities.name() + "_old"));
        METASTORE.createTable(history.name(), new Schema(Types.NestedField.optional(1, "id", Types.LongType.get())));
        List<String> before = history.storedFiles();
        cities.load("2024-02-01", "id,city", "1,Bern");

        history.run().refused(ErrorCode.INVALID_DEFINITION, "did not make it");
        history.put("'table': 'mart." + cities.name() + "_old'").ok();
        history.run().refused(ErrorCode.INVALID_DEFINITION, "was renamed");

        assertThat(history.storedFiles()).containsExactlyInAnyOrderElementsOf(before);
    }

    @Test
    void aLargeFileGoesToS3InPartsAndThoseThatAKillLeftAreDeleted() throws IOException {
        File abandoned = StagingFolder.create().folder();
        Files.writeString(abandoned.toPath().resolve("part"), "Hidden");
        Files.setLastModifiedTime(
                abandoned.toPath(), FileTime.from(Instant.now().minus(Duration.ofHours(2))));
        byte[] bytes = new byte[8 << 20];
        new Random(1).nextBytes(bytes);
        String location = "s3://" + TestS3.BUCKET + "/large";
        try (var files =
                new TableFiles(TestS3.with(TestS3.PROPERTIES, Map.of("s3.multipart.part-size-bytes", "5242880")))) {
            try (OutputStream out = files.newOutputFile(location).createOrOverwrite()) {
                out.write(bytes);
            }
            try (InputStream in = files.newInputFile(location).newStream()) {
                assertThat(Arrays.mismatch(in.readAllBytes(), bytes)).isEqualTo(-1);
            }
            files.deleteWritten();
        }
        assertThat(abandoned).doesNotExist();
    }
}
