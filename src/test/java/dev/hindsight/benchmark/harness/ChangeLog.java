package dev.hindsight.benchmark.harness;

import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Updates of random customers, as Debezium's PostgreSQL connector writes them, in the order of their log. */
public final class ChangeLog {

    private static final List<String> FIELDS = List.of(Customers.HEADER.split(",", -1));
    private static final String SCHEMA = schema();

    private final SplittableRandom random = new SplittableRandom(1);
    private final int[] changes;
    private long position;

    public ChangeLog(int members) {
        changes = new int[members];
    }

    public String next() {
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

    /** The JSON converter's default. The schema is about seven times the size of the change. */
    public String nextWithSchema() {
        return "{\"schema\":" + SCHEMA + ",\"payload\":" + next() + "}";
    }

    private static String json(String field, String cell) {
        return switch (field) {
            case "id", "credit_limit", "orders", "active" -> cell;
            case "born" -> Long.toString(LocalDate.parse(cell).toEpochDay());
            default -> cell.isEmpty() ? "null" : "\"" + cell + "\"";
        };
    }

    private static String schema() {
        Stream<String> parts = Stream.of(
                struct("before", "shop.public.customer.Value", FIELDS.stream().map(ChangeLog::column)),
                struct("after", "shop.public.customer.Value", FIELDS.stream().map(ChangeLog::column)),
                struct(
                        "source",
                        "io.debezium.connector.postgresql.Source",
                        Stream.concat(
                                fields("string", "version connector name snapshot db sequence schema table"),
                                fields("int64", "ts_ms ts_us ts_ns txId lsn xmin"))),
                struct(
                        "transaction",
                        "event.block",
                        Stream.concat(fields("string", "id"), fields("int64", "total_order data_collection_order"))));
        return Stream.concat(parts, Stream.concat(fields("string", "op"), fields("int64", "ts_ms ts_us ts_ns")))
                .collect(Collectors.joining(
                        ",",
                        "{\"type\":\"struct\",\"fields\":[",
                        "],\"optional\":false,\"name\":\"shop.public.customer.Envelope\",\"version\":2}"));
    }

    private static String column(String name) {
        return switch (name) {
            case "id", "orders" -> field("int64", "", name);
            case "active" -> field("boolean", "", name);
            case "born" -> field("int32", "\"name\":\"io.debezium.time.Date\",\"version\":1,", name);
            case "last_seen" -> field("string", "\"name\":\"io.debezium.time.ZonedTimestamp\",\"version\":1,", name);
            case "credit_limit" -> field("bytes", """
                    "name":"org.apache.kafka.connect.data.Decimal","version":1,\
                    "parameters":{"scale":"2","connect.decimal.precision":"9"},""", name);
            default -> field("string", "", name);
        };
    }

    private static String struct(String name, String logicalType, Stream<String> fields) {
        String details =
                "\"fields\":[%s],\"name\":\"%s\",".formatted(fields.collect(Collectors.joining(",")), logicalType);
        return field("struct", details, name);
    }

    private static Stream<String> fields(String type, String names) {
        return Stream.of(names.split(" ", -1)).map(name -> field(type, "", name));
    }

    private static String field(String type, String details, String name) {
        return "{\"type\":\"%s\",\"optional\":true,%s\"field\":\"%s\"}".formatted(type, details, name);
    }
}
