package dev.hindsight.benchmark;

import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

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
        try (Dimension dimension = bench.dimension("\"grain\": \"microsecond\"")) {
            bench.prepare(dimension, List.of(bench.workload().full(1)));
            time(dimension, BATCHES, BATCH);
            time(dimension, WARM_UP_EVENTS, 1);
            Samples single = time(dimension, SINGLE_EVENTS * bench.options().repeats(), 1);
            Samples batches = time(dimension, BATCHES * bench.options().repeats(), BATCH);
            bench.results()
                    .table(
                            List.of(row("One", single, 1), row("1,000", batches, BATCH)),
                            "Change events in a load",
                            "p50",
                            "p99",
                            "Events a second");
        }
    }

    private Samples time(Dimension dimension, int loads, int events) throws Exception {
        var samples = new Samples();
        for (int load = 0; load < loads; load++) {
            String lines = Stream.generate(this::nextEvent).limit(events).collect(Collectors.joining("\n"));
            samples.time(() -> dimension.loadEvents(lines, events));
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
