package dev.hindsight.benchmark;

import java.net.URI;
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
            try (Dimension dimension = bench.dimension("\"grain\": \"microsecond\"", overwritten)) {
                bench.prepare(dimension, List.of(bench.workload().full(1)));
                time(dimension, BATCHES, BATCH);
                time(dimension, rows.isEmpty() ? WARM_UP_EVENTS : SINGLE_EVENTS, 1);
                String types = overwritten.isEmpty() ? "all Type 2" : "Types 1 and 2";
                int repeats = bench.options().repeats();
                rows.add(row("One, " + types, time(dimension, SINGLE_EVENTS * repeats, 1), 1));
                rows.add(row("1,000, " + types, time(dimension, BATCHES * repeats, BATCH), BATCH));
            }
        }
        bench.results().table(rows, "Change events in a load", "p50", "p99", "Events a second");
    }

    private Samples time(Dimension dimension, int loads, int events) throws Exception {
        var samples = new Samples();
        URI address = bench.service().address("/" + dimension.name() + "/loads");
        try (var client = new BareHttpClient(address)) {
            for (int load = 0; load < loads; load++) {
                String lines = Stream.generate(this::nextEvent).limit(events).collect(Collectors.joining("\n"));
                var report = new AtomicReference<String>();
                samples.time(() -> report.set(
                        client.post(address.getRawPath() + "?format=debezium", "application/x-ndjson", lines)));
                Bench.requireSame(
                        "the versions that the events add",
                        events,
                        JsonMapper.shared()
                                .readTree(report.get())
                                .at("/versions/added")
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
