package dev.hindsight.benchmark.measures;

import dev.hindsight.benchmark.harness.BareHttpClient;
import dev.hindsight.benchmark.harness.Bench;
import dev.hindsight.benchmark.harness.Dimension;
import dev.hindsight.benchmark.harness.Extract;
import dev.hindsight.benchmark.harness.Pgbench;
import dev.hindsight.benchmark.harness.Results;
import dev.hindsight.benchmark.harness.Samples;
import dev.hindsight.benchmark.harness.Side;
import dev.hindsight.benchmark.harness.TypedTable;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;

/**
 * One member as of a time, asked by eight clients at once, against pgbench on the dimension's view and on a typed
 * table. The samples are seconds for each request, so that the slower of two is the larger.
 */
public record Clients(Bench bench) {

    private static final int CLIENTS = 8;
    private static final Duration WARM_UP = Duration.ofSeconds(40);
    private static final Duration REPEAT = Duration.ofSeconds(3);

    private static final String MEASURE = "One member as of a time, eight clients, requests a second";
    private static final String SCRIPT = """
            \\set id random(0, %d)
            SELECT * FROM %s WHERE id = :id AND valid_from <= '%3$s' AND '%3$s' < valid_to
            """;

    public void measure() throws Exception {
        var pgbench = new Pgbench(bench.database(), CLIENTS, REPEAT);
        boolean compared = pgbench.isInstalled();
        List<Extract> extracts =
                List.of(bench.workload().full(1), bench.workload().full(2));
        var ours = new Samples();
        var onView = new Samples();
        var onTable = new Samples();
        try (Dimension dimension = bench.dimension();
                TypedTable typed = bench.typedTable()) {
            bench.prepare(typed, extracts);
            bench.prepare(dimension, extracts);
            requestsPerSecond(dimension, WARM_UP);
            for (int repeat = 0; repeat < bench.options().repeats(); repeat++) {
                ours.add(1 / requestsPerSecond(dimension, REPEAT));
                if (compared) {
                    onView.add(1 / pgbench.queriesPerSecond(script(dimension)));
                    onTable.add(1 / pgbench.queriesPerSecond(script(typed)));
                }
            }
        }
        if (compared) {
            report(MEASURE, ours, "pgbench on the dimension's view", onView);
            report("The same", ours, "pgbench on a typed table", onTable);
        } else {
            bench.results().alone(MEASURE, rate(ours), "nothing: install PostgreSQL's pgbench on the PATH");
        }
    }

    private String script(Side side) {
        return SCRIPT.formatted(bench.options().members() - 1, side.relation(), Extract.dateOf(1));
    }

    private double requestsPerSecond(Dimension dimension, Duration duration) throws Exception {
        long start = System.nanoTime();
        String members =
                bench.service().address("/" + dimension.name() + "/members/").getRawPath();
        String query = "?asOf=" + Extract.dateOf(1);
        Callable<Long> client = () -> {
            long requests = 0;
            try (var connection = new BareHttpClient(bench.service().address(""))) {
                for (; System.nanoTime() - start < duration.toNanos(); requests++) {
                    connection.get(members
                            + ThreadLocalRandom.current()
                                    .nextInt(bench.options().members())
                            + query);
                }
            }
            return requests;
        };
        ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
        try {
            long requests = 0;
            for (Future<Long> done : threads.invokeAll(Collections.nCopies(CLIENTS, client))) {
                requests += done.get();
            }
            return requests * 1e9 / (System.nanoTime() - start);
        } finally {
            threads.shutdown();
        }
    }

    private void report(String measure, Samples ours, String yardstick, Samples theirs) {
        bench.results().ratio(measure, rate(ours), yardstick + ": " + rate(theirs), theirs.median() / ours.median());
    }

    private static String rate(Samples samples) {
        return Results.count(Math.round(1 / samples.median()));
    }
}
