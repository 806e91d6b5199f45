package dev.hindsight.input.debezium;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.cell.Refusals;
import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.json.JsonObjects;
import dev.hindsight.input.json.JsonObjects.Fields;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonToken;

/** Takes a batch's events out of their envelopes, and passes over those that Debezium sends about no row. */
final class ChangeEvents implements AutoCloseable {

    private static final int MAX_TABLE_NAME = 600;

    private final JsonObjects objects;
    private long number;

    ChangeEvents(FileContent content) {
        this.objects = new JsonObjects(content, "");
    }

    /** Gives the next event, or null at the end of the batch. */
    @Nullable
    ChangeEvent next() {
        for (Item item = objects.next(this::readItem); item != null; item = objects.next(this::readItem)) {
            number += item.tombstone ? 0 : 1;
            if (!item.saysNothing()) {
                EventSource source = Objects.requireNonNullElse(item.source, EventSource.NONE);
                requireStorable(source.table());
                return new ChangeEvent(
                        number, item.operation, item.schema, item.before, item.after, source, item.processed);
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

    private Item readItem() {
        var item = new Item();
        readFields(item, name -> {
            if (name.equals("payload")) {
                readFields(item, inPayload -> readField(item, inPayload));
            } else {
                readField(item, name);
            }
        });
        return item;
    }

    private void readFields(Item item, Consumer<String> field) {
        if (objects.parser().currentToken() == JsonToken.VALUE_NULL) {
            item.tombstone = true;
        } else {
            objects.forEachField(field);
        }
    }

    private void readField(Item item, String name) {
        switch (name) {
            case "schema" -> item.schema = ifObject(objects::repeatedObject);
            case "op" -> item.operation = Objects.toString(Cells.shown(objects.cell()), "");
            case "before" -> item.before = ifObject(objects::object);
            case "after" -> item.after = ifObject(objects::object);
            case "source" -> item.source = ifObject(() -> new EventSource(objects.object()));
            case "ts_ms" -> item.processed = EventSource.epoch(objects.cell(), ChronoUnit.MILLIS);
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

    /** Reads an object with the given reader. Any other value is passed over, and gives null. */
    private <T> @Nullable T ifObject(Supplier<T> reader) {
        if (objects.parser().currentToken() == JsonToken.START_OBJECT) {
            return reader.get();
        }
        objects.cell();
        return null;
    }

    /** What has been read so far of one item of the batch. */
    private static final class Item {
        boolean tombstone;
        boolean boundsTransaction;
        boolean changesSchema;
        boolean holdsMoreThanTime;
        String operation = "";

        @Nullable
        EventSource source;

        @Nullable
        String schema;

        @Nullable
        Fields before;

        @Nullable
        Fields after;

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
