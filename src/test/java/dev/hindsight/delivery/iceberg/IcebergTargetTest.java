package dev.hindsight.delivery.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.TestDimension;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What an Iceberg table holds. */
class IcebergTargetTest {

    private final TestDimension cities = TestFolder.dimension("id:integer, city");
    private final LakeTarget history = TestFolder.target(cities, "history");

    @ParameterizedTest
    @ValueSource(strings = {"history", "current", "keys", "latest", "hierarchy"})
    void eachRelationFollowsLoadsMergesRevertsAndErasures(String relation) {
        TestDimension staff = TestDimension.declare(
                TestFolder.SERVICE,
                "id:integer, boss:integer, city:text:6",
                "'references': [{'name': 'up', 'dimension': '$name', 'columns': ['boss']}]");
        LakeTarget target = TestFolder.target(staff, relation).declare();
        target.assertFollows();
        staff.full("2024-01-01", "id,boss,city", "1,,Oslo", "2,1,Bern", "3,2,Rome", "4,2,Lima");
        target.assertFollows();
        JsonNode march = staff.full("2024-03-01", "id,boss,city", "1,,Pune", "2,1,Bern", "3,1,Rome");
        staff.merge("2024-03-02", "id,_into_id", "4,3");
        target.assertFollows();
        staff.revert(march);
        target.assertFollows();
        staff.api().post("/members/2/erase").ok();
        target.assertFollows();
    }

    @Test
    void eachTypeIsKeptExactlyAndHasItsBounds() {
        TestDimension things =
                TestFolder.dimension("id, n:integer, price:decimal, sold:boolean, day:date, at:timestamp, extra:json");
        things.load(
                "2024-01-01",
                "id,n,price,sold,day,at,extra",
                "\uFFFD,-9223372036854775808,-1.5,true,0001-01-01,2024-01-01T00:00:00.000001Z,\"{\"\"a\"\":[1]}\"",
                "😀,7,200.25,true,2024-02-29,1900-01-01T00:00:00Z,2",
                "a,,,,,,");
        LakeTarget target = TestFolder.target(things, "history").declare();
        target.assertFollows();

        assertThat(typesOf(target).subList(0, 7))
                .containsExactly("string", "long", "decimal(38, 9)", "boolean", "date", "timestamptz", "string");
        assertThat(List.of(
                        Expressions.equal("id", "😀"),
                        Expressions.equal("id", "a"),
                        Expressions.equal("n", Long.MIN_VALUE),
                        Expressions.equal("price", new BigDecimal("-1.500000000")),
                        Expressions.equal("day", "0001-01-01"),
                        Expressions.equal("at", "2024-01-01T00:00:00.000001Z"),
                        Expressions.isNull("sold")))
                .allMatch(filter -> target.filesFor(filter).size() == 1);
        assertThat(List.of(
                        Expressions.lessThan("id", "a"),
                        Expressions.greaterThan("n", 7L),
                        Expressions.lessThan("price", new BigDecimal("-1.500000000")),
                        Expressions.greaterThan("price", new BigDecimal("200.250000000")),
                        Expressions.equal("sold", false),
                        Expressions.greaterThan("day", "2024-02-29"),
                        Expressions.lessThan("at", "1900-01-01T00:00:00Z"),
                        Expressions.isNull("id")))
                .allMatch(filter -> target.filesFor(filter).isEmpty());
    }

    @Test
    void aDecimalIsNeverRounded() {
        TestDimension prices = TestFolder.dimension("id:integer, price:decimal");
        LakeTarget target = TestFolder.target(prices, "history").declare();
        JsonNode fine = prices.load("2024-01-01", "id,price", "1,0.000000000001");
        target.assertFollows();
        assertThat(typesOf(target).get(1)).isEqualTo("decimal(38, 12)");
        prices.load("2024-01-01", "id,price", "2," + "9".repeat(30));
        target.assertFollows();
        assertThat(typesOf(target).get(1)).isEqualTo("string");
        prices.revert(fine);
        target.assertFollows();
        assertThat(typesOf(target).get(1)).isEqualTo("decimal(38, 8)");
    }

    @Test
    void eachRunThatWritesIsOneSnapshotOfFormat2() {
        history.declare();
        String first =
                cities.load("2024-01-01", "id,city", "1,Oslo").get("revision").asString();
        history.run().ok();
        history.run().ok();
        String second =
                cities.load("2024-02-01", "id,city", "1,Bern").get("revision").asString();
        cities.api().post(history.path() + "/runs?dryRun=true").ok();
        assertThat(history.revisions()).containsExactly(first);
        history.run().ok();

        assertThat(history.revisions()).containsExactly(first, second);
        var metadata = ((HasTableOperations) history.table()).operations().current();
        assertThat(metadata.formatVersion()).isEqualTo(2);
        assertThat(history.report().get("metadataLocation").asString()).isEqualTo(metadata.metadataFileLocation());
        assertThat(TestFolder.folderOf(history).resolve("metadata/version-hint.text"))
                .hasContent(metadata.metadataFileLocation().replaceAll(".*/v(\\d+).*", "$1"));
    }

    @Test
    void aRenamedColumnKeepsItsFieldIdAndAWidenedOneGetsANewOne() {
        TestDimension shops = TestFolder.dimension("id:integer, city, region, size:integer, gone");
        LakeTarget target = TestFolder.target(shops, "history").declare();
        shops.load("2024-01-01", "id,city,region,size,gone", "1,Oslo,North,3,Hidden");
        target.assertFollows();
        Schema before = target.table().schema();

        shops.redefine("?allowLoss=true", "id>number:integer, city>region, region>city, size:text, added:date", "")
                .ok();
        target.assertFollows();

        Schema after = target.table().schema();
        assertThat(Stream.of("number", "region", "city")
                        .map(name -> before.findColumnName(after.findField(name).fieldId())))
                .containsExactly("id", "city", "region");
        assertThat(Stream.of("size", "added").map(name -> after.findField(name).fieldId()))
                .allMatch(id -> id > before.highestFieldId());
        assertThat(target.storedText()).doesNotContain("Hidden");
    }

    @Test
    void aColumnThatIsTakenOffTheListLeavesNoFile() {
        cities.load("2024-01-01", "id,city", "1,Hidden");
        history.declare().assertFollows();
        history.put("'columns': []").ok();
        history.run().ok();

        assertThat(history.table().schema().findField("city")).isNull();
        assertThat(history.storedText()).doesNotContain("Hidden");
    }

    @ParameterizedTest
    @CsvSource({"history, id", "current, id", "keys, issued_key", "latest, issued_key"})
    void aLookupByKeyReadsOneOfTheSortedFiles(String relation, String key) {
        LakeTarget target = TestFolder.target(cities, relation).declare();
        target.run().ok();
        target.table()
                .updateProperties()
                .set(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, "500")
                .commit();
        for (String day : List.of("2024-03-01", "2024-01-01", "2024-02-01")) {
            cities.load(
                    day,
                    Stream.concat(
                                    Stream.of("id,city"),
                                    IntStream.rangeClosed(1, 20).mapToObj(id -> id + "," + day))
                            .toArray(String[]::new));
        }
        target.assertFollows();

        assertThat(target.filesFor(Expressions.alwaysTrue()))
                .hasSizeGreaterThan(2)
                .allMatch(task ->
                        task.file().sortOrderId() == target.table().sortOrder().orderId());
        assertThat(LongStream.rangeClosed(1, 20))
                .allMatch(
                        value -> target.filesFor(Expressions.equal(key, value)).size() == 1);
    }

    @Test
    void aKeyOfTwoColumnsSortsInItsOwnOrderWithNullFirst() {
        TestDimension shops = TestDimension.declare(
                TestFolder.SERVICE,
                "id:integer",
                "'key': ['land', 'id'], 'columns': [{'name': 'id', 'type': 'integer'}, {'name': 'land', 'nullable': true}]");
        shops.load("2024-01-01", "id,land", "1,NO", "2,CH", "3,", "-4,NO");
        LakeTarget target = TestFolder.target(shops, "history").declare();
        target.assertFollows();

        assertThat(target.rows().stream().map(row -> row.split(" \\| ", -1)[1])).containsExactly("3", "2", "-4", "1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"/members/2/erase", "/members/2/erase?columns=city", "/forget?before=2024-03-01&confirm=$name"})
    void noFileKeepsWhatIsErasedOrForgotten(String request) throws IOException {
        history.declare();
        cities.load("2024-01-01", "id,city", "1,Oslo", "2,Hidden");
        history.run().ok();
        history.table()
                .manageSnapshots()
                .createTag("audit", history.table().currentSnapshot().snapshotId())
                .commit();
        cities.load("2024-02-01", "id,city", "2,Rome");
        history.run().ok();
        Files.writeString(TestFolder.folderOf(history).resolve("data/left-by-a-compaction"), "Hidden");
        assertThat(history.storedText()).contains("Hidden");

        cities.api().post(cities.expand(request)).ok();
        history.assertFollows();

        assertThat(history.storedText()).contains("Oslo").doesNotContain("Hidden");
        assertThat(history.revisions()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'table': 'customer'                                                           | namespace.table
            'table': 'mart.\\'../up\\''                                                   | namespace.table
            'minInterval': '5m'                                                           | such as PT15M
            'minInterval': '-PT1S'                                                        | from PT0S
            'relation': 'keys', 'facts': [{'table': 's', 'keyColumn': 'k', 'asOfColumn': 'd'}] | cannot be kept by an Iceberg target
            """)
    void aDefinitionThatCannotWorkIsRefused(String fields, String message) {
        history.put(fields).refused(ErrorCode.INVALID_DEFINITION, message);
    }

    @Test
    void theAnswerShowsTheDefaultIntervalAndMayBeSentBack() {
        history.declare().run().ok();
        JsonNode report = history.report();

        assertThat(report.get("minInterval").asString()).isEqualTo("PT5M");
        assertThat(cities.api().put(history.path(), report).ok()).isEqualTo(report);
    }

    private static List<String> typesOf(LakeTarget target) {
        return target.table().schema().columns().stream()
                .map(column -> column.type().toString())
                .toList();
    }
}
