package dev.hindsight.history.evidence;

import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.JsonValue;
import dev.hindsight.model.value.Patch;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a member's remaining versions owe to its forgotten past.
 *
 * @param since when the version that reaches over the horizon began to live, or null if there is none
 * @param number that of the first remaining version
 * @param lostVersions whether the member had versions before that one, which therefore does not reach back
 * @param firstValues each Type 0 column's value, and null for each {@code backfill} column that has had one
 * @param followedHashes by column id, of the followed values that the version showed. With others it holds only from the horizon.
 */
public record Remainder(
        @Nullable Tick since,
        int number,
        boolean lostVersions,
        Patch firstValues,
        Map<Integer, Integer> followedHashes) {

    /** The hash is stored, so it must never change. It is that of the value as JSON, so it stays if the column becomes that. */
    public static int hashOf(@Nullable Object value) {
        return value == null
                ? 0
                : (value instanceof JsonValue json ? json : JsonValue.ofText(ColumnType.text(value)))
                        .canonical()
                        .hashCode();
    }

    /** Whether the hash is this value's, also if the value was JSON or a date before its column was widened. */
    public static boolean isHashOf(Object value, int hash, ZoneId zone) {
        if (value instanceof Instant time) {
            LocalDate day = LocalDate.ofInstant(time, zone);
            if (time.equals(ColumnType.TIMESTAMP.widen(day, zone)) && hash == hashOf(day)) {
                return true;
            }
        }
        return hash == hashOf(value) || (value instanceof String text && hash == hashOf(new JsonValue(text)));
    }
}
