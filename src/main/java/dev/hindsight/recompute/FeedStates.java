package dev.hindsight.recompute;

import dev.hindsight.catalog.Turn;
import dev.hindsight.history.History;
import dev.hindsight.history.Ledger;
import dev.hindsight.history.MemberEvidence;
import dev.hindsight.history.MemberJournal;
import dev.hindsight.model.Definition;
import dev.hindsight.model.Feed;
import dev.hindsight.model.Tick;
import dev.hindsight.model.Values;
import dev.hindsight.platform.sort.MemberCursor;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;

/** Tells members' states in one feed's own timeline, which no table holds, by folding their journals. */
public final class FeedStates {

    private static final int SPARE_MEMBERS = 64;

    private final Definition definition;
    private final TaskChunks chunks;
    private final Ledger ledger;
    private final Feed feed;
    private final Tick time;
    private final JournalReader journal;
    private final History history;

    public FeedStates(Turn turn, TaskChunks chunks, Ledger ledger, Feed feed, Instant time) {
        this.definition = turn.definition();
        this.chunks = chunks;
        this.ledger = ledger;
        this.feed = feed;
        this.time = definition.timeScale().cut(time);
        journal = new JournalReader(turn.tables(), definition, ledger, ledger.revertedLoads());
        history = new History(definition);
    }

    /** Hands over each of the members that lives in the feed, with its state. */
    public void forLiving(MemberCursor members, BiConsumer<MemberTask, Values> living) {
        chunks.forEach(members, definition, chunk -> forLiving(chunk, living));
    }

    /** Stops counting at the limit. */
    public long countLiving(MemberCursor members, long limit) {
        var count = new AtomicLong();
        while (count.get() < limit && members.peek() != null) {
            long missing = limit - count.get();
            // A few more than are missing, since some will be new.
            long wanted = Math.min(missing, Integer.MAX_VALUE) + SPARE_MEMBERS;
            chunks.withNext(
                    members, definition, wanted, chunk -> forLiving(chunk, (task, state) -> count.incrementAndGet()));
        }
        return Math.min(count.get(), limit);
    }

    private void forLiving(List<MemberTask> tasks, BiConsumer<MemberTask, Values> living) {
        chunks.forEachPart(tasks, journal, (part, entries) -> {
            for (MemberTask task : part) {
                MemberEvidence evidence =
                        new MemberJournal(ledger, entries.getOrDefault(task.member(), List.of())).evidence();
                history.stateInFeed(task.member(), evidence, feed.id(), time)
                        .ifPresent(state -> living.accept(task, state));
            }
        });
    }
}
