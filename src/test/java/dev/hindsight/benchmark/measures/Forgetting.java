package dev.hindsight.benchmark.measures;

import dev.hindsight.benchmark.harness.Bench;
import dev.hindsight.benchmark.harness.Customers;
import dev.hindsight.benchmark.harness.Dimension;
import dev.hindsight.benchmark.harness.Extract;
import dev.hindsight.benchmark.harness.Results;
import dev.hindsight.benchmark.harness.Samples;
import dev.hindsight.benchmark.harness.Workload;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.stream.IntStream;

/** A first horizon against the import of the history that it cuts, and then two daily steps. */
public record Forgetting(Bench bench) {

    private static final int VERSIONS = 5;
    private static final int EXPIRED_VERSIONS = 2;

    public void measure() throws Exception {
        measure(bench.workload(), Dimension.columnsOverwriting(Customers.OVERWRITTEN));
    }

    /** The first remaining version of nearly every member then loses its {@code previous}, and is written anew. */
    public void measureWithType6() throws Exception {
        measure(
                bench.workload(bench.options().members() / 4),
                Dimension.columnsOverwriting(Customers.OVERWRITTEN)
                        .replace("\"name\": \"city\"", "\"scdType\": 6, \"name\": \"city\""));
    }

    private void measure(Workload workload, String columns) throws Exception {
        int members = workload.members();
        Path table = workload.historyTable(VERSIONS);
        LocalDate horizon = Extract.dateOf(1).plusMonths(EXPIRED_VERSIONS).plusDays(10);
        var imports = new Samples();
        var firstSteps = new Samples();
        var loads = new Samples();
        var dailySteps = new Samples();
        var idleSteps = new Samples();
        for (int repeat = 0; repeat < bench.options().repeats(); repeat++) {
            try (Dimension dimension = bench.dimensionOf(columns, "\"grain\": \"day\"")) {
                bench.time(imports, dimension, "import", () -> dimension.load("mode=import", table));
                forget(firstSteps, dimension, horizon, (long) EXPIRED_VERSIONS * members);
                Path changed =
                        Workload.scratch("id,city", IntStream.range(0, members / 100), id -> id * 100 + ",Elsewhere");
                bench.time(
                        loads,
                        dimension,
                        "a hundredth",
                        () -> dimension.load("effectiveAt=" + horizon.plusDays(5), changed));
                forget(idleSteps, dimension, horizon.plusDays(1), 0);
                forget(dailySteps, dimension, horizon.plusDays(5), members / 100);
            }
        }
        bench.results().times("A first horizon that removes two of five versions", firstSteps, "their import", imports);
        bench.results()
                .times(
                        "A step in which a hundredth of the members lose a version",
                        dailySteps,
                        "the load that ended those",
                        loads);
        bench.results().alone("A step in which nothing expires", Results.time(idleSteps.median()), "");
    }

    private void forget(Samples samples, Dimension dimension, LocalDate before, long versions) throws Exception {
        String path = "/%1$s/forget?before=%2$s&confirm=%1$s".formatted(dimension.name(), before);
        bench.time(
                samples,
                dimension,
                "horizon " + before,
                () -> Bench.requireSame(
                        "the versions removed",
                        versions,
                        bench.service().call("POST", path).get("versions").longValue()));
    }
}
