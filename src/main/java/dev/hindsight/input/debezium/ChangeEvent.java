package dev.hindsight.input.debezium;

import dev.hindsight.input.json.JsonObjects.Fields;
import dev.hindsight.model.problem.Excerpt;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One item of a batch that should be about a table's rows.
 *
 * @param number its place among the batch's items, counted from 1 and without tombstones
 * @param operation its {@code op}, which is empty if it has none
 * @param schema its schema as JSON, if it came with one
 * @param processed when the connector read it
 */
record ChangeEvent(
        long number,
        String operation,
        @Nullable String schema,
        @Nullable Fields before,
        @Nullable Fields after,
        EventSource source,
        @Nullable Instant processed) {

    private static final Set<String> OPERATIONS = Set.of("c", "r", "u", "d", "t");

    boolean isCreate() {
        return operation.equals("c");
    }

    boolean isDelete() {
        return operation.equals("d");
    }

    boolean isTruncate() {
        return operation.equals("t");
    }

    /** Some connectors can send a snapshot's rows as creates. */
    boolean isSnapshot() {
        return operation.equals("r") || (isCreate() && source.isSnapshot());
    }

    /** The reason why this item is no change event at all, or null if it is one. */
    @Nullable
    String whyNoEvent() {
        return OPERATIONS.contains(operation)
                ? null
                : "Not a Debezium change event: its op is " + Excerpt.quoted(operation) + " and not c, r, u or d.";
    }

    /** When the change was made. Some connectors give a snapshot's rows the time 0, and the time of reading counts then. */
    @Nullable
    Instant time() {
        Instant time = source.time();
        return time == null && source.text("ts_ms").equals("0") ? processed : time;
    }

    /** When the connector read the event, or else the time of the change, which is the earliest that it can have. */
    @Nullable
    Instant readTime() {
        return processed != null ? processed : time();
    }
}
