package dev.hindsight.input.debezium;

import dev.hindsight.input.json.JsonObjects.Flat;
import dev.hindsight.model.problem.Excerpt;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One item of a batch that should be about a table's rows.
 *
 * @param number counted from 1 among the batch's items, tombstones aside
 * @param operation its {@code op}, which is empty if it has none
 * @param schema as JSON, if it came with one
 * @param processed when the connector read it
 */
record ChangeEvent(
        long number,
        String operation,
        @Nullable String schema,
        @Nullable Flat before,
        @Nullable Flat after,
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

    /** Why this is no change event at all, or null if it is one. */
    @Nullable
    String whyForeign() {
        return OPERATIONS.contains(operation)
                ? null
                : "Not a Debezium change event: its op is " + Excerpt.quoted(operation) + " and not c, r, u or d.";
    }

    /** Some connectors give a snapshot's rows the source time 0, which only says that they have none. */
    @Nullable
    Instant time() {
        Instant time = source.time();
        return time == null && source.text("ts_ms").equals("0") ? processed : time;
    }

    /** When the connector read it, or else the earliest time at which it can have. */
    @Nullable
    Instant readTime() {
        return processed != null ? processed : time();
    }
}
