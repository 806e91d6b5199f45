package dev.hindsight.benchmark;

import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** Debezium's change events, in the order of their log, on a dimension that has all the members. */
final class Events {

    private static final int SINGLE_EVENTS = 1000;
    /** The JVM optimizes code that runs once in a request only after 5,000 of them, and takes a while for it. */
    private static final int WARM_UP_EVENTS = 10_000;

    private static final int BATCH = 1000;
    private static final int BATCHES = 30;
    private static final String SETTINGS = "\"grain\": \"microsecond\", \"loadDefaults\": {\"table\": \"customer\"}";

    /** The address that Debezium Server is given. It reads each batch once more, to find the dimensions. */
    private static final String SHARED_ADDRESS = "/api/v1/change-events";

    private static final List<String> FIELDS = List.of(Customers.HEADER.split(",", -1));

    private final Bench bench;
    private final SplittableRandom random = new SplittableRandom(1);
    private final int[] changes;
    private long position;

    Events(Bench bench) {
        this.bench = bench;
        changes = new int[bench.options().members()];
    }

    void measure() throws Exception {
        List<String> rows = new ArrayList<>();
        for (List<String> overwritten : List.of(Customers.OVERWRITTEN, List.<String>of())) {
            try (Dimension dimension = bench.dimension(SETTINGS, overwritten)) {
                bench.prepare(dimension, List.of(bench.workload().full(1)));
                String own = bench.service().address("/" + dimension.name()).getRawPath() + "/loads?format=debezium";
                time(own, BATCHES, BATCH);
                time(own, rows.isEmpty() ? WARM_UP_EVENTS : SINGLE_EVENTS, 1);
                String types = overwritten.isEmpty() ? "all Type 2" : "Types 1 and 2";
                int repeats = bench.options().repeats();
                rows.add(row("One, " + types, time(own, SINGLE_EVENTS * repeats, 1), 1));
                rows.add(row("1,000, " + types, time(own, BATCHES * repeats, BATCH), BATCH));
                time(SHARED_ADDRESS, BATCHES, BATCH);
                rows.add(row(
                        "1,000 to /change-events, " + types, time(SHARED_ADDRESS, BATCHES * repeats, BATCH), BATCH));
            }
        }
        bench.results().table(rows, "Change events in a load", "p50", "p99", "Events a second");
    }

    private Samples time(String path, int loads, int events) throws Exception {
        var samples = new Samples();
        try (var client = new BareHttpClient(bench.service().address(""))) {
            for (int load = 0; load < loads; load++) {
                String lines = Stream.generate(this::nextEvent).limit(events).collect(Collectors.joining("\n"));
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

    private String nextEvent() {
        int id = random.nextInt(changes.length);
        String[] cells = Customers.row(id, ++changes[id]).strip().split(",", -1);
        String after = IntStream.range(0, cells.length)
                .mapToObj(cell -> "\"" + FIELDS.get(cell) + "\": " + json(FIELDS.get(cell), cells[cell]))
                .collect(Collectors.joining(", "));
        long millis = Extract.dateOf(2).atStartOfDay(ZoneOffset.UTC).toInstant().toEpochMilli() + ++position;
        return """
                {"before": null, "after": {%s}, "source": {"connector": "postgresql", "db": "shop", "schema": "public", \
                "table": "customer", "ts_ms": %d, "lsn": %d}, "op": "u", "ts_ms": %2$d}""".formatted(after, millis, position * 200);
    }

    private static String json(String field, String cell) {
        return switch (field) {
            case "id", "credit_limit", "orders", "active" -> cell;
            case "born" -> Long.toString(LocalDate.parse(cell).toEpochDay());
            default -> cell.isEmpty() ? "null" : "\"" + cell + "\"";
        };
    }
}
