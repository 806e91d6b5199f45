package dev.hindsight.history.evidence;

import java.util.List;

/** A change to a member's stored entries, beyond the statements that a load adds. */
public sealed interface JournalEdit {

    record Add(JournalEntry entry) implements JournalEdit {}

    /** Removes a full load's entry. */
    record Remove(JournalEntry entry) implements JournalEdit {}

    /** Puts these entries in place of all that the member has. */
    record ReplaceAll(List<JournalEntry> entries) implements JournalEdit {}
}
