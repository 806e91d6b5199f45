package dev.hindsight.input.debezium;

import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.file.Refusals;
import dev.hindsight.model.ErrorCode;
import java.util.HashMap;
import java.util.Map;

/** Counts a batch's change events by table. */
public final class EventCounts {

    private static final int MAX_TABLES = 10_000;

    private EventCounts() {}

    /** An item that names no table is refused. To pass over it would lose a whole stream that is set up wrongly. */
    public static Map<SourceTable, Long> byTable(FileContent content) {
        Map<SourceTable, Long> counts = new HashMap<>();
        try (var events = new ChangeEvents(content)) {
            for (ChangeEvent event = events.next(); event != null; event = events.next()) {
                SourceTable table = event.source().table();
                if (event.whyForeign() != null) {
                    throw Refusals.invalid(
                            event.number(), event.whyForeign() + " Send the events whole, and not flattened.");
                } else if (table == null) {
                    throw Refusals.invalid(
                            event.number(), "The event has no source.table, so its dimension is not known.");
                }
                counts.merge(table, 1L, Long::sum);
                if (counts.size() > MAX_TABLES) {
                    throw ErrorCode.LIMIT_EXCEEDED.problem(
                            "The batch has events of more than " + MAX_TABLES + " tables. Send smaller batches.");
                }
            }
        }
        return counts;
    }
}
