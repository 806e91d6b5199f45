package dev.hindsight.debezium;

import static java.util.stream.Collectors.joining;
import static org.awaitility.Awaitility.await;

import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.format.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** Debezium's own engine at work on a source, and everything that it has sent. */
final class Capture implements AutoCloseable {

    /** How the events are written. */
    enum Encoding {
        WITH_SCHEMAS(1, Map.of()),
        ISO_STRINGS(2, Map.of("time.precision.mode", "isostring")),
        WITHOUT_SCHEMAS(
                3,
                Map.of(
                        "converter.schemas.enable", "false",
                        "converter.decimal.format", "NUMERIC",
                        "time.precision.mode", "structured"));

        @SuppressWarnings("ImmutableEnumChecker") // Map.of is immutable.
        private final Map<String, String> settings;

        /** Tells the captures of one database apart. */
        private final int number;

        Encoding(int number, Map<String, String> settings) {
            this.number = number;
            this.settings = settings;
        }
    }

    private final Queue<String> events = new ConcurrentLinkedQueue<>();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final DebeziumEngine<ChangeEvent<String, String>> engine;

    Capture(SourceDatabase source, Encoding encoding) {
        var settings = new Properties();
        settings.putAll(source.connectorSettings(encoding.number));
        settings.putAll(encoding.settings);
        settings.put("name", encoding.name());
        settings.put("topic.prefix", encoding.name());
        settings.put("database.hostname", source.address().getHost());
        settings.put("database.port", String.valueOf(source.address().getPort()));
        settings.put("database.user", source.login().username());
        settings.put("database.password", source.login().password());
        settings.put("offset.storage", "org.apache.kafka.connect.storage.MemoryOffsetBackingStore");
        settings.put(
                "table.include.list",
                Stream.concat(source.tables().stream(), Stream.of("signals"))
                        .map(source::qualified)
                        .collect(joining(",")));
        settings.put("signal.data.collection", source.qualified("signals"));
        settings.put("incremental.snapshot.chunk.size", "10");
        settings.put("provide.transaction.metadata", "true");
        settings.put("heartbeat.interval.ms", "500");
        settings.put("poll.interval.ms", "20");
        engine = DebeziumEngine.create(Json.class)
                .using(settings)
                .notifying(event -> events.add(Objects.requireNonNullElse(event.value(), "null")))
                .using((success, message, cause) ->
                        ended.completeExceptionally(new IllegalStateException(message, cause)))
                .build();
        var thread = new Thread(engine, "debezium-" + encoding);
        thread.setDaemon(true);
        thread.start();
    }

    /** Waits for an event that holds this text. */
    void awaitEvent(String text) {
        await(text).until(() -> {
            ended.getNow(null);
            return events.stream().anyMatch(event -> event.contains(text));
        });
    }

    List<String> events() {
        return List.copyOf(events);
    }

    @Override
    public void close() throws IOException {
        if (!ended.isDone()) {
            engine.close();
        }
    }
}
