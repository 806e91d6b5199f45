package dev.hindsight.benchmark.measures;

import dev.hindsight.benchmark.harness.Bench;
import dev.hindsight.benchmark.harness.Customers;
import dev.hindsight.benchmark.harness.Dimension;
import dev.hindsight.benchmark.harness.Extract;
import dev.hindsight.benchmark.harness.Results;
import dev.hindsight.benchmark.harness.Samples;
import dev.hindsight.benchmark.harness.Side;
import dev.hindsight.benchmark.harness.TypedTable;
import dev.hindsight.benchmark.harness.Workload;
import java.util.List;

/** Large loads that warm the service up, and others that are many times as large. */
public record Loads(Bench bench) {

    private static final int TIMES_AS_MANY = 30;

    /** Runs the code of every kind of load until the JVM has compiled it. */
    public void warmUp() throws Exception {
        Workload small = bench.workload(Math.min(bench.options().members(), 100_000));
        for (int round = 0; round < 3; round++) {
            try (Dimension dimension = bench.dimension();
                    TypedTable typed = bench.typedTable()) {
                for (Side side : List.of(typed, dimension)) {
                    bench.prepare(side, List.of(small.full(1), small.full(2), small.incremental()));
                }
                dimension.revert(dimension.latestLoad());
            }
        }
    }

    public void thirtyfold() throws Exception {
        int members = bench.options().members();
        List<Samples> usual = firstTwoDays(bench.workload(), bench.options().repeats());
        List<Samples> large = firstTwoDays(bench.workload(TIMES_AS_MANY * members), 1);
        for (int day = 0; day < 2; day++) {
            double seconds = large.get(day).median();
            double yardstick = usual.get(day).median();
            bench.results()
                    .ratio(
                            (day == 0 ? "First" : "Second") + " load of "
                                    + Results.count((long) TIMES_AS_MANY * members) + " members, per row",
                            Results.time(seconds) + " in all",
                            Results.count(members) + ": " + Results.time(yardstick),
                            seconds / TIMES_AS_MANY / yardstick);
        }
    }

    private List<Samples> firstTwoDays(Workload workload, int repeats) throws Exception {
        List<Extract> extracts = List.of(workload.full(1), workload.full(2));
        List<Samples> days = List.of(new Samples(), new Samples());
        Customers source = workload.source();
        source.passDay();
        for (int repeat = 0; repeat < repeats; repeat++) {
            try (Dimension dimension = bench.dimension()) {
                bench.timeLoad(days.get(0), dimension, extracts.get(0));
                bench.timeLoad(days.get(1), dimension, extracts.get(1));
                Bench.requireSame("the number of versions", source.versions(), bench.versions(dimension));
            }
        }
        return days;
    }
}
