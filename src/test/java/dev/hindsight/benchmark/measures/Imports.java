package dev.hindsight.benchmark.measures;

import dev.hindsight.benchmark.harness.Bench;
import dev.hindsight.benchmark.harness.Dimension;
import dev.hindsight.benchmark.harness.Extract;
import dev.hindsight.benchmark.harness.Results;
import dev.hindsight.benchmark.harness.Samples;
import dev.hindsight.benchmark.harness.Workload;
import java.nio.file.Path;

/** Moving a history table in, against a first load. */
public record Imports(Bench bench) {

    private static final int VERSIONS = 5;

    public void measure() throws Exception {
        Workload workload = bench.workload();
        Path table = workload.historyTable(VERSIONS);
        Extract first = workload.full(1);
        var imports = new Samples();
        var firstLoads = new Samples();
        for (int repeat = 0; repeat < bench.options().repeats(); repeat++) {
            try (Dimension dimension = bench.dimension()) {
                bench.timeLoad(firstLoads, dimension, first);
            }
            try (Dimension dimension = bench.dimension()) {
                bench.time(
                        imports,
                        dimension,
                        "import",
                        () -> Bench.requireSame(
                                "the keys kept",
                                (long) VERSIONS * workload.members(),
                                dimension
                                        .load("mode=import", table)
                                        .at("/keys/kept")
                                        .longValue()));
            }
        }
        bench.results()
                .ratio(
                        "Import of five versions a member, per row",
                        Results.time(imports.median()) + " in all",
                        "a first load: " + Results.time(firstLoads.median()),
                        imports.median() / VERSIONS / firstLoads.median());
    }
}
