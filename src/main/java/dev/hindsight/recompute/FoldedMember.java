package dev.hindsight.recompute;

import dev.hindsight.history.JournalEntry;
import dev.hindsight.history.KeyMatching;
import dev.hindsight.history.Listings;
import java.util.List;

/**
 * A member whose new versions are known, and wait for their keys.
 *
 * @param entries the task's statements, decoded
 * @param inBatch whether the batch that is applied or reverted had a row for it
 */
record FoldedMember(
        MemberTask task,
        List<JournalEntry> entries,
        List<Listings.Repair> repairs,
        KeyMatching.Match match,
        boolean inBatch) {}
