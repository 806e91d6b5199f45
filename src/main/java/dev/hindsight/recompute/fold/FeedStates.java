package dev.hindsight.recompute.fold;

import dev.hindsight.catalog.Turn;
import dev.hindsight.history.evidence.MemberEvidence;
import dev.hindsight.history.evidence.MemberJournal;
import dev.hindsight.history.fold.History;
import dev.hindsight.history.fold.MemberInFeed;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.model.time.Tick;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.recompute.work.ChunkParts;
import dev.hindsight.recompute.work.MemberTask;
import dev.hindsight.recompute.work.TaskChunks;
import dev.hindsight.store.journal.Journal;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;

/** Tells members' states in one feed's own timeline, which no table holds, by folding their journals. */
public final class FeedStates {

    private static final int SPARE_MEMBERS = 64;

    private final Definition definition;
    private final TaskChunks chunks;
    private final ChunkParts parts;
    private final Ledger ledger;
    private final Feed feed;
    private final Journal journal;
    private final History history;

    public FeedStates(Turn turn, TaskChunks chunks, Ledger ledger, Feed feed) {
        this.definition = turn.definition();
        this.chunks = chunks;
        parts = chunks.newParts();
        this.ledger = ledger;
        this.feed = feed;
        journal = new Journal(turn.tables(), definition);
        history = new History(definition);
    }

    public void forEach(MemberCursor members, BiConsumer<MemberTask, MemberInFeed> found) {
        chunks.forEach(members, definition, chunk -> forEach(chunk, found));
    }

    /** Counts the members that live in the feed at a time, up to a limit. */
    public long countLiving(MemberCursor members, Instant time, long limit) {
        Tick at = definition.timeScale().cut(time);
        var count = new AtomicLong();
        while (count.get() < limit && members.peek() != null) {
            long missing = limit - count.get();
            // A few more members are read than are missing from the count, since some will not be living.
            long wanted = Math.min(missing, Integer.MAX_VALUE) + SPARE_MEMBERS;
            chunks.withNext(
                    members,
                    definition,
                    wanted,
                    chunk -> forEach(
                            chunk, (task, member) -> member.stateAt(at).ifPresent(state -> count.incrementAndGet())));
        }
        return Math.min(count.get(), limit);
    }

    private void forEach(List<MemberTask> tasks, BiConsumer<MemberTask, MemberInFeed> found) {

        parts.forEach(
                tasks,
                (members, maxWeight) -> journal.read(members, ledger, ledger::isReverted, maxWeight),
                (part, entries) -> {
                    for (MemberTask task : part) {
                        MemberEvidence evidence =
                                new MemberJournal(ledger, entries.getOrDefault(task.member(), List.of())).evidence();
                        found.accept(task, history.inFeed(task.member(), evidence, feed.id()));
                    }
                });
    }
}
