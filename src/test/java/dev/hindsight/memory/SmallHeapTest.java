package dev.hindsight.memory;

import static dev.hindsight.memory.LargeDimension.csv;
import static dev.hindsight.memory.LargeDimension.day;
import static dev.hindsight.testing.Concurrently.atOnce;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.input.file.FileMedia;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.DuckDb;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.ServiceProcess;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDatabase;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.unit.DataSize;
import tools.jackson.databind.JsonNode;

/**
 * A service that has about 70 MB of heap to spare, with its sizes cut to match, and work that would take more than that
 * if it were held at once.
 */
@Slow
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SmallHeapTest {

    private final ServiceProcess service;

    SmallHeapTest(@TempDir Path folder) {
        var settings = new HashMap<>(TestDatabase.fresh().settings());
        Stream.of("sort-buffer", "chunk-bytes").forEach(size -> settings.put("hindsight.tuning." + size, "2MB"));
        settings.put("hindsight.tuning.page-bytes", "4MB");
        settings.put("hindsight.limits.member-size", "48MB");
        service = ServiceProcess.launch(folder, settings, DataSize.ofMegabytes(144))
                .awaitServing();
    }

    @AfterEach
    void hasNotRunOutOfMemory() {
        assertThat(service.log()).doesNotContain("OutOfMemoryError");
    }

    @AfterAll
    void stop() {
        service.close();
    }

    @Test
    void manyLongHistoriesAreReloaded() {
        LargeDimension deep = declare("id:integer, city");
        deep.load("", csv("id,city,_effective_at", 120_000, row -> row / 200 + ",c" + row + "," + day(row % 200)));
        String reload = csv("id,city", 600, id -> id + ",Oslo");

        Reply preview = deep.post("mode=reload&effectiveAt=2024-01-01&dryRun=true", reload);
        JsonNode report = deep.load("mode=reload&effectiveAt=2024-01-01", reload);

        assertThat(preview.ok().get("versions")).isEqualTo(report.get("versions"));
        assertThat(report.at("/versions/removed").intValue()).isEqualTo(120_000);
    }

    @Test
    void aLongChainAndALargeGroupFollowTheirSurvivors() throws IOException {
        LargeDimension people = declare("id:integer, city");
        people.load("effectiveAt=" + day(0), csv("id,city", 35_000, id -> id + ",Oslo"));
        people.load("mode=merge", csv("id,_into_id", 5000, id -> id + "," + (id + 1)));
        people.load("mode=merge", csv("id,_into_id", 29_999, row -> (5001 + row) + ",35000"));
        JsonNode survivor = people.load("effectiveAt=" + day(9), "id,city\n35000,Rome\n");
        people.load("mode=merge", "id,_into_id\n5000,5001\n");

        assertThat(people.api().get("/versions/1/latest").ok().at("/key/id").intValue())
                .isEqualTo(35_000);
        assertThat(people.api()
                        .post("/lookups?include=id&asOf=" + day(1), List.of(Map.of("id", 35_000)))
                        .items()
                        .get(0)
                        .at("/attributes/id")
                        .asString())
                .isEqualTo("0");
        assertThat(countLines(people.startGet("/merges", "application/x-ndjson")))
                .isEqualTo(35_000);
        people.assertConsistent();

        people.revert(survivor);
        assertThat(people.api().get("/versions/1/latest").ok().at("/key/id").intValue())
                .isEqualTo(5001);
    }

    @Test
    void manyChildrenFollowAParentWithALongHistory() {
        LargeDimension parent = declare("id:integer, name");
        LargeDimension child = parent.declareChild("label=up.name");
        child.load("effectiveAt=" + day(0), csv("id,parent", 75, id -> id + ",1"));

        JsonNode report = parent.load("", csv("id,name,_effective_at", 2000, row -> "1,n" + row + "," + day(row)));

        assertThat(report.at("/followers/0/versions/added").intValue()).isEqualTo(75 * 1999);
    }

    @Test
    void aParentIsRefusedMoreVersionsThanAWideChildCanHold() {
        LargeDimension parent = declare("id:integer, name");
        LargeDimension child = parent.declareChild("label=up.name"
                + IntStream.range(0, 400).mapToObj(column -> ", n" + column).collect(Collectors.joining()));
        child.load("effectiveAt=" + day(0), "id,parent\n1,1");

        parent.post("", csv("id,name,_effective_at", 10_000, row -> "1,n" + row + "," + day(row)))
                .refused(ErrorCode.LIMIT_EXCEEDED, "member-size");

        child.assertConsistent();
    }

    @Test
    void manyChildrenFollowParentsWithWideValues() {
        LargeDimension parent = declare("id:integer, note");
        LargeDimension child = parent.declareChild("label=up.note");
        parent.load("effectiveAt=" + day(0), csv("id,note", 200, id -> id + ",ж" + id + "n".repeat(200_000)));

        JsonNode report = child.load("effectiveAt=" + day(0), csv("id,parent", 300, id -> id + "," + id % 200));

        assertThat(report.at("/members/new").intValue()).isEqualTo(300);
        child.assertConsistent();
    }

    @Test
    void childrenFollowATextThatIsCarriedThroughManyVersions() {
        LargeDimension parent = declare("id:integer, note, state");
        LargeDimension child = parent.declareChild("label=up.note");
        parent.load("effectiveAt=" + day(0), "id,note\n1,ж" + "n".repeat(200_000));
        parent.load("", csv("id,state,_effective_at", 300, row -> "1,s" + row + "," + day(row + 2)));
        child.load("effectiveAt=" + day(0), csv("id,parent", 3, id -> id + ",1"));

        Reply preview = parent.post("dryRun=true&effectiveAt=" + day(1), "id,note\n1,ж" + "m".repeat(200_000));

        assertThat(preview.ok().at("/followers/0/versions/added").intValue()).isEqualTo(3);
        child.assertConsistent();
    }

    @Test
    void aDryRunShowsOnlyWhatChangesInALongHistory() {
        LargeDimension deep = declare("id:integer, city");
        deep.load("", csv("id,city,_effective_at", 2000, row -> "1,c" + row + "," + day(row)));

        JsonNode member = deep.post("dryRun=true", "id,city\n1,Oslo\n").ok().at("/sample/0");

        assertThat(member.get("before")).hasSize(1);
        assertThat(member.get("after")).hasSize(2);
    }

    @Test
    void aTextThatIsCarriedThroughManyVersionsIsHeldOnce() throws IOException {
        LargeDimension carried = declare("id:integer, note, state");
        carried.load("effectiveAt=" + day(0), csv("id,note", 2, id -> id + ",ж" + "n".repeat(200_000)));
        JsonNode updates =
                carried.load("", csv("id,state,_effective_at", 300, row -> row % 2 + ",s" + row + "," + day(row + 2)));

        carried.assertConsistent();
        carried.load("effectiveAt=" + day(1), "id,state\n0,late\n");
        for (String list : List.of("/versions?", "/changes?sinceRevision=0&", "/versions?revision=3&")) {
            JsonNode page = carried.api().get(list + "limit=1000").ok();
            assertThat(page.get("items").size()).isBetween(1, 100);
            assertThat(page.get("next").isString()).isTrue();
        }
        assertThat(countLines(carried.startGet("/versions", "application/x-ndjson")))
                .isEqualTo(303);
        assertThat(countLines(carried.startLookup("asOf=now&include=note", csv("id", 300, fact -> "1"))))
                .isEqualTo(300);
        carried.redefine("id:integer, note:text:1, state").ok();
        assertThat(carried.revert(updates).at("/versions/removed").intValue()).isEqualTo(300);
    }

    @Test
    void wideOverwritesOfALongHistoryAreReadInSmallPages() {
        LargeDimension noted = declare(IntStream.range(0, 25)
                .mapToObj(number -> "n" + number + ":text:1")
                .collect(Collectors.joining(", ", "id:integer, city, ", "")));
        noted.load("", csv("id,city,_effective_at", 400, row -> "1,c" + row + "," + day(row)));
        for (int number = 0; number < 25; number++) {
            noted.load("effectiveAt=" + day(500 + number), "id,n" + number + "\n1," + "n".repeat(20_000));
        }

        assertThat(noted.api().get("/versions?limit=400").items()).hasSizeBetween(1, 100);
    }

    @Test
    void aParquetFileLargerThanTheHeapGoesInAndOut() throws IOException {
        LargeDimension notes = declare("id:integer, note");
        byte[] file = DuckDb.write("select id, id || repeat('n', 5000) as note from range(30000) members(id)");

        JsonNode report = notes.api()
                .type(FileMedia.PARQUET_TYPE)
                .post("/loads", file)
                .expect(201)
                .json();

        assertThat(report.at("/members/new").intValue()).isEqualTo(30_000);
        try (InputStream export = notes.startGet("/members", FileMedia.PARQUET_TYPE)) {
            JsonNode again = notes.api()
                    .type(FileMedia.PARQUET_TYPE)
                    .post("/loads?unknown=ignore", export.readAllBytes())
                    .expect(201)
                    .json();
            assertThat(again.at("/members/unchanged").intValue()).isEqualTo(30_000);
        }
    }

    @Test
    void fourLoadsOfWideRowsRunAtOnce() {
        byte[] rows = csv("id,a,b", 20, row -> row * 7 % 20 + ("," + "w".repeat(600_000)).repeat(2))
                .getBytes(UTF_8);

        List<JsonNode> reports = atOnce(4, () -> declare("id:integer, a, b").load("", rows));

        assertThat(reports).allMatch(report -> report.at("/members/new").intValue() == 20);
    }

    @Test
    void slowClientsHoldNoRows() throws IOException {
        LargeDimension wide = declare("id:integer, note");
        // JSON takes six bytes for each of these characters, so an answer is more than a socket can buffer.
        wide.load("", csv("id,note", 70, id -> id + ",n" + "\u0001".repeat(30_000) + "n"));
        String facts = csv("id", 60, String::valueOf);
        List<InputStream> answers = new ArrayList<>();

        for (int client = 0; client < 8; client++) {
            answers.add(wide.startGet("/members", "application/json"));
            answers.add(wide.startGet("/members", "application/x-ndjson"));
            answers.add(wide.startLookup("asOf=now&include=note", facts));
        }

        for (int index = 0; index < answers.size(); index++) {
            assertThat(countLines(answers.get(index)))
                    .isEqualTo(List.of(1, 70, 60).get(index % 3).longValue());
        }
    }

    @Test
    void slowClientsOfOneWideVersionHoldNoRow() throws IOException {
        LargeDimension wide = declare("id:integer, a, b");
        wide.load("", "id,a,b\n1" + (",ж" + "\u0001".repeat(530_000) + "n").repeat(2));
        List<InputStream> answers = new ArrayList<>();

        for (int client = 0; client < 24; client++) {
            answers.add(wide.startGet("/members/1", "application/json"));
        }

        for (InputStream answer : answers) {
            try (answer) {
                assertThat(answer.transferTo(OutputStream.nullOutputStream())).isGreaterThan(6_000_000);
            }
        }
    }

    @Test
    void manyClientsListTheObservationsOfOneLongHistory() {
        LargeDimension deep = declare("id:integer, note");
        deep.load("", csv("id,note,_effective_at", 3500, row -> "1," + "n".repeat(2000) + "," + day(row)));

        assertThat(atOnce(16, () -> deep.api().get("/members/1/observations").items()))
                .allMatch(page -> page.size() == 100);
    }

    @Test
    void aMemberGrowsToItsLimitAndCanStillBeFolded() {
        LargeDimension growing = declare("id:integer, note");
        List<JsonNode> accepted = IntStream.range(0, 11)
                .mapToObj(number -> growing.load("effectiveAt=" + day(number), note(number)))
                .toList();

        Reply oneMore = growing.post("effectiveAt=" + day(11), note(11));

        oneMore.refused(ErrorCode.LIMIT_EXCEEDED, "4711", "hindsight.limits.member-size");
        growing.assertConsistent();
        growing.load("", "id,note\n1,another member\n");
        growing.revert(accepted.get(0));
        growing.load("", note(0));
    }

    @Test
    void aMemberThatIsTooLargeInOneBatchIsRefused() {
        LargeDimension cities = declare("id:integer, note");

        cities.post("", csv("id,note,_effective_at", 100, row -> "4711," + "n".repeat(500_000) + "," + day(row)))
                .refused(ErrorCode.LIMIT_EXCEEDED, "4711", "hindsight.limits.member-size");
    }

    /** The worst case: one letter that is not Latin makes it two bytes a character, and just over one region of the heap. */
    private static String note(int number) {
        return "id,note\n4711,ж" + number + "n".repeat(530_000) + "\n";
    }

    private LargeDimension declare(String columns) {
        return LargeDimension.declare(service.url(), columns);
    }

    private static long countLines(InputStream answer) throws IOException {
        try (var lines = new BufferedReader(new InputStreamReader(answer, UTF_8))) {
            return lines.lines().count();
        }
    }
}
