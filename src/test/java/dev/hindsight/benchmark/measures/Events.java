package dev.hindsight.benchmark.measures;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hindsight.benchmark.harness.BareHttpClient;
import dev.hindsight.benchmark.harness.Bench;
import dev.hindsight.benchmark.harness.ChangeLog;
import dev.hindsight.benchmark.harness.Customers;
import dev.hindsight.benchmark.harness.Dimension;
import dev.hindsight.benchmark.harness.Results;
import dev.hindsight.benchmark.harness.Samples;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** Debezium's change events, in the order of their log, on a dimension that has all the members. */
public final class Events {

    private static final int SINGLE_EVENTS = 1000;
    /** The JVM optimizes code that runs once in a request only after 5,000 of them, and takes a while for it. */
    private static final int WARM_UP_EVENTS = 10_000;

    private static final int BATCH = 1000;
    private static final int BATCHES = 30;
    private static final String SETTINGS = "\"grain\": \"microsecond\", \"loadDefaults\": {\"table\": \"customer\"}";

    /** The address that Debezium Server is given. It reads each batch once more, to find the dimensions. */
    private static final String SHARED_ADDRESS = "/api/v1/change-events";

    private final Bench bench;
    private final ChangeLog log;

    public Events(Bench bench) {
        this.bench = bench;
        log = new ChangeLog(bench.options().members());
    }

    public void measure() throws Exception {
        List<String> rows = new ArrayList<>();
        for (List<String> overwritten : List.of(Customers.OVERWRITTEN, List.<String>of())) {
            try (Dimension dimension = bench.dimension(SETTINGS, overwritten)) {
                bench.prepare(dimension, List.of(bench.workload().full(1)));
                String own = bench.service().address("/" + dimension.name()).getRawPath() + "/loads?format=debezium";
                time(own, log::next, BATCHES, BATCH);
                time(own, log::next, rows.isEmpty() ? WARM_UP_EVENTS : SINGLE_EVENTS, 1);
                String types = overwritten.isEmpty() ? "all Type 2" : "Types 1 and 2";
                int repeats = bench.options().repeats();
                rows.add(row("One, " + types, time(own, log::next, SINGLE_EVENTS * repeats, 1), 1));
                rows.add(batches(dimension, "1,000, " + types, own, log::next));
                rows.add(batches(dimension, "1,000 to /change-events, " + types, SHARED_ADDRESS, log::next));
                if (overwritten.isEmpty()) {
                    rows.add(batches(dimension, "1,000 with schemas, " + types, own, log::nextWithSchema));
                    rows.add(batches(
                            dimension,
                            "1,000 with schemas to /change-events, " + types,
                            SHARED_ADDRESS,
                            log::nextWithSchema));
                }
            }
        }
        bench.results().table(rows, "Change events in a load", "p50", "p99", "Events a second");
    }

    /** Each starts alike, so that none pays for the vacuum and the checkpoint that those before it made due. */
    private String batches(Dimension dimension, String name, String path, Supplier<String> event) throws Exception {
        bench.database().settle(dimension.tables());
        time(path, event, BATCHES, BATCH);
        return row(name, time(path, event, BATCHES * bench.options().repeats(), BATCH), BATCH);
    }

    private Samples time(String path, Supplier<String> event, int loads, int events) throws Exception {
        var samples = new Samples();
        try (var client = new BareHttpClient(bench.service().address(""))) {
            for (int load = 0; load < loads; load++) {
                byte[] lines = Stream.generate(event)
                        .limit(events)
                        .collect(Collectors.joining("\n"))
                        .getBytes(UTF_8);
                var report = new AtomicReference<String>();
                samples.time(() -> report.set(client.post(path, "application/x-ndjson", lines)));
                Bench.requireSame(
                        "the versions that the events add",
                        events,
                        JsonMapper.shared()
                                .readTree(report.get())
                                .findPath("versions")
                                .path("added")
                                .intValue());
            }
        }
        return samples;
    }

    private static String row(String size, Samples samples, int events) {
        return String.join(
                " | ",
                size,
                Results.time(samples.median()),
                Results.time(samples.percentile(99)),
                Results.count(Math.round(samples.perSecond() * events)));
    }
}
