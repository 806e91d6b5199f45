package dev.hindsight.benchmark.measures;

import dev.hindsight.benchmark.harness.Bench;
import dev.hindsight.benchmark.harness.Customers;
import dev.hindsight.benchmark.harness.Dimension;
import dev.hindsight.benchmark.harness.Extract;
import dev.hindsight.benchmark.harness.Results;
import dev.hindsight.benchmark.harness.Samples;
import dev.hindsight.benchmark.harness.Workload;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Erasing a tenth of the members against a load of them, and other loads before and after that. */
public record Erasing(Bench bench) {

    private static final int ONE_ROW_LOADS = 200;

    public void measure() throws Exception {
        Workload workload = bench.workload();
        int erased = workload.members() / 10;
        var loads = new Samples();
        var erasures = new Samples();
        var rowsBefore = new Samples();
        var rowsAfter = new Samples();
        var dailyBefore = new Samples();
        var firstDailyAfter = new Samples();
        var dailyAfter = new Samples();
        for (int repeat = 0; repeat < bench.options().repeats(); repeat++) {
            try (Dimension dimension = bench.dimension()) {
                bench.prepare(dimension, List.of(workload.full(1)));
                bench.timeLoad(dailyBefore, dimension, workload.full(2));
                loadRows(rowsBefore, dimension, 3);
                Path tenth = Workload.scratch(out -> {
                    out.write(Customers.HEADER + "\n");
                    for (int id = 0; id < erased; id++) {
                        out.write(Customers.row(id * 10, 9));
                    }
                });
                bench.time(
                        loads, dimension, "a tenth", () -> dimension.load("effectiveAt=" + Extract.dateOf(3), tenth));
                bench.time(erasures, dimension, "erasing them", () -> {
                    JsonNode receipt = bench.service().upload("/" + dimension.name() + "/erasures", tenth);
                    Bench.requireSame(
                            "the members erased", erased, receipt.get("members").intValue());
                });
                bench.timeLoad(firstDailyAfter, dimension, workload.full(4));
                bench.timeLoad(dailyAfter, dimension, workload.full(5));
                loadRows(rowsAfter, dimension, 6);
            }
        }
        Results results = bench.results();
        results.times("Erasing " + Results.count(erased) + " members", erasures, "a load that changes them", loads);
        results.times("A one-row load after that", rowsAfter, "before", rowsBefore);
        results.times("The first daily load after that", firstDailyAfter, "before", dailyBefore);
        results.times("The next daily load, whose file still has them", dailyAfter, "before", dailyBefore);
    }

    /** Changes members that are not erased, one to a load. */
    private void loadRows(Samples samples, Dimension dimension, int day) throws Exception {
        for (int load = 0; load < ONE_ROW_LOADS; load++) {
            String row = Customers.row(load * 10 + 1, 10 + day);
            samples.time(() -> dimension.loadRow(row, Extract.dateOf(day), 1));
        }
    }
}
