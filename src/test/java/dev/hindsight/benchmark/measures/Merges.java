package dev.hindsight.benchmark.measures;

import dev.hindsight.benchmark.harness.Bench;
import dev.hindsight.benchmark.harness.Customers;
import dev.hindsight.benchmark.harness.Database;
import dev.hindsight.benchmark.harness.Dimension;
import dev.hindsight.benchmark.harness.Extract;
import dev.hindsight.benchmark.harness.Results;
import dev.hindsight.benchmark.harness.Samples;
import dev.hindsight.benchmark.harness.Workload;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;
import tools.jackson.databind.JsonNode;

/**
 * A dimension of which a fifth of the members have a second version. Another fifth are deleted and merged, as a CRM does
 * with duplicates. A member's part follows from its id's remainder by five.
 */
public record Merges(Bench bench, Dimension dimension) {

    private static final int DUPLICATE = 0;
    private static final int SURVIVOR = 1;
    private static final int IN_CHAIN = 2;
    private static final int IN_GROUP = 3;
    private static final int MERGED_ALONE = 4;
    private static final int PARTS = 5;
    private static final int SINGLE_ROWS = 50;
    private static final int FEW_FACTS = 10;
    private static final int SOME_FACTS = 1000;
    private static final String BY_EMAIL = "&by=email&keyColumns=buyer";
    private static final String MERGE_HEADER = "id,_into_id";
    private static final String MERGE_PARAMETERS = "mode=merge&effectiveAt=" + Extract.dateOf(3);

    public void measure() throws Exception {
        int fifth = members() / PARTS;
        bench.prepare(dimension, List.of(bench.workload().full(1)));
        Path changed = Workload.scratch(
                Customers.HEADER,
                IntStream.range(0, members()).filter(id -> id / PARTS % PARTS == 0),
                id -> Customers.row(id, 1).strip());
        Samples changes = timeOnce("changes", () -> dimension.load(new Extract(changed, Extract.Mode.INCREMENTAL, 2)));
        delete(ids(DUPLICATE, fifth));
        Facts.storeKeyed(bench, dimension, "sales");
        Samples withNoMerges = lookUp("", bench.workload().facts());

        Samples merges = merge(ids(DUPLICATE, fifth), id -> id - DUPLICATE + SURVIVOR);
        bench.results()
                .times("Loading " + Results.count(fifth) + " merges, once", merges, "as many changed rows", changes);
        bench.results()
                .times(
                        Results.count(members()) + " fact lookups, a tenth of them through a merge",
                        lookUp("", bench.workload().facts()),
                        "before any merge",
                        withNoMerges);
        starJoin();
        oneMore();
        lookupsByEmail();

        int links = members() / 100;
        largeGroup("A chain of ", IN_CHAIN, links, id -> id + PARTS);
        int group = members() / 10;
        largeGroup("A group of ", IN_GROUP, group, id -> idOf(IN_GROUP, group));
    }

    private void starJoin() throws Exception {
        Database database = bench.database();
        String byKey = "d.issued_key = f.surrogate_key";
        String latest = dimension.relation() + "_latest";
        String keys = dimension.relation() + "_keys";
        String leadsTo = "SELECT count(*), sum(%s) FROM sales f JOIN %s d ON " + byKey;
        Bench.requireSame(
                "the members that the facts count for",
                database.rows(leadsTo.formatted("d.id + (d.id %% %d = %d)::int".formatted(PARTS, DUPLICATE), keys)),
                database.rows(leadsTo.formatted("d.id", latest)));
        timeStarJoin("one fact", keys, latest, byKey);
        database.execute("INSERT INTO sales SELECT sales.* FROM generate_series(2, 10), sales");
        database.settle(List.of("sales"));
        timeStarJoin("ten facts", keys, latest, byKey);
        database.execute("DROP TABLE sales");
    }

    private void timeStarJoin(String factsPerMember, String keys, String latest, String condition) throws Exception {
        Samples ours = new Samples();
        Samples theirs = new Samples();
        for (int repeat = 0; repeat < bench.options().repeats(); repeat++) {
            theirs.time(() -> bench.database().execute(Facts.STAR.formatted("sales", keys, condition)));
            ours.time(() -> bench.database().execute(Facts.STAR.formatted("sales", latest, condition)));
        }
        bench.results()
                .times("Star join through `_latest`, " + factsPerMember + " a member", ours, "through `_keys`", theirs);
    }

    /** The two take turns, so that the machine's noise falls on both. Rounds below zero warm up. */
    private void oneMore() throws Exception {
        Samples merges = new Samples();
        Samples events = new Samples();
        int warmUp = 2 * SINGLE_ROWS;
        int fifth = members() / PARTS;
        for (int round = 0; round < warmUp + SINGLE_ROWS * bench.options().repeats(); round++) {
            // With few members, the rounds come back to a member, which then moves on to the next survivor.
            int id = idOf(MERGED_ALONE, round % fifth);
            int into = idOf(SURVIVOR, (round + round / fifth) % fifth);
            String row = Customers.row(id, round + 2);
            LocalDate date = Extract.dateOf(round + 5);
            (round < warmUp ? new Samples() : merges).time(() -> mergeOne(id, into));
            (round < warmUp ? new Samples() : events).time(() -> dimension.loadRow(row, date, 1));
        }
        bench.results().times("One more merge", merges, "a one-row load", events);
    }

    private void lookupsByEmail() throws Exception {
        var random = new SplittableRandom(1);
        Path first = facts(random.ints(FEW_FACTS, 0, members()), 2);
        Samples indexing =
                timeOnce("first lookup", () -> dimension.lookUp(BY_EMAIL, first, OutputStream.nullOutputStream()));
        bench.results().alone("The first lookup by e-mail address", Results.time(indexing.median()), "makes its index");
        for (int count : List.of(members(), FEW_FACTS)) {
            Path facts = facts(random.ints(count, 0, members()), 2);
            Bench.requireSame("the keys found by e-mail address", checksum("", facts), checksum(BY_EMAIL, facts));
            bench.results()
                    .times(
                            Results.count(count) + " fact lookups by e-mail address",
                            lookUp(BY_EMAIL, facts),
                            "by key",
                            lookUp("", facts));
        }
    }

    /** So many members of a part are deleted, and all lead to the next one of that part. */
    private void largeGroup(String kind, int part, int size, IntUnaryOperator into) throws Exception {
        String name = kind + Results.count(size);
        int end = idOf(part, size);
        delete(ids(part, size));
        bench.results()
                .alone(
                        name + ": loading it, once",
                        Results.time(merge(ids(part, size), into).median()),
                        "");

        Path direct = facts(IntStream.generate(() -> end).limit(SOME_FACTS), 4);
        Samples ofTheEnd = lookUp("", direct);
        Path through = facts(new SplittableRandom(1).ints(SOME_FACTS, 0, size).map(number -> idOf(part, number)), 4);
        var keyed = new ByteArrayOutputStream();
        dimension.lookUp("&include=email", through, keyed);
        Bench.requireSame(
                "the facts that find the survivor",
                (long) SOME_FACTS,
                keyed.toString(StandardCharsets.UTF_8)
                        .lines()
                        .filter(line -> line.endsWith("," + Customers.emailOf(end)))
                        .count());
        bench.results()
                .times(
                        name + ": " + Results.count(SOME_FACTS) + " lookups through it",
                        lookUp("", through),
                        "of its survivor",
                        ofTheEnd);

        Samples moves = new Samples();
        for (int repeat = 0; repeat < bench.options().repeats(); repeat++) {
            int survivor = idOf(SURVIVOR, repeat);
            moves.time(() -> mergeOne(end, survivor));
        }
        bench.results().alone(name + ": merging its end", Results.time(moves.median()), "");
    }

    private void delete(IntStream ids) throws IOException {
        dimension.load("effectiveAt=" + Extract.dateOf(3), Workload.scratch("id,_deleted", ids, id -> id + ",true"));
        settle();
    }

    private Samples merge(IntStream ids, IntUnaryOperator into) throws Exception {
        Path merges = Workload.scratch(MERGE_HEADER, ids, id -> id + "," + into.applyAsInt(id));
        return timeOnce("merges", () -> requireAllMerged(dimension.load(MERGE_PARAMETERS, merges)));
    }

    private void mergeOne(int id, int into) throws IOException {
        String path = "/" + dimension.name() + "/loads?" + MERGE_PARAMETERS;
        requireAllMerged(bench.service().call("POST", path, "text/csv", MERGE_HEADER + "\n" + id + "," + into + "\n"));
    }

    private static void requireAllMerged(JsonNode report) {
        Bench.requireSame("the merged members", report.get("rows"), report.at("/merges/merged"));
    }

    private Samples lookUp(String parameters, Path facts) throws Exception {
        Samples samples = new Samples();
        for (int repeat = 0; repeat < bench.options().repeats(); repeat++) {
            samples.time(() -> dimension.lookUp(parameters, facts, OutputStream.nullOutputStream()));
        }
        return samples;
    }

    private long checksum(String parameters, Path facts) throws IOException {
        var keyed = new CheckedOutputStream(OutputStream.nullOutputStream(), new CRC32());
        dimension.lookUp(parameters, facts, keyed);
        return keyed.getChecksum().getValue();
    }

    private Samples timeOnce(String what, Samples.Work work) throws Exception {
        Samples samples = new Samples();
        System.err.println("  " + what + ": " + Results.time(samples.time(work)));
        settle();
        return samples;
    }

    private void settle() {
        bench.database()
                .settle(Stream.concat(dimension.tables().stream(), Stream.of("hindsight.merge", "hindsight.merge_row"))
                        .toList());
    }

    private int members() {
        return bench.options().members();
    }

    private static int idOf(int part, int number) {
        return number * PARTS + part;
    }

    private static IntStream ids(int part, int count) {
        return IntStream.range(0, count).map(number -> idOf(part, number));
    }

    private static Path facts(IntStream ids, int day) throws IOException {
        return Workload.scratch(
                "id,buyer,sold_on", ids, id -> id + "," + Customers.emailOf(id) + "," + Extract.dateOf(day));
    }
}
