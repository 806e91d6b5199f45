package dev.hindsight.input.debezium;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.cell.Cells.Numeral;
import dev.hindsight.input.json.JsonObjects.Fields;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An event's {@code source}: where and when the change was made. */
record EventSource(Fields fields) {

    static final EventSource NONE = new EventSource(new Fields(List.of(), new Object[0]));

    private static final Pattern BEFORE_VERSION_3 = Pattern.compile("[012]\\.");

    /** A field's value as text, which is empty if the field is null or absent. */
    String text(String field) {
        return Objects.requireNonNullElse(Cells.shown(fields.get(field)), "");
    }

    String connector() {
        return text("connector");
    }

    @Nullable
    SourceTable table() {
        return text("table").isEmpty() ? null : new SourceTable(text("db"), text("schema"), text("table"));
    }

    /** Identifies the transaction. Where the connector names none, the time does, which a statement's changes share. */
    String transaction() {
        String named = text("txId") + text("gtid");
        return named.isEmpty() ? text("ts_ms") : named;
    }

    boolean isSnapshot() {
        return !text("snapshot").isEmpty() && !text("snapshot").equals("false");
    }

    /** Whether the connector is older than {@code time.precision.mode=isostring}. */
    boolean predatesIsoStrings() {
        return BEFORE_VERSION_3.matcher(text("version")).lookingAt();
    }

    @Nullable
    Instant time() {
        Instant micros = epoch(fields.get("ts_us"), ChronoUnit.MICROS);
        return micros != null ? micros : epoch(fields.get("ts_ms"), ChronoUnit.MILLIS);
    }

    /** Reads a count since 1970. Gives null for 0, and for a cell that is no whole number. */
    static @Nullable Instant epoch(@Nullable Object cell, ChronoUnit unit) {
        try {
            long count = cell instanceof Numeral numeral ? Long.parseLong(numeral.spelling()) : 0;
            return count == 0 ? null : Instant.EPOCH.plus(count, unit);
        } catch (NumberFormatException e) {
            return null;
        }
    }
}
