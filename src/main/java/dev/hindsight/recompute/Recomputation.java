package dev.hindsight.recompute;

import dev.hindsight.catalog.Effect;
import dev.hindsight.catalog.Turn;
import dev.hindsight.history.History;
import dev.hindsight.history.JournalEntry;
import dev.hindsight.history.KeyMatching;
import dev.hindsight.history.MemberChange;
import dev.hindsight.history.MemberJournal;
import dev.hindsight.history.Observation;
import dev.hindsight.history.PastRow;
import dev.hindsight.history.RevisionStamp;
import dev.hindsight.history.Statement;
import dev.hindsight.history.Version;
import dev.hindsight.history.VersionRow;
import dev.hindsight.model.MemberKey;
import dev.hindsight.model.Tick;
import dev.hindsight.platform.BackgroundSteps;
import dev.hindsight.platform.Tuning;
import dev.hindsight.store.Journal;
import dev.hindsight.store.VersionLayout;
import dev.hindsight.store.VersionStore;
import dev.hindsight.store.VersionWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One run over a work list, chunk by chunk: read, fold, match keys, write. A chunk's journal entries go to the
 * database while its keys are matched, and its version rows while the next chunk is folded.
 */
final class Recomputation {

    enum Purpose {
        PREVIEW,
        APPLY
    }

    /** A member whose new versions are known, and wait for their keys. */
    private record Folded(MemberKey member, KeyMatching.Match match, boolean inBatch) {}

    private final Turn turn;
    private final RecomputeJob job;
    private final Tuning tuning;
    private final Purpose purpose;
    private final Consumer<MemberChange> changes;
    private final long arrival;
    private final Journal journal;
    private final VersionStore versions;
    private final VersionLayout layout;
    private final History history;
    private final KeyMatching keys;
    private final RevisionStamp stamp;
    private final EffectTally tally = new EffectTally();
    private final BackgroundSteps writer = new BackgroundSteps();
    private @Nullable VersionWriter unsentRows;

    Recomputation(Turn turn, RecomputeJob job, Tuning tuning, Purpose purpose, Consumer<MemberChange> changes) {
        this.turn = turn;
        this.job = job;
        this.tuning = tuning;
        this.purpose = purpose;
        this.changes = changes;
        arrival = turn.nextRevision();
        journal = new Journal(turn.tables(), job.definition());
        versions = new VersionStore(turn.tables(), turn.definition(), job.definition());
        layout = new VersionLayout(job.definition());
        history = new History(job.definition());
        keys = new KeyMatching(job.definition());
        stamp = new RevisionStamp(arrival, turn.time(), turn.dimension().lastSurrogateKey());
    }

    Effect run() {
        RecomputeJob.Subject subject = job.subject();
        boolean resuming = purpose == Purpose.APPLY && subject != null && subject.appends();
        try (writer) {
            job.work().chunks(tuning).forEachRemaining(chunk -> {
                if (!turn.dimension().isPopulated()) {
                    refold(chunk, Map.of(), Map.of());
                } else if (resuming) {
                    Parts.forEach(chunk, tuning, versions::readLast, this::resume);
                } else {
                    refold(chunk);
                }
            });
            sendRows();
            writer.await();
        }
        if (purpose == Purpose.APPLY) {
            turn.dimension().issuedKeysUpTo(stamp.lastKey());
        }
        return tally.effect(subject == null ? 0 : subject.members());
    }

    /** Carries members on from their last versions, and refolds those for which that is not enough. */
    private void resume(List<MemberTask> tasks, Map<MemberKey, VersionRow> lastRows) {
        Set<MemberKey> corrected = journal.membersOf(job.ledger().activeCorrections(), MemberTask.members(tasks));
        sendRows();
        Journal.Writer written = journal.writer();
        List<Folded> folded = new ArrayList<>(tasks.size());
        List<MemberTask> rest = new ArrayList<>();
        for (MemberTask task : tasks) {
            List<JournalEntry> said = decode(task);
            List<Observation> later = new ArrayList<>(said.size());
            said.forEach(entry -> later.add(MemberJournal.observation(entry, job.ledger())));
            later.sort(Observation.ORDER);
            VersionRow last = lastRows.get(task.member());
            Optional<List<Version>> resumed = later.isEmpty() || corrected.contains(task.member())
                    ? Optional.empty()
                    : history.resume(task.member(), last == null ? null : last.version(), later);
            if (resumed.isEmpty()) {
                rest.add(task);
                continue;
            }
            journal(task, said, written);
            boolean inBatch = !(said.get(0).statement() instanceof Statement.Unlisted);
            folded.add(new Folded(
                    task.member(), keys.start(last == null ? List.of() : List.of(last), resumed.get()), inBatch));
        }
        finish(folded, written);
        refold(rest);
    }

    private void refold(List<MemberTask> tasks) {
        Parts.forEach(
                tasks,
                tuning,
                (members, room) -> journal.read(members, job.ledger().lastReload(), room),
                (part, entries) -> refold(part, entries, versions.read(MemberTask.members(part))));
    }

    private void refold(
            List<MemberTask> tasks, Map<MemberKey, List<JournalEntry>> entries, Map<MemberKey, List<VersionRow>> rows) {
        sendRows();
        Journal.Writer written = journal.writer();
        RecomputeJob.Subject subject = job.subject();
        List<Folded> folded = new ArrayList<>(tasks.size());
        for (MemberTask task : tasks) {
            MemberKey member = task.member();
            var own = new MemberJournal(job.ledger(), entries.getOrDefault(member, List.of()));
            if (task.journaled()) {
                List<JournalEntry> said = decode(task);
                journal(task, said, written);
                for (JournalEntry entry : said) {
                    own.append(
                            entry,
                            restated -> written.add(member, restated),
                            redundant -> written.remove(member, redundant));
                }
            }
            List<Version> recomputed = history.versions(member, own.evidence());
            boolean inBatch = subject != null && own.isInBatchOf(subject.load());
            folded.add(new Folded(member, keys.start(rows.getOrDefault(member, List.of()), recomputed), inBatch));
        }
        finish(folded, written);
    }

    private void finish(List<Folded> folded, Journal.Writer entries) {
        Map<MemberKey, List<PastRow>> past = turn.dimension().isPopulated() ? readPast(folded) : Map.of();
        write(entries::flush);
        var rows = new VersionWriter(turn.tables(), layout, arrival);
        for (Folded member : folded) {
            MemberChange change =
                    member.match().finish(member.member(), past.getOrDefault(member.member(), List.of()), stamp);
            tally.count(change, member.inBatch());
            changes.accept(change);
            rows.add(change);
        }
        unsentRows = rows;
        if (turn.dimension().isPopulated()) {
            // The next chunk's reads need the connection.
            writer.await();
        }
    }

    private Map<MemberKey, List<PastRow>> readPast(List<Folded> folded) {
        Map<MemberKey, Set<Tick>> starts = new HashMap<>();
        for (Folded member : folded) {
            List<Tick> unmatched = member.match().unmatchedStarts();
            if (!unmatched.isEmpty()) {
                starts.put(member.member(), Set.copyOf(unmatched));
            }
        }
        writer.await();
        return versions.readPast(starts);
    }

    private void sendRows() {
        if (unsentRows != null) {
            write(unsentRows::flush);
            unsentRows = null;
        }
    }

    private void write(Runnable statements) {
        if (purpose == Purpose.APPLY) {
            writer.add(statements);
        }
    }

    private List<JournalEntry> decode(MemberTask task) {
        List<JournalEntry> entries = new ArrayList<>(task.said().size());
        for (MemberTask.Said said : task.said()) {
            entries.add(new JournalEntry(arrival, said.row(), journal.codec().decode(said.statement())));
        }
        return entries;
    }

    private static void journal(MemberTask task, List<JournalEntry> said, Journal.Writer written) {
        for (int index = 0; task.journaled() && index < said.size(); index++) {
            written.add(task.member(), said.get(index), task.said().get(index).statement());
        }
    }
}
