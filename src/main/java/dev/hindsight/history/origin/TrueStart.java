package dev.hindsight.history.origin;

import dev.hindsight.history.evidence.JournalEntry;
import dev.hindsight.history.evidence.MemberEvidence;
import dev.hindsight.history.evidence.MemberJournal;
import dev.hindsight.history.evidence.Observation;
import dev.hindsight.history.evidence.Statement;
import dev.hindsight.history.fold.Version;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import java.time.Instant;
import java.util.List;

/**
 * A member's state at the horizon is stored just before it, but its version may have begun years earlier. This dates the state, and the
 * corrections that are laid over it, from the start of that version, so that they are found to open it.
 */
final class TrueStart {

    private TrueStart() {}

    /** The member's evidence and the journal that it comes from. */
    record Dated(MemberEvidence evidence, List<JournalEntry> journal) {}

    static Dated of(Dated stored, List<Version> versions, Ledger ledger, TimeScale scale) {
        Tick horizon = ledger.horizon();
        if (horizon == null || stored.evidence().forgotten() == null) {
            return stored;
        }
        Tick first = versions.isEmpty() ? null : versions.get(0).livingFrom();
        Instant start = scale.startOf(first == null ? horizon : Tick.earlier(first, horizon));
        List<JournalEntry> journal = stored.journal().stream()
                .map(entry -> entry.statement() instanceof Statement.Correction fix
                                && scale.cut(fix.time()).isBefore(horizon)
                        ? new JournalEntry(
                                entry.feedId(),
                                entry.arrival(),
                                entry.row(),
                                new Statement.Correction(start, fix.until(), fix.change()))
                        : entry)
                .toList();
        MemberEvidence evidence = new MemberJournal(ledger, journal).evidence();
        List<MemberEvidence.OfFeed> feeds = evidence.feeds().stream()
                .map(feed -> new MemberEvidence.OfFeed(
                        feed.feedId(),
                        feed.observations().stream()
                                .map(said -> said.kind() == Observation.Kind.AT_HORIZON ? said.dated(start) : said)
                                .toList(),
                        feed.corrections()))
                .toList();
        return new Dated(
                new MemberEvidence(
                        feeds, evidence.inferredAt(), evidence.importedKeys(), horizon, evidence.forgotten()),
                journal);
    }
}
