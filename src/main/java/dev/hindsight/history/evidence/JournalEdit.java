package dev.hindsight.history.evidence;

import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A change to a member's stored entries, beyond the statements that a load adds. */
public sealed interface JournalEdit {

    record Add(JournalEntry entry) implements JournalEdit {}

    /** Removes a full load's entry. */
    record Remove(JournalEntry entry) implements JournalEdit {}

    /**
     * Puts these entries in place of those that the member has.
     *
     * @param keptFrom the time from which its rows stay, and so are not among the entries. Null if none does.
     */
    record Replace(List<JournalEntry> entries, @Nullable Instant keptFrom) implements JournalEdit {

        /** The edit that makes one journal into another. It leaves the rows from a time on alone, if those are the same in both. */
        public static Replace between(List<JournalEntry> before, List<JournalEntry> after, Instant time) {
            Predicate<JournalEntry> isLater = entry -> entry.statement() instanceof Statement.Timed row
                    && !row.time().isBefore(time);
            return before.stream()
                            .filter(isLater)
                            .toList()
                            .equals(after.stream().filter(isLater).toList())
                    ? new Replace(after.stream().filter(isLater.negate()).toList(), time)
                    : new Replace(after, null);
        }
    }
}
