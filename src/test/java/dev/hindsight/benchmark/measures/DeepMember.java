package dev.hindsight.benchmark.measures;

import dev.hindsight.benchmark.harness.Bench;
import dev.hindsight.benchmark.harness.Customers;
import dev.hindsight.benchmark.harness.Dimension;
import dev.hindsight.benchmark.harness.Extract;
import dev.hindsight.benchmark.harness.Results;
import dev.hindsight.benchmark.harness.Samples;
import dev.hindsight.benchmark.harness.Workload;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;

/** One-row changes of a member that has 100,000 versions, and of one that starts with a single version. */
public final class DeepMember {
    private static final int VERSIONS = 100_000;
    private static final int DEEP = 1;
    private static final int SHALLOW = 2;

    private static final int WARM_UP_ROUNDS = 5;
    /** Each load should be short, so a repeat is several rounds. */
    private static final int ROUNDS_PER_REPEAT = 3;

    private final Bench bench;
    private int day = 3;

    public DeepMember(Bench bench) {
        this.bench = bench;
    }

    public void measure() throws Exception {
        var type1 = new Samples();
        var type2 = new Samples();
        var shallow = new Samples();
        try (Dimension dimension = bench.dimension("\"grain\": \"second\"")) {
            fill(dimension);
            int rounds = WARM_UP_ROUNDS + ROUNDS_PER_REPEAT * bench.options().repeats();
            for (int round = 1; round <= rounds; round++) {
                boolean warm = round > WARM_UP_ROUNDS;
                change(warm ? type2 : new Samples(), dimension, Customers.row(DEEP, VERSIONS + round, round - 1), 1);
                change(warm ? type1 : new Samples(), dimension, Customers.row(DEEP, VERSIONS + round, round), 0);
                change(warm ? shallow : new Samples(), dimension, Customers.row(SHALLOW, round, 0), 1);
            }
            Bench.requireSame("the number of versions", VERSIONS + 2L * rounds, bench.versions(dimension));
            bench.requireOverwritten(
                    dimension,
                    Workload.scratch(out -> out.write(Customers.HEADER + "\n" + Customers.row(DEEP, 0, rounds))));
        }
        String member = " change of a member with " + Results.count(VERSIONS) + " versions";
        bench.results().times("A one-row Type 1" + member, type1, "a Type 2 change", type2);
        bench.results().times("A one-row Type 2" + member, type2, "a new member's", shallow);
    }

    /** The versions are a second apart, and so end on the second day. */
    private void fill(Dimension dimension) throws Exception {
        Instant start = Extract.dateOf(1).atStartOfDay(ZoneOffset.UTC).toInstant();
        dimension.load("mode=incremental", Workload.scratch(out -> {
            out.write("_effective_at," + Customers.HEADER + "\n");
            for (int version = 1; version <= VERSIONS; version++) {
                out.write(start.plusSeconds(version) + "," + Customers.row(DEEP, version, 0));
            }
        }));
        bench.database().settle(dimension.tables());
    }

    private void change(Samples samples, Dimension dimension, String row, int versionsAdded) throws Exception {
        LocalDate date = Extract.dateOf(day++);
        samples.time(() -> dimension.loadRow(row, date, versionsAdded));
    }
}
