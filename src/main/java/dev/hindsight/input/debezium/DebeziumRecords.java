package dev.hindsight.input.debezium;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.cell.Cells.Unreadable;
import dev.hindsight.input.cell.Records;
import dev.hindsight.input.debezium.LogPositions.Step;
import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.json.JsonObjects.Fields;
import dev.hindsight.input.spec.FieldMatcher;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.model.definition.FieldNames;
import dev.hindsight.model.value.ColumnType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Debezium change events as rows. An event gives none, one or, if it changes the key, two, under its own number. */
public final class DebeziumRecords implements Records {

    public static final String TIME = FieldNames.EFFECTIVE_AT;
    public static final String DELETED = "_deleted";
    private static final String SEQUENCE = FieldNames.SEQUENCE;

    private static final String LOG_WHOLE_ROWS =
            " Set REPLICA IDENTITY FULL on the table, so that its log has whole rows.";

    private static final String STAND_IN_KEY =
            "The delete seems to hold only the table's primary key, with a stand-in for the dimension's key."
                    + LOG_WHOLE_ROWS + " If the key is real, send the delete as a plain row with _deleted.";

    private final ChangeEvents events;
    private final TableChoice tables;
    private final DebeziumValues values;
    private final RowSpec spec;
    private final FieldMatcher matcher;
    private final KeyFields key;
    private final EventWindow window;
    private final List<String> wantedControls;
    private final Queue<Row> pending = new ArrayDeque<>();
    private Iterator<ChangeEvent> stretch = Collections.emptyIterator();
    private KeyHandovers handovers;
    private EventSchema schema = EventSchema.NONE;
    private List<String> lastFields = List.of();

    public DebeziumRecords(FileContent content, ReadOptions options, RowSpec spec) {
        this.tables = new TableChoice(options.table());
        this.values = new DebeziumValues(content.limits(), spec.zone());
        this.spec = spec;
        this.matcher = new FieldMatcher(spec);
        this.wantedControls = Stream.of(TIME, DELETED, SEQUENCE)
                .filter(control ->
                        spec.wanted().stream().anyMatch(field -> field.name().equals(control)))
                .toList();
        this.key = new KeyFields(spec, matcher);
        this.handovers = new KeyHandovers(List.of(), key);
        this.events = new ChangeEvents(content);
        this.window = new EventWindow(events, tables);
    }

    @Override
    public @Nullable Row next() {
        while (pending.isEmpty()) {
            if (!stretch.hasNext()) {
                stretch = window.advance().iterator();
                if (!stretch.hasNext()) {
                    return null;
                }
                handovers = new KeyHandovers(window.inView(), key);
            }
            ChangeEvent event = stretch.next();
            schema = schema.next(event);
            queueRowsOf(event);
        }
        return pending.remove();
    }

    @Override
    public @Nullable String table() {
        return tables.onlyTable();
    }

    @Override
    public void close() {
        events.close();
    }

    private void queueRowsOf(ChangeEvent event) {
        Fields before = event.before();
        Fields state = event.isDelete() ? before : event.after();
        if (event.whyNoEvent() != null) {
            refuse(event, event.whyNoEvent() + " Send flattened events without format=debezium.");
        } else if (event.isTruncate()) {
            refuse(
                    event,
                    "A truncate event does not name the members that it deletes. Leave it out, and send the table's"
                            + " rows as a full load.");
        } else if (state == null) {
            refuse(
                    event,
                    "The event has no object in '" + (event.isDelete() ? "before" : "after")
                            + "', so its member is not known.");
        } else if (event.time() == null) {
            refuse(event, "The event has no source.ts_ms, so the time of the change is not known.");
        } else if (tables.needsTableNames() && event.source().table() == null) {
            refuse(event, "The event has no source.table, so table= cannot tell whether to keep it.");
        } else if (event.isDelete() && hidesKey(event, state)) {
            // The refused row keeps all its fields, so that its primary key shows among the rejects.
            Row whole = row(event, state, Step.DELETE);
            pending.add(new Row(whole.number(), whole.fields(), whole.cells(), STAND_IN_KEY));
        } else if (event.isDelete()) {
            pending.add(leaving(event, state));
        } else if (before != null && key.differ(before, state) && !hidesKey(event, before)) {
            pending.add(leaving(event, before));
            pending.add(row(event, completed(state, before), Step.UPSERT));
        } else {
            // A change of primary key comes as a delete, and then a create that may lack the row's large values.
            pending.add(row(event, event.isCreate() ? completed(state, null) : state, Step.UPSERT));
        }
    }

    private boolean hidesKey(ChangeEvent event, Fields before) {
        return List.of("postgresql", "").contains(event.source().connector())
                && StandIns.hideKey(before, key::contains, schema);
    }

    /** Fills the values that were not resent from the old row, since a new key has no earlier version to take them from. */
    private static Fields completed(Fields after, @Nullable Fields before) {
        @Nullable Object[] cells = after.cells().clone();
        for (int i = 0; i < cells.length; i++) {
            if (StandIns.isUnavailable(cells[i])) {
                Object old = before == null ? null : before.get(after.names().get(i));
                cells[i] = old != null && !old.equals("") && !StandIns.isUnavailable(old)
                        ? old
                        : new Unreadable(
                                String.valueOf(Cells.shown(cells[i])),
                                "The row has a new key, and this large value was not resent." + LOG_WHOLE_ROWS);
            }
        }
        return new Fields(after.names(), cells);
    }

    /**
     * The row for a key that is given up. If another row has taken the key, it is that row once more. Otherwise it is a
     * delete that has only the key, since the other fields may be stand-ins.
     */
    private Row leaving(ChangeEvent event, Fields before) {
        KeyHandovers.Move newcomer = handovers.newcomer(event);
        return newcomer == null
                ? row(event, key.of(before), Step.DELETE)
                : row(event, completed(newcomer.after(), newcomer.before()), Step.UPSERT);
    }

    private Row row(ChangeEvent event, Fields state, Step step) {
        var fields = new ArrayList<>(state.names());
        var cells = new ArrayList<@Nullable Object>();
        for (int i = 0; i < state.names().size(); i++) {
            String field = state.names().get(i);
            Object cell = state.cells()[i];
            cells.add(
                    cell instanceof Unreadable
                            ? cell
                            : values.decode(field, cell, typeOf(field), schema, event.source()));
        }
        for (String control : wantedControls) {
            Object cell = switch (control) {
                case TIME -> event.time();
                case DELETED -> step == Step.DELETE;
                default -> LogPositions.of(event, step);
            };
            if (cell != null) {
                fields.add(control);
                cells.add(cell);
            }
        }
        lastFields = fields.equals(lastFields) ? lastFields : fields;
        return new Row(event.number(), lastFields, cells.toArray(), null);
    }

    /** The type that a field is decoded for. One that fills no column counts as text, and so stays as it is. */
    private ColumnType typeOf(String field) {
        List<Integer> positions = matcher.match(field).positions();
        return positions.isEmpty()
                ? ColumnType.TEXT
                : Objects.requireNonNullElse(spec.wanted().get(positions.get(0)).type(), ColumnType.TIMESTAMP);
    }

    private void refuse(ChangeEvent event, String fault) {
        pending.add(new Row(event.number(), List.of(), new Object[0], fault));
    }
}
