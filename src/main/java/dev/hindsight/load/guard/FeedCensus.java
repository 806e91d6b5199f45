package dev.hindsight.load.guard;

import dev.hindsight.load.plan.LoadPlan;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.recompute.fold.FeedStates;
import dev.hindsight.recompute.work.MemberTask;
import dev.hindsight.recompute.work.TaskChunks;
import dev.hindsight.store.StoredMembers;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;

/** Counts the members that live in a load's feed at its time. */
sealed interface FeedCensus {

    /** How many living members the batch lacks. */
    long lackedLiving();

    /** How many members live in all. It stops counting at the limit. */
    long living(long limit);

    static FeedCensus of(LoadPlan plan, Instant time, TaskChunks chunks) {
        LoadInTurn load = plan.load();
        Definition definition = load.definition();
        return definition.feeds().size() == 1
                ? new FromVersions(new StoredMembers(load.turn().tables()), definition, time, plan, chunks)
                : new FromJournals(new FeedStates(load.turn(), chunks, load.before(), load.feed()), time, plan);
    }

    /** The versions of a dimension with one feed tell, and are far quicker to count. */
    record FromVersions(StoredMembers stored, Definition definition, Instant time, LoadPlan plan, TaskChunks chunks)
            implements FeedCensus {

        @Override
        public long lackedLiving() {
            var count = new AtomicLong();
            chunks.forEach(
                    plan.lacked().sorted(),
                    definition,
                    chunk -> count.addAndGet(
                            stored.countLiving(MemberTask.members(chunk), time, definition.timeScale())));
            return count.get();
        }

        @Override
        public long living(long limit) {
            return stored.countLiving(time, definition.timeScale(), limit);
        }
    }

    /** Whoever lives in the feed is in the batch or is lacked by it, so no other feed's members are read. */
    record FromJournals(FeedStates states, Instant time, LoadPlan plan) implements FeedCensus {

        @Override
        public long lackedLiving() {
            return states.countLiving(plan.lacked().sorted(), time, Long.MAX_VALUE);
        }

        @Override
        public long living(long limit) {
            long inBatch = states.countLiving(plan.batch().members(), time, limit);
            return inBatch == limit
                    ? limit
                    : inBatch + states.countLiving(plan.lacked().sorted(), time, limit - inBatch);
        }
    }
}
