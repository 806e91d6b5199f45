package dev.hindsight.benchmark.measures;

import dev.hindsight.benchmark.harness.Bench;
import dev.hindsight.benchmark.harness.Dimension;
import dev.hindsight.benchmark.harness.Results;
import dev.hindsight.benchmark.harness.Samples;
import dev.hindsight.benchmark.harness.TypedTable;
import dev.hindsight.benchmark.harness.Workload;
import java.util.List;
import java.util.stream.IntStream;

/** The nights that are not ordinary, against those that are. */
public record Nights(Bench bench) {

    public void measure() throws Exception {
        Workload workload = bench.workload();
        var ordinary = new Samples();
        var reruns = new Samples();
        var reverts = new Samples();
        var resent = new Samples();
        var afterReverts = new Samples();
        var late = new Samples();
        var stamped = new Samples();
        String expected = historyOf(IntStream.of(1, 2, 4, 5, 6));
        for (int repeat = 0; repeat < bench.options().repeats(); repeat++) {
            try (Dimension dimension = bench.dimension()) {
                bench.prepare(dimension, List.of(workload.full(1)));
                bench.timeLoad(ordinary, dimension, workload.full(2));
                bench.timeLoad(reruns, dimension, workload.full(2));
                bench.timeLoad(ordinary, dimension, workload.full(3));
                revert(reverts, dimension);
                bench.timeLoad(resent, dimension, workload.full(3));
                revert(reverts, dimension);
                bench.timeLoad(afterReverts, dimension, workload.full(4));
                bench.prepare(dimension, List.of(workload.full(6)));
                bench.timeLoad(late, dimension, workload.full(5));
                Bench.requireSame("the history", expected, bench.history(dimension));
            }
            try (Dimension dimension = bench.dimension("\"grain\": \"day\", \"ignoredColumns\": [\"extracted_at\"]")) {
                bench.prepare(dimension, List.of(workload.stamped(1)));
                bench.timeLoad(stamped, dimension, workload.stamped(2));
                bench.timeLoad(stamped, dimension, workload.stamped(3));
            }
        }
        Results results = bench.results();
        results.times("A night with an ignored column of the extract's time", stamped, "an ordinary night", ordinary);
        results.times("A rerun of a day", reruns, "the same", ordinary);
        results.times("Reverting a day", reverts, "the same", ordinary);
        results.times("Sending that day again", resent, "the same", ordinary);
        results.times("The next day instead, with two days' changes", afterReverts, "the same", ordinary);
        results.times("A late day", late, "the same", ordinary);
    }

    private void revert(Samples samples, Dimension dimension) throws Exception {
        long load = dimension.latestLoad();
        bench.time(samples, dimension, "revert", () -> dimension.revert(load));
    }

    private String historyOf(IntStream days) throws Exception {
        try (TypedTable typed = bench.typedTable()) {
            for (int day : days.toArray()) {
                bench.prepare(typed, List.of(bench.workload().full(day)));
            }
            return bench.history(typed);
        }
    }
}
