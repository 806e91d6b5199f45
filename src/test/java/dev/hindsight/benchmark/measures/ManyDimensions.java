package dev.hindsight.benchmark.measures;

import dev.hindsight.benchmark.harness.Bench;
import dev.hindsight.benchmark.harness.Customers;
import dev.hindsight.benchmark.harness.Dimension;
import dev.hindsight.benchmark.harness.Extract;
import dev.hindsight.benchmark.harness.Results;
import dev.hindsight.benchmark.harness.Samples;
import java.util.ArrayList;
import java.util.List;

/** The status of many dimensions, each with one feed that is loaded and one that never was. */
public record ManyDimensions(Bench bench) {

    private static final int DIMENSIONS = 300;
    private static final int READS_PER_REPEAT = 10;

    public void measure() throws Exception {
        List<Dimension> dimensions = new ArrayList<>();
        while (dimensions.size() < DIMENSIONS) {
            Dimension dimension = bench.dimension(
                    "\"staleAfter\": \"PT36H\", \"feeds\": [{\"name\": \"main\"}, {\"name\": \"dead\"}]");
            dimensions.add(dimension);
            dimension.loadRow(Customers.row(1, 1), Extract.dateOf(1), 1);
        }
        var reads = new Samples();
        for (int read = 0; read < READS_PER_REPEAT * bench.options().repeats(); read++) {
            reads.time(() -> Bench.requireSame(
                    "the status's items",
                    2 * DIMENSIONS,
                    bench.service().status().get("items").size()));
        }
        bench.results()
                .alone(
                        "The status of %d dimensions with two feeds each".formatted(DIMENSIONS),
                        Results.time(reads.median()),
                        "");
        for (Dimension dimension : dimensions) {
            dimension.close();
        }
    }
}
