package dev.hindsight.benchmark.measures;

import dev.hindsight.benchmark.harness.Bench;
import dev.hindsight.benchmark.harness.Customers;
import dev.hindsight.benchmark.harness.Dimension;
import dev.hindsight.benchmark.harness.Extract;
import dev.hindsight.benchmark.harness.Results;
import dev.hindsight.benchmark.harness.Samples;
import dev.hindsight.benchmark.harness.Workload;
import java.util.List;

/** What it costs to ask for a thousand changes, among all members and among a hundredth of them. */
public record Changes(Bench bench) {

    private static final int CHANGED_MEMBERS = 1000;
    private static final int REQUESTS_PER_REPEAT = 20;

    /** The revision of the first load. */
    private static final int BEFORE = 2;

    public void measure() throws Exception {
        int members = bench.options().members();
        int fewer = Math.max(CHANGED_MEMBERS, members / 100);
        try (Dimension large = changed(members);
                Dimension small = changed(fewer)) {
            String yardstick = Results.count(fewer) + " members";
            String since = "?limit=10000&sinceRevision=" + BEFORE;
            // A change closes one version and adds another.
            bench.results()
                    .times(
                            "The change feed for 1,000 changes",
                            time(large, "/changes" + since, 2 * CHANGED_MEMBERS),
                            yardstick,
                            time(small, "/changes" + since, 2 * CHANGED_MEMBERS));
            bench.results()
                    .times(
                            "The rekeys for 1,000 changes",
                            time(large, "/rekeys" + since, CHANGED_MEMBERS),
                            yardstick,
                            time(small, "/rekeys" + since, CHANGED_MEMBERS));
            String byKey = "/versions?filter=id.eq.500&revision=" + BEFORE;
            bench.results().times("An old revision by key", time(large, byKey, 1), yardstick, time(small, byKey, 1));
        }
    }

    private Dimension changed(int members) throws Exception {
        Dimension dimension = bench.dimension();
        bench.prepare(dimension, List.of(bench.workload(members).full(1)));
        dimension.load("effectiveAt=" + Extract.dateOf(2), Workload.scratch(out -> {
            out.write(Customers.HEADER + "\n");
            for (int change = 0; change < CHANGED_MEMBERS; change++) {
                out.write(Customers.row(change * (members / CHANGED_MEMBERS), 1));
            }
        }));
        bench.database().settle(dimension.tables());
        return dimension;
    }

    private Samples time(Dimension dimension, String path, int items) throws Exception {
        Samples.Work request = () -> Bench.requireSame(
                path,
                items,
                bench.service()
                        .call("GET", "/" + dimension.name() + path)
                        .get("items")
                        .size());
        var samples = new Samples();
        for (int warmUp = 0; warmUp < REQUESTS_PER_REPEAT; warmUp++) {
            request.run();
        }
        for (int repeat = 0; repeat < REQUESTS_PER_REPEAT * bench.options().repeats(); repeat++) {
            samples.time(request);
        }
        return samples;
    }
}
