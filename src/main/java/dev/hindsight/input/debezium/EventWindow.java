package dev.hindsight.input.debezium;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.json.JsonObjects.Fields;
import dev.hindsight.model.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the chosen tables' events in stretches, so that each can be seen beside the others of its transaction. */
final class EventWindow {

    /** A stretch holds about ten thousand events of a narrow table, which is more than a connector sends at once. */
    private static final long STRETCH_WEIGHT = 16 << 20;

    private static final long EVENT_WEIGHT = 200;

    private final ChangeEvents events;
    private final TableChoice tables;
    private List<ChangeEvent> previous = List.of();
    private List<ChangeEvent> current = List.of();

    EventWindow(ChangeEvents events, TableChoice tables) {
        this.events = events;
        this.tables = tables;
    }

    /** The next stretch, which is empty at the end. */
    @SuppressWarnings("ReferenceEquality") // A schema that recurs is one string, and weighs only once.
    List<ChangeEvent> advance() {
        previous = current;
        current = new ArrayList<>();
        long weight = 0;
        String schema = null;
        for (ChangeEvent event = events.next(); event != null; event = events.next()) {
            SourceTable table = event.source().table();
            if (table == null || tables.keeps(table)) {
                current.add(event);
                weight += weightOf(event.before())
                        + weightOf(event.after())
                        + weightOf(event.source().fields())
                        + EVENT_WEIGHT
                        + Values.weightOf(event.schema() == schema ? null : event.schema());
                schema = event.schema();
                // A delete may be half of a change of key, so the event after it joins its stretch.
                boolean awaitsCreate = event.isDelete() && weight < 2 * STRETCH_WEIGHT;
                if (weight >= STRETCH_WEIGHT && !awaitsCreate) {
                    break;
                }
            }
        }
        return current;
    }

    /** The latest stretch, and the one before it. */
    List<ChangeEvent> inView() {
        return Stream.concat(previous.stream(), current.stream()).toList();
    }

    private static long weightOf(@Nullable Fields row) {
        long weight = 0;
        for (int index = 0; row != null && index < row.cells().length; index++) {
            weight += Values.weightOf(Cells.shown(row.cells()[index]));
        }
        return weight;
    }
}
