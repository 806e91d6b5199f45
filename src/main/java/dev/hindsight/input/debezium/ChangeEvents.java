package dev.hindsight.input.debezium;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.cell.Refusals;
import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.json.JsonObjects;
import dev.hindsight.input.json.JsonObjects.Flat;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonToken;

/** Takes a batch's events out of their envelopes, and passes over those that Debezium sends about no row. */
final class ChangeEvents implements AutoCloseable {

    private static final int MAX_TABLE_NAME = 600;

    private final JsonObjects objects;
    private long number;

    ChangeEvents(FileContent content) {
        this.objects = new JsonObjects(content);
    }

    /** Null at the end. */
    @Nullable
    ChangeEvent next() {
        for (Item item = objects.next(this::item); item != null; item = objects.next(this::item)) {
            number += item.tombstone ? 0 : 1;
            if (!item.saysNothing()) {
                requireStorable(item.source.table());
                return new ChangeEvent(
                        number, item.operation, item.schema, item.before, item.after, item.source, item.processed);
            }
        }
        return null;
    }

    @Override
    public void close() {
        objects.close();
    }

    /** A table's name is stored with its load, and looked up. */
    private void requireStorable(@Nullable SourceTable table) {
        String name = table == null ? "" : table.database() + table.schema() + table.name();
        if (name.length() > MAX_TABLE_NAME || name.indexOf(0) >= 0) {
            throw Refusals.invalid(
                    number,
                    "The source's table has a name with a NUL character, or of more than " + MAX_TABLE_NAME
                            + " characters.");
        }
    }

    private Item item() {
        var item = new Item();
        readInto(item, Level.OUTER);
        return item;
    }

    private void readInto(Item item, Level level) {
        if (objects.parser().currentToken() == JsonToken.VALUE_NULL) {
            item.tombstone = true;
            return;
        }
        objects.requireObject();
        objects.forEachField(name -> {
            if (level == Level.OUTER && name.equals("payload")) {
                readInto(item, Level.PAYLOAD);
            } else {
                readField(item, name);
            }
        });
    }

    private void readField(Item item, String name) {
        switch (name) {
            case "schema" -> item.schema = objects.recurringObject();
            case "op" -> item.operation = Objects.toString(Cells.shown(objects.cell()), "");
            case "before" -> item.before = objectOrNull();
            case "after" -> item.after = objectOrNull();
            case "source" -> {
                Flat fields = objectOrNull();
                item.source = fields == null ? EventSource.NONE : new EventSource(fields);
            }
            case "ts_ms" -> item.processed = EventSource.epoch(objects.cell(), ChronoUnit.MILLIS);
            case "ts_us", "ts_ns" -> objects.cell();
            case "status" -> {
                Object status = objects.cell();
                item.boundsTransaction = "BEGIN".equals(status) || "END".equals(status);
            }
            case "ddl", "tableChanges" -> {
                objects.cell();
                item.changesSchema = true;
            }
            default -> objects.cell();
        }
        item.holdsMoreThanTime |= !name.equals("schema") && !name.startsWith("ts_");
    }

    private @Nullable Flat objectOrNull() {
        if (objects.parser().currentToken() == JsonToken.START_OBJECT) {
            return objects.object();
        }
        objects.cell();
        return null;
    }

    private enum Level {
        OUTER,
        PAYLOAD
    }

    /** What has been read so far of one item of the batch. */
    private static final class Item {
        boolean tombstone;
        boolean boundsTransaction;
        boolean changesSchema;
        boolean holdsMoreThanTime;
        String operation = "";
        EventSource source = EventSource.NONE;

        @Nullable
        String schema;

        @Nullable
        Flat before;

        @Nullable
        Flat after;

        @Nullable
        Instant processed;

        boolean saysNothing() {
            boolean heartbeat = processed != null && !holdsMoreThanTime;
            boolean logMessage = operation.equals("m");
            return tombstone
                    || logMessage
                    || (operation.isEmpty() && (heartbeat || boundsTransaction || changesSchema));
        }
    }
}
