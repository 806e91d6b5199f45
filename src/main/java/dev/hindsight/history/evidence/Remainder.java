package dev.hindsight.history.evidence;

import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.Patch;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a member's remaining versions owe to its forgotten past.
 *
 * @param since when the version that reaches over the horizon began to live, or null if there is none
 * @param number that of the first remaining version
 * @param lostVersions whether the member had versions before that one, which therefore does not reach back
 * @param firstValues each Type 0 column's value, and null for each {@code backfill} column that has had one
 * @param followedWereNull by id, for each followed column that held one value since that start, whether it was null
 */
public record Remainder(
        @Nullable Tick since,
        int number,
        boolean lostVersions,
        Patch firstValues,
        Map<Integer, Boolean> followedWereNull) {}
