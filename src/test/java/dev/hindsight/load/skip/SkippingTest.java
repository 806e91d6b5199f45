package dev.hindsight.load.skip;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.input.file.FileMedia;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.DuckDb;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** A full load that passes over its unchanged rows does what it does in a service that has the shortcut switched off. */
class SkippingTest {
    private static final String COLUMNS = "id:integer, city, since:date, price:decimal, note:text:1";
    private static final String HEADER = "id,city,since,price,note";

    private static final String SETTINGS = "'ignoredColumns': ['read_at']";
    private static final TestService PLAIN =
            TestService.start(TestDatabase.fresh(), Map.of("hindsight.shortcuts.skipping", "false"));

    private final TestDimension quick = TestDimension.declare(COLUMNS, SETTINGS);
    private final TestDimension plain = TestDimension.declare(PLAIN, COLUMNS, SETTINGS);
    private LocalDate day = LocalDate.of(2020, 1, 1);

    @Test
    void unchangedLinesAreNotParsedWhateverTheirOrderAndTheirEnds() {
        load("", HEADER + "\n1,Oslo,,,\n2,Bern,,,\n3,Rome,,,\n4,Pune,,,\n5,Lima,,,\n");
        assertThat(unparsed(HEADER + "\r\n5,Lima,,,\r\n1,Oslo,,,\r\n3,Riga,,,\r\n2,Bern,,,"))
                .isEqualTo(2);
        assertThat(quick.table("/members"))
                .containsExactly(
                        "1 Oslo null null null 2020-01-01 9999-12-31",
                        "2 Bern null null null 2020-01-01 9999-12-31",
                        "3 Riga null null null 2020-01-02 9999-12-31",
                        "5 Lima null null null 2020-01-01 9999-12-31");
    }

    @AfterAll
    static void stop() {
        PLAIN.close();
    }

    @Test
    void nothingIsSkippedOrRememberedWithTheShortcutOff() {
        load("", night());
        assertThat(unparsed(night())).isEqualTo(19);

        assertThat(PLAIN.bean(MeterRegistry.class)
                        .find("hindsight.load.unparsed.rows")
                        .counters())
                .isEmpty();
        assertThat(plain.query("select count(*) from hindsight.fingerprint_page"))
                .containsExactly("0");
    }

    @Test
    void aLateDayIsParsedOnlyWhereItDiffersFromTheDayBefore() {
        load("", night());
        load("", night(3));
        day = day.plusDays(1);
        load("", night(3, 5, 6));
        day = day.minusDays(2);

        assertThat(unparsed(night(3, 7))).isEqualTo(18);
        assertThat(quick.history())
                .contains("7 Rome null null null 2020-01-03 2020-01-04", "5 Rome null null null 2020-01-04 9999-12-31");
    }

    @Test
    void aDayFromBeforeTheMemoIsAlsoParsedWhereALaterDayDiffers() {
        load("", night());
        day = day.plusDays(1);
        // So many differences make the load write its memo anew.
        load("", night(5, 6, 8, 9, 10));
        day = day.minusDays(2);

        assertThat(unparsed(night(7))).isEqualTo(13);
        assertThat(quick.history())
                .contains("7 Rome null null null 2020-01-02 2020-01-03", "5 Rome null null null 2020-01-03 9999-12-31");
    }

    @Test
    void aRerunIsParsedOnlyWhereEitherRunDiffers() {
        load("", night());
        load("", night(5));
        day = day.minusDays(1);

        assertThat(unparsed(night(5, 6))).isEqualTo(17);
    }

    @Test
    void theNightAfterARevertIsParsedOnlyWhereThatLoadDiffered() {
        load("", night());
        load("", night(5, 6));
        for (TestDimension dimension : List.of(quick, plain)) {
            dimension.revert(dimension.items("/loads").get(0));
        }

        assertThat(unparsed(night(5, 6))).isEqualTo(17);
        assertThat(quick.history()).contains("5 Rome null null null 2020-01-03 9999-12-31");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2, 5})
    void anIgnoredColumnMayDifferEveryNight(int place) {
        load("", withColumn(place, "\"1 Jan, 02:00\""));

        assertThat(unparsed(withColumn(place, "2020-01-02T02:00"))).isEqualTo(19);
        load("", withColumn(place, "\"open")).refused(ErrorCode.MALFORMED_BODY, "quote");
        load("", withColumn(place, "two,cells")).refused(ErrorCode.INVALID_VALUE, "cells");
        load("", withColumn(place, "two\rlines")).refused(ErrorCode.INVALID_VALUE, "cells");
    }

    @Test
    void aSkippedRowIsReadAfterAllIfItMayBeTheOnlyOneWithAValue() {
        load("", HEADER + "\n1,Oslo,,,\n2,Bern,,,x\n3,Rome,,,y\n4,Lima,,,\n");
        String file = HEADER + "\n1,Oslo,,,\n3,Rome,,,y\n4,Lima,,,\n";

        assertThat(unparsed(file)).isZero();
        assertThat(unparsed(file)).isEqualTo(1);
    }

    @Test
    void aSkippedRowTakesItsPlaceAmongItsMembersOthers() {
        load("", HEADER + "\n1,Oslo,,,\n2,Bern,,,\n3,Rome,,,\n4,Lima,,,\n");
        long before = unparsedSoFar();

        load("&duplicates=last", HEADER + "\n1,Oslo,,,\n2,Bern,,,\n2,Pune,,,\n3,Riga,,,\n3,Rome,,,\n4,Lima,,,\n");

        assertThat(unparsedSoFar() - before).isEqualTo(1);
        assertThat(quick.query("select city from $view_current order by id"))
                .containsExactly("Oslo", "Pune", "Rome", "Lima");
    }

    @Test
    void linesAreSkippedAboveAFooterAndAfterOneTooLongToHash() {
        String file = night().replace("\n3,Oslo,", "\n3," + "x".repeat(600_000) + ",") + "4,Oslo,,,\n";
        load("&skipFooter=1", file);
        long before = unparsedSoFar();

        assertThat(load("&skipFooter=1", file).json().get("rows").intValue()).isEqualTo(20);
        assertThat(unparsedSoFar() - before).isEqualTo(18);
    }

    @Test
    void aFileWhoseLinesCannotBeToldByTheirBytesIsHashedByItsCells() {
        for (String date : List.of("2020-01-01", "2020-01-02")) {
            quick.api()
                    .type("text/csv; charset=utf-16")
                    .post("/loads?mode=full&effectiveAt=" + date, night().getBytes(StandardCharsets.UTF_16))
                    .expect(201);
        }

        assertThat(unparsedSoFar()).isEqualTo(19);
    }

    @Test
    void aLineThatChangedIsKnownTheNightAfter() {
        String others =
                IntStream.range(10, 30).mapToObj(id -> id + ",Oslo,,,\n").collect(Collectors.joining());
        load("", HEADER + "\n" + others + "1,Bern,,,\n");
        assertThat(unparsed(HEADER + "\n" + others + "1,Rome,,,\n")).isEqualTo(19);
        assertThat(unparsed(HEADER + "\n" + others + "1,Rome,,,\n")).isEqualTo(20);
        assertThat(unparsed(HEADER + "\n" + others + "1,Bern,,,\n")).isEqualTo(19);
    }

    @Test
    void equalLinesUnderAnotherHeaderAreOtherRows() {
        load("", HEADER + "\n1,Oslo,,,a\n2,Bern,,,b\n");
        assertThat(unparsed("id,note,since,price,city\n1,Oslo,,,a\n2,Bern,,,b\n"))
                .isZero();
        assertThat(quick.table("/members")).contains("2 b null null Bern 2020-01-02 9999-12-31");
    }

    @Test
    void aDateKeepsItsOrderWhateverTonightsFileShows() {
        load("", HEADER + "\n1,Oslo,25/03/2001,,\n2,Bern,04/03/2001,,\n");
        load("", HEADER + "\n1,Oslo,03/25/2001,,\n2,Bern,04/03/2001,,\n").refused(ErrorCode.INVALID_VALUE, "dateOrder");
        load("", HEADER + "\n1,Oslo,2001-03-25,,\n2,Bern,04/03/2001,,\n").expect(201);
        assertThat(quick.history()).contains("2 Bern 2001-03-04 null null 2020-01-01 9999-12-31");
    }

    @Test
    void aKnownLineWithinQuotesIsText() {
        load("", HEADER + "\n1,Oslo,,,\n2,Bern,,,\n");
        assertThat(unparsed(HEADER + "\n1,\"Oslo\n2,Bern,,,\n\",,,\n")).isZero();
        assertThat(quick.table("/members")).containsExactly("1 Oslo\n2,Bern,,,\n null null null 2020-01-02 9999-12-31");
    }

    @Test
    void aKnownLineWithinQuotesIsTextThoughItsRowHasNothingElse() {
        load("", HEADER + "\n1,Oslo,,,\n2,Bern,,,\n");
        load("", HEADER + "\n1,Oslo,,,\n,\"\n2,Bern,,,\n\",,,\n").refused(ErrorCode.INVALID_VALUE, "id");
    }

    @Test
    void anotherSpellingOfAllLinesIsKnownTheNightAfter() {
        load("", HEADER + "\n1,Oslo,,,\n2,Bern,,,\n3,Rome,,,\n");
        String quoted = HEADER + "\n1,\"Oslo\",,,\n2,\"Bern\",,,\n3,\"Rome\",,,\n";
        assertThat(unparsed(quoted)).isZero();
        assertThat(unparsed(quoted)).isEqualTo(2);
    }

    @Test
    void aSecondRowOfAnUnchangedMemberIsADuplicate() {
        load("", HEADER + "\n1,Oslo,,,\n2,Bern,,,\n3,Rome,,,\n");
        load("", HEADER + "\n1,Oslo,,,\n2,Bern,,,\n3,Rome,,,\n2,Pune,,,\n").refused(ErrorCode.DUPLICATE_KEY, "row 2");
    }

    @Test
    void anUnchangedLineUndoesAnIncrementalLoadBetweenTwoNights() {
        String file = HEADER + "\n1,Oslo,,,\n2,Bern,,,\n3,Rome,,,\n";
        load("", file);
        Stream.of(quick, plain).forEach(dimension -> dimension.load("2020-01-02", "id,city", "2,Pune"));
        day = day.plusDays(1);
        assertThat(unparsed(file)).isEqualTo(1);
        assertThat(quick.table("/members")).contains("2 Bern null null null 2020-01-03 9999-12-31");
    }

    @Test
    void aMemberThatIsErasedStaysOut() {
        String file = HEADER + "\n1,Oslo,,,\n2,Bern,,,\n3,Rome,,,x\n4,Lima,,,y\n";
        load("", file);
        for (TestDimension dimension : List.of(quick, plain)) {
            dimension.api().post("/members/2/erase").ok();
            dimension.api().post("/members/4/erase?columns=note").ok();
        }
        load("", file);
        assertThat(load("", file).json().get("suppressed").intValue()).isEqualTo(1);
        Stream.of(quick, plain).forEach(dimension -> dimension.api().post("/members/4/readmit"));
        load("", file);
        assertThat(quick.table("/members")).contains("4 Lima null null y 2020-01-01 9999-12-31");
    }

    @Test
    void erasingAMemberLeavesTheOthersSkipped() {
        String file = HEADER + "\n1,Oslo,,,\n2,Bern,,,\n3,Rome,,,\n4,Lima,,,\n";
        load("", file);
        long usually = unparsed(file);
        Stream.of(quick, plain)
                .forEach(dimension ->
                        dimension.api().post("/members/3/erase?keepOut=false").ok());
        assertThat(unparsed(file)).isPositive().isEqualTo(usually - 1);
        assertThat(quick.table("/members")).contains("3 Rome null null null 2020-01-03 9999-12-31");
    }

    @Test
    void unchangedRowsOfParquetAreNotTypedEither() {
        String rows =
                "select id, case when id = %d then 'Rome' else 'Oslo' end as city, date '2001-02-03' as since, 1.5 as price, null::text as note from range(10) members(id)";
        for (int moved : List.of(3, 7)) {
            quick.api()
                    .type(FileMedia.PARQUET_TYPE)
                    .post("/loads?mode=full&effectiveAt=2020-01-0" + moved, DuckDb.write(rows.formatted(moved)))
                    .expect(201);
        }

        assertThat(unparsedSoFar()).isEqualTo(7);
        assertThat(quick.query("select id, city from $view where version_number = 2 order by id"))
                .containsExactly("3 Oslo", "7 Rome");
        assertThat(quick.query("select count(*) from $view_current")).containsExactly("10");
    }

    @Slow
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void nightsOfUntidyFiles(int seed) {
        var random = new Random(seed + Long.getLong("random.seed", 0));
        List<String> lines = new ArrayList<>(
                IntStream.range(0, 40).mapToObj(id -> line(id, random)).toList());
        for (int night = 0; night < Integer.getInteger("random.nights", 25); night++) {
            int id = random.nextInt(lines.size());
            lines.set(id, line(id, random));
            List<String> file = new ArrayList<>(lines);
            for (int flaws = random.nextInt(3); flaws > 0; flaws--) {
                spoil(file, random);
            }
            if (random.nextInt(4) == 0) {
                Collections.shuffle(file, random);
            }
            file.add(0, pick(random, HEADER, HEADER, HEADER, HEADER, "Nightly extract\n\n" + HEADER));
            load(
                    pick(
                            random,
                            "",
                            "&maxRejects=9",
                            "&maxRejects=9",
                            "&maxRejects=9&duplicates=last",
                            "&maxRejects=9&nullValue=Bern"),
                    String.join(pick(random, "\n", "\r\n"), file) + pick(random, "", "\n"));
        }
        assertThat(unparsedSoFar()).isPositive();
    }

    /** Twenty members in Oslo, but for these, who are in Rome. The first row is always parsed. */
    private static String night(Integer... moved) {
        return IntStream.range(0, 20)
                .mapToObj(id -> id + (List.of(moved).contains(id) ? ",Rome,,,\n" : ",Oslo,,,\n"))
                .collect(Collectors.joining("", HEADER + "\n", ""));
    }

    private static String withColumn(int place, String cell) {
        return night().lines()
                .map(line -> {
                    var cells = new ArrayList<>(List.of(line.split(",", -1)));
                    cells.add(place, line.equals(HEADER) ? "read_at" : cell);
                    return String.join(",", cells);
                })
                .collect(Collectors.joining("\n"));
    }

    private static String line(int id, Random random) {
        return String.join(
                ",",
                String.valueOf(id),
                pick(
                        random,
                        "Oslo",
                        "Bern",
                        "\"Zü,rich\"",
                        " Rome ",
                        "5\" disk",
                        "\"two\nlines\"",
                        "\"old\rMac\"",
                        "\"a\r\n\"\"b\""),
                pick(random, "", "2001-03-04", "04/03/2001", "25/03/2001"),
                pick(random, "", "7", "1.50", "1.234"),
                random.nextInt(30) == 0 ? "rare" : "");
    }

    private static void spoil(List<String> file, Random random) {
        int at = random.nextInt(file.size());
        String other = file.get(random.nextInt(file.size()));
        switch (random.nextInt(4)) {
            case 0 -> file.remove(at);
            case 1 -> file.add(at, pick(random, "", ",,,,", other, line(at, random), HEADER, "77,Oslo", "x,Oslo,,,"));
            case 2 ->
                file.add(
                        at,
                        pick(random, "70,Oslo,03/25/2001,,", "71,Oslo,,\"1,50\",", "72,\"open", "73,a,,,\r74,b,,,"));
            default -> file.add(at, "75,\"quoted\n" + other.replace("\"", "") + "\n\",,,");
        }
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private long unparsed(String file) {
        long before = unparsedSoFar();
        load("", file).expect(201);
        return unparsedSoFar() - before;
    }

    private long unparsedSoFar() {
        return (long) TestService.shared()
                .bean(MeterRegistry.class)
                .counter("hindsight.load.unparsed.rows", "dimension", quick.name())
                .count();
    }

    /** Sends the next night's file to both dimensions, and requires the same of both. */
    private Reply load(String options, String file) {
        String path = "/loads?mode=full&allowMassDelete=true&effectiveAt=" + day + options;
        day = day.plusDays(1);
        Reply answer = quick.api().type("text/csv").post(path, file);
        assertThat(outcome(quick, answer))
                .as(file)
                .isEqualTo(outcome(plain, plain.api().type("text/csv").post(path, file)));
        return answer;
    }

    private static List<Object> outcome(TestDimension dimension, Reply answer) {
        var report = (ObjectNode) answer.json();
        return List.of(
                answer.status() == 201
                        ? dimension
                                .api()
                                .get("/loads/" + report.get("id") + "/rejects")
                                .items()
                        : List.of(),
                report.retain(
                        "code",
                        "detail",
                        "errors",
                        "rows",
                        "rejected",
                        "suppressed",
                        "members",
                        "versions",
                        "sincePrevious",
                        "deletesHeld"),
                dimension.query(
                        "select surrogate_key, id, city, since, price, note, valid_from, valid_to from $view order by 1"));
    }
}
