package dev.hindsight.benchmark.measures;

import dev.hindsight.benchmark.harness.Bench;
import dev.hindsight.benchmark.harness.Customers;
import dev.hindsight.benchmark.harness.Dimension;
import dev.hindsight.benchmark.harness.Extract;
import dev.hindsight.benchmark.harness.Results;
import dev.hindsight.benchmark.harness.Samples;
import dev.hindsight.benchmark.harness.Workload;
import java.time.LocalDate;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.FutureTask;

/** Small requests from one client, one after another, to a large dimension and to one of a thousand members. */
public final class Latency {
    private static final int FEW = 1000;
    private static final int READS = 1000;
    private static final int ROWS = 50;

    private final Bench bench;
    private final SplittableRandom random = new SplittableRandom(1);
    /** Above any count of changes in the extracts, so that each single row is a change. */
    private int changes = 10;

    public Latency(Bench bench) {
        this.bench = bench;
    }

    public void measure() throws Exception {
        int members = bench.options().members();
        Workload many = bench.workload();
        Workload few = bench.workload(FEW);
        try (Dimension large = bench.dimension();
                Dimension small = bench.dimension()) {
            bench.prepare(large, List.of(many.full(1), many.full(2)));
            bench.prepare(small, List.of(few.full(1), few.full(2)));
            reads(large, small);

            Samples largeRows = new Samples();
            Samples smallRows = new Samples();
            for (int i = -2 * ROWS; i < ROWS * bench.options().repeats(); i++) {
                loadRow(i < 0 ? new Samples() : largeRows, large, members);
                loadRow(i < 0 ? new Samples() : smallRows, small, FEW);
            }
            String measure = "A one-row load, " + Results.count(members) + " members";
            bench.results().times(measure, largeRows, "1,000 members", smallRows);
        }
    }

    /** The two take turns, so that the machine's noise falls on both. Rounds below zero warm up. */
    private void reads(Dimension large, Dimension small) throws Exception {
        int members = bench.options().members();
        Samples idle = new Samples();
        Samples smallIdle = new Samples();
        for (int i = -3 * READS; i < READS * bench.options().repeats(); i++) {
            read(i < 0 ? new Samples() : idle, large, members);
            read(i < 0 ? new Samples() : smallIdle, small, FEW);
        }
        Samples busy = new Samples();
        for (int repeat = 0; repeat < bench.options().repeats(); repeat++) {
            // Alternating two extracts makes each load a real change.
            Extract extract = new Extract(bench.workload().full(1 + repeat % 2).file(), Extract.Mode.FULL, 3 + repeat);
            FutureTask<Extract> load = new FutureTask<>(() -> {
                large.load(extract);
                return extract;
            });
            new Thread(load).start();
            do {
                read(busy, large, members);
            } while (!load.isDone());
            load.get();
            bench.database().settle(large.tables());
        }
        String size = Results.count(members) + " members";
        bench.results().times("One member as of a time, " + size, idle, "1,000 members", smallIdle);
        bench.results()
                .table(
                        List.of(
                                row("1,000 members, idle", smallIdle),
                                row(size + ", idle", idle),
                                row(size + ", during a full load", busy)),
                        "One member as of a time, one client",
                        "p50",
                        "p99",
                        "Requests a second");
    }

    private void read(Samples samples, Dimension dimension, int members) throws Exception {
        int id = random.nextInt(members);
        samples.time(() -> dimension.readMember(id, Extract.dateOf(1)));
    }

    private void loadRow(Samples samples, Dimension dimension, int members) throws Exception {
        changes++;
        String row = Customers.row(random.nextInt(members), changes);
        LocalDate date = Extract.dateOf(bench.options().repeats() + changes);
        samples.time(() -> dimension.loadRow(row, date, 1));
    }

    private static String row(String title, Samples samples) {
        return String.join(
                " | ",
                title,
                Results.time(samples.median()),
                Results.time(samples.percentile(99)),
                Results.count(Math.round(samples.perSecond())));
    }
}
