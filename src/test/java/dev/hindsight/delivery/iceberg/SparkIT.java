package dev.hindsight.delivery.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.hindsight.testing.DuckDb;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark reads the tables, and writes to them as another engine might. Its catalogs are the manual's folder, {@code lake}, and {@code rest}. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SparkIT {

    private static final Path MANUAL = Path.of("docs/iceberg.md");

    private Spark spark;
    private TestService service;

    @BeforeAll
    void start(@TempDir Path scratch) throws IOException {
        Map<String, String> settings = new HashMap<>();
        blocks(MANUAL, "properties")
                .flatMap(String::lines)
                .map(line ->
                        line.replace("/srv/lake", TestFolder.ROOT.toString()).split("=", 2))
                .forEach(setting -> settings.put(setting[0], setting[1]));
        settings.put("spark.sql.catalog.rest", "org.apache.iceberg.spark.SparkCatalog");
        Map<String, String> rest = new HashMap<>(TestS3.PROPERTIES);
        rest.putAll(Map.of("type", "rest", "uri", TestCatalog.SERVER.url(), "token", CatalogServer.TOKEN));
        rest.put("cache-enabled", "false");
        rest.forEach((name, value) -> settings.put("spark.sql.catalog.rest." + name, value));
        spark = new Spark(scratch, settings);
        service =
                TestService.start(TestDatabase.fresh(), TestS3.with(TestFolder.settings("1h"), TestCatalog.settings()));
    }

    @AfterAll
    void stop() {
        spark.close();
        service.close();
    }

    @Test
    void theManualsStarJoinGivesItsTable() throws Exception {
        assumeFalse(OS.WINDOWS.isCurrentOs(), "The commands need bash and curl");
        String requests = Stream.concat(blocks(Path.of("README.md"), "sh"), blocks(MANUAL, "sh"))
                .filter(block -> block.contains("curl"))
                .collect(Collectors.joining())
                .replace("localhost:8080", "localhost:" + TestFolder.SERVICE.port());
        var shell = new ProcessBuilder("bash", "-e", "-c", requests).redirectErrorStream(true);
        shell.environment().put("no_proxy", "localhost");
        Process process = shell.start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();

        List<String> rows = spark.run(blocks(MANUAL, "sql").findFirst().orElseThrow());

        assertThat(Files.readString(MANUAL))
                .contains(rows.stream().collect(Collectors.joining(" |\n| ", "---|\n| ", " |\n\n")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"history", "current", "keys", "latest", "hierarchy"})
    void eachRelationIsEqualToItsView(String relation) {
        TestDimension staff = TestDimension.declare(
                TestFolder.SERVICE,
                "id:integer, boss:integer, city:text:6",
                "'references': [{'name': 'up', 'dimension': '$name', 'columns': ['boss']}]");
        staff.full("2024-01-01", "id,boss,city", "1,,Oslo", "2,1,Bern", "3,2,Rome", "4,2,Lima");
        staff.full("2024-03-01", "id,boss,city", "1,,Pune", "2,1,Bern", "3,1,Rome");
        staff.merge("2024-03-02", "id,_into_id", "4,3");

        assertFollows(TestFolder.target(staff, relation).declare());
    }

    @Test
    void aTableOpensByItsMetadataLocationEmptyOrNot() {
        LakeTarget history = TestFolder.target(TestFolder.dimension("id:integer, city"), "history")
                .declare();
        assertThat(rowsByLocation(history)).isEmpty();

        history.dimension().load("2024-01-01", "id,city", "1,Oslo");

        assertThat(rowsByLocation(history)).hasSize(1).isEqualTo(history.relationRows());
    }

    @ParameterizedTest(name = "in {0} files")
    @ValueSource(ints = {1, 4})
    void eachTypeIsExactAndNoFilterLosesARowToTheBounds(int files) {
        TestDimension things = TestFolder.dimension(
                "id:integer, word, n:integer, price:decimal, sold:boolean, day:date, at:timestamp, extra:json, blank, note");
        LakeTarget target = TestFolder.target(things, "history").declare();
        target.run().ok();
        if (files > 1) {
            target.table()
                    .updateProperties()
                    .set(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, "1")
                    .commit();
        }
        things.load(
                "2024-01-01",
                "id,word,n,price,sold,day,at,extra,blank,note",
                "1,\uFFFD,-9223372036854775808,-1.5,true,0001-01-01,1500-03-01T00:00:00.000001Z,\"{\"\"a\"\":[1]}\",,a",
                "2,😀,9223372036854775807,0.000000128,true,1582-10-10,1969-12-31T23:59:59.999999Z,2,,"
                        + "z".repeat(3000),
                "3,a,0,-99999999999999999999.25,false,2024-02-29,2024-01-01T00:00:00Z,,,b",
                "4,,,,,,,,,");

        assertFollows(target);

        assertThat(target.filesFor(Expressions.alwaysTrue())).hasSize(files);
        assertFinds(target, """
                word = '😀'                                | 2
                word > '\uFFFD'                            | 2
                word < '😀'                                | 1 3
                word like '😀%'                            | 2
                n = -9223372036854775808                   | 1
                n > 0                                      | 2
                price = -1.5                               | 1
                price < -2                                 | 3
                price >= 0.000000128                       | 2
                not sold                                   | 3
                day = date '0001-01-01'                    | 1
                day > date '1582-10-09'                    | 2 3
                at = '1500-03-01 00:00:00.000001'          | 1
                at < timestamp '1970-01-01'                | 1 2
                price is null                              | 4
                blank is null                              | 1 2 3 4
                note > 'y'                                 | 2
                """);
    }

    @Test
    void noFilterLosesARowToTheBoundsOfARowGroup() {
        TestDimension things = TestFolder.dimension("id:integer, word, price:decimal, late");
        things.load(
                "2024-01-01",
                Stream.of(
                                Stream.of("id,word,price,late", "0,😀,-2.5,"),
                                IntStream.range(1, 123_000).mapToObj(id -> id + ",a,1,"),
                                Stream.of("123000,\uFFFD,-1.5,here"))
                        .flatMap(lines -> lines)
                        .toArray(String[]::new));
        LakeTarget target = TestFolder.target(things, "history").declare();

        target.run().ok();

        assertThat(DuckDb.read(
                        target.bytesOf(target.storedDataFiles().get(0)),
                        "select num_row_groups from parquet_file_metadata(FILE)"))
                .containsExactly("2");
        assertFinds(target, """
                id between 122879 and 122880 | 122879 122880
                word > 'a'                   | 0 123000
                word = '😀'                  | 0
                price < 0                    | 0 123000
                price = -1.5                 | 123000
                late is not null             | 123000
                late is null and price < 0   | 0
                """);
    }

    @Test
    void theSnapshotBeforeARenameAndAWideningStillReadsAsItDid() {
        TestDimension shops = TestFolder.dimension("id:integer, city, region, size:integer");
        shops.load("2024-01-01", "id,city,region,size", "1,Oslo,North,3");
        LakeTarget target = TestFolder.target(shops, "history").declare();
        target.run().ok();
        long before = target.table().currentSnapshot().snapshotId();

        shops.redefine("", "id>number:integer, city>region, region>city, size:decimal", "")
                .ok();
        shops.load("2024-02-01", "number,region,city,size", "1,Bern,West,3.5");

        assertFollows(target);
        assertThat(spark.run(
                        "select id, city, region, size from %s version as of %s".formatted(nameOf(target), before)))
                .containsExactly("1 | Oslo | North | 3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"lake", "rest"})
    void aTableThatSparkHasCompactedIsStillOursAndIsStillErased(String catalog) {
        LakeTarget history = deliveredTo(catalog);
        spark.run("call %s.system.rewrite_data_files(table => '%s', options => map('rewrite-all', 'true'))"
                .formatted(catalog, history.name()));
        spark.run("call %s.system.rewrite_manifests('%s')".formatted(catalog, history.name()));
        assertThat(history.table().snapshots()).hasSize(3);
        long compacted = history.table().currentSnapshot().snapshotId();

        assertFollows(history);
        assertThat(history.table().currentSnapshot().snapshotId()).isEqualTo(compacted);
        assertThat(history.storedText()).contains("Hidden");

        history.dimension().api().post("/members/2/erase").ok();

        assertFollows(history);
        assertThat(history.storedText()).contains("Oslo").doesNotContain("Hidden");
    }

    @ParameterizedTest
    @ValueSource(strings = {"lake", "rest"})
    void aDeleteBySparkIsUndoneWithItsDeleteFiles(String catalog) {
        LakeTarget history = deliveredTo(catalog);
        String deleteFiles = "select file_path from " + nameOf(history) + ".delete_files";
        spark.run("alter table " + nameOf(history) + " set tblproperties ('write.delete.mode' = 'merge-on-read')");
        spark.run("delete from " + nameOf(history) + " where id = 1");
        assertThat(spark.run(deleteFiles)).hasSize(1);

        assertFollows(history);

        assertThat(spark.run(deleteFiles)).isEmpty();
    }

    private LakeTarget deliveredTo(String catalog) {
        TestDimension cities = TestDimension.declare(service, "id:integer, city", "");
        LakeTarget target =
                catalog.equals("rest") ? TestCatalog.target(cities, "history") : TestFolder.target(cities, "history");
        cities.load("2024-01-01", "id,city", "1,Oslo", "2,Hidden");
        assertFollows(target.declare());
        return target;
    }

    /** Runs it, and compares what Spark reads with its SQL relation. */
    private void assertFollows(LakeTarget target) {
        assertThat(target.run().ok().get("status").asString()).isEqualTo("current");
        assertThat(rows(target, nameOf(target)))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(target.relationRows());
    }

    /** @param table a line for each filter, with the ids that it must find */
    private void assertFinds(LakeTarget target, String table) {
        List<String> lines =
                table.lines().map(line -> line.replaceAll(" +\\|", " |")).toList();
        assertThat(lines.stream()
                        .map(line -> line.substring(0, line.indexOf(" |")))
                        .map(filter -> spark.run("select id from " + nameOf(target) + " where " + filter).stream()
                                .collect(Collectors.joining(" ", filter + " | ", ""))))
                .containsExactlyElementsOf(lines);
    }

    private List<String> rowsByLocation(LakeTarget target) {
        return rows(target, spark.open(target.run().ok().get("metadataLocation").asString()));
    }

    private List<String> rows(LakeTarget target, String from) {
        return spark.run(target.table().schema().columns().stream()
                .map(Types.NestedField::name)
                .filter(name -> !name.equals("_row_id"))
                .sorted()
                .collect(Collectors.joining(", ", "select ", " from " + from)));
    }

    private static String nameOf(LakeTarget target) {
        return (target.catalog() instanceof FolderCatalog ? "lake." : "rest.") + target.name();
    }

    private static Stream<String> blocks(Path page, String language) throws IOException {
        return Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(page))
                .results()
                .map(match -> match.group(1));
    }
}
