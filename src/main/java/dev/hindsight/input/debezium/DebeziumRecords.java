package dev.hindsight.input.debezium;

import dev.hindsight.input.ReadOptions;
import dev.hindsight.input.RowSpec;
import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.file.Records;
import dev.hindsight.input.json.JsonObjects;
import dev.hindsight.input.json.JsonObjects.Flat;
import dev.hindsight.input.rows.FieldMatcher;
import dev.hindsight.input.value.Cells;
import dev.hindsight.input.value.Cells.Nested;
import dev.hindsight.input.value.Cells.Numeral;
import dev.hindsight.model.ColumnType;
import dev.hindsight.model.Excerpt;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Debezium change events as rows. An event gives none, one or, if it changes the key, two, under its own number. */
public final class DebeziumRecords implements Records {

    public static final String TIME = "_effective_at";
    public static final String DELETED = "_deleted";

    private final JsonObjects objects;
    private final DebeziumValues values;
    private final RowSpec shape;
    private final FieldMatcher matcher;
    private final Queue<Row> pending = new ArrayDeque<>();
    private List<String> lastFields = List.of();
    private long events;

    public DebeziumRecords(FileContent content, ReadOptions options, RowSpec shape) {
        this.objects = new JsonObjects(content);
        this.values = new DebeziumValues(content.limits());
        this.shape = shape;
        this.matcher = new FieldMatcher(shape);
    }

    @Override
    public @Nullable Row next() {
        while (pending.isEmpty()) {
            Event event = objects.next(this::event);
            if (event == null) {
                return null;
            }
            if (!event.tombstone) {
                events++;
                values.useSchema(event.schema);
                queueRowsOf(event);
            }
        }
        return pending.remove();
    }

    @Override
    public void close() {
        objects.close();
    }

    private Event event() {
        var event = new Event();
        readInto(event, Level.OUTER);
        return event;
    }

    private void readInto(Event event, Level level) {
        JsonParser parser = objects.parser();
        if (parser.currentToken() == JsonToken.VALUE_NULL) {
            event.tombstone = true;
            return;
        }
        objects.requireObject();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            boolean object = parser.nextToken() == JsonToken.START_OBJECT;
            if (level == Level.OUTER && name.equals("payload")) {
                readInto(event, Level.PAYLOAD);
                continue;
            }
            switch (name) {
                case "schema" -> event.schema = objects.cell() instanceof Nested schema ? schema.json() : null;
                case "before" -> event.before = object ? objects.object() : skipped();
                case "after" -> event.after = object ? objects.object() : skipped();
                case "source" -> event.source = object ? objects.object() : skipped();
                case "op" -> event.operation = Objects.toString(Cells.shown(objects.cell()), "");
                case "ts_ms" -> event.processed = epoch(objects.cell(), ChronoUnit.MILLIS);
                default -> skipped();
            }
        }
    }

    private @Nullable Flat skipped() {
        objects.cell();
        return null;
    }

    private void queueRowsOf(Event event) {
        if (event.operation.equals("m")) {
            return; // A message from the log, which is about no row.
        }
        boolean delete = event.operation.equals("d");
        Flat state = delete ? event.before : event.after;
        Instant time = event.time();
        if (event.operation.equals("t")) {
            refuse("A truncate event does not name the members that it deletes. Leave it out, and send the table's"
                    + " rows as a full load.");
        } else if (!delete && !List.of("c", "r", "u").contains(event.operation)) {
            refuse("Not a Debezium change event: its op is " + Excerpt.quoted(event.operation)
                    + " and not c, r, u or d. Send flattened events without format=debezium.");
        } else if (state == null) {
            refuse("The event has no object in '" + (delete ? "before" : "after") + "', so its member is not known.");
        } else if (time == null) {
            refuse("The event has no source.ts_ms, so the time of the change is not known.");
        } else {
            if (!delete && event.before != null && keyDiffers(event.before, state)) {
                pending.add(row(event.before, time, Change.DELETE));
            }
            pending.add(row(state, time, delete ? Change.DELETE : Change.UPSERT));
        }
    }

    /** Without a full replica identity, {@code before} lacks a business key that is not the primary key. */
    private boolean keyDiffers(Flat before, Flat after) {
        boolean differs = false;
        for (String field : after.names()) {
            if (isKey(field)) {
                Object old = before.get(field);
                Object now = after.get(field);
                if (old == null || old.equals("") || DebeziumValues.isUnavailable(old)) {
                    return false;
                }
                differs |= !old.equals(now) && !DebeziumValues.isUnavailable(now);
            }
        }
        return differs;
    }

    /** A delete keeps only its key: the other fields of {@code before} may be stand-ins, such as 0. */
    private Row row(Flat state, Instant time, Change change) {
        var fields = new ArrayList<String>();
        var cells = new ArrayList<@Nullable Object>();
        for (int i = 0; i < state.names().size(); i++) {
            String field = state.names().get(i);
            if (change == Change.UPSERT || isKey(field)) {
                fields.add(field);
                cells.add(values.decode(field, state.cells()[i], typeOf(field)));
            }
        }
        for (String control : List.of(TIME, DELETED)) {
            if (isWanted(control)) {
                fields.add(control);
                cells.add(control.equals(TIME) ? time : (Object) (change == Change.DELETE));
            }
        }
        lastFields = fields.equals(lastFields) ? lastFields : fields;
        return new Row(events, lastFields, cells.toArray(), null);
    }

    private boolean isWanted(String control) {
        return matcher.match(control).slots().stream()
                .anyMatch(slot -> shape.slots().get(slot).name().equals(control));
    }

    private boolean isKey(String field) {
        return matcher.match(field).slots().stream()
                .anyMatch(slot -> shape.slots().get(slot).key());
    }

    /** A field that no slot wants is taken as it is, as for text. */
    private ColumnType typeOf(String field) {
        List<Integer> slots = matcher.match(field).slots();
        return slots.isEmpty()
                ? ColumnType.TEXT
                : Objects.requireNonNullElse(shape.slots().get(slots.get(0)).type(), ColumnType.TIMESTAMP);
    }

    private void refuse(String fault) {
        pending.add(new Row(events, List.of(), new Object[0], fault));
    }

    private static @Nullable Instant epoch(@Nullable Object cell, ChronoUnit unit) {
        Long count = cell instanceof Numeral numeral ? DebeziumValues.count(numeral) : null;
        return count == null || count == 0 ? null : Instant.EPOCH.plus(count, unit);
    }

    private enum Level {
        OUTER,
        PAYLOAD
    }

    private enum Change {
        UPSERT,
        DELETE
    }

    private static final class Event {
        boolean tombstone;
        String operation = "";

        @Nullable
        String schema;

        @Nullable
        Flat before;

        @Nullable
        Flat after;

        @Nullable
        Flat source;

        @Nullable
        Instant processed;

        /** Some connectors give a snapshot's rows the source time 0, which only says that they have none. */
        @Nullable
        Instant time() {
            if (source == null) {
                return null;
            }
            Instant micros = epoch(source.get("ts_us"), ChronoUnit.MICROS);
            Instant time = micros != null ? micros : epoch(source.get("ts_ms"), ChronoUnit.MILLIS);
            return time == null && new Numeral("0").equals(source.get("ts_ms")) ? processed : time;
        }
    }
}
