package dev.hindsight.recompute.work;

import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.MemoryBudget;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.store.Sharding;
import dev.hindsight.store.journal.HistoryWeight;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.springframework.stereotype.Component;

/** Reads a work list, or any list of members, in chunks that fit in memory. */
@Component
public class TaskChunks {

    /** On a cluster each chunk takes a statement for every shard, so larger chunks pay. */
    private static final int TIMES_LARGER_ON_A_CLUSTER = 2;

    private final int chunkMembers;
    private final long chunkBytes;
    private final MemoryBudget budget;

    TaskChunks(Tuning tuning, Sharding sharding, MemoryBudget budget) {
        chunkMembers = tuning.chunkMembers() * (sharding.isSharded() ? TIMES_LARGER_ON_A_CLUSTER : 1);
        chunkBytes = tuning.chunkBytes().toBytes();
        this.budget = budget;
    }

    public void forEach(MemberCursor records, Definition definition, Consumer<List<MemberTask>> work) {
        while (records.peek() != null) {
            withNext(records, definition, chunkMembers, work);
        }
    }

    public void withNext(
            MemberCursor records, Definition definition, long maxMembers, Consumer<List<MemberTask>> work) {
        var weight = new HistoryWeight(definition);
        List<MemberTask> chunk = new ArrayList<>();
        long size = Math.min(maxMembers, chunkMembers);
        try (MemoryBudget.Claim claim = budget.claim()) {
            for (MemberKey member;
                    claim.bytes() < chunkBytes && chunk.size() < size && (member = records.peek()) != null; ) {
                chunk.add(WorkList.read(member, records, statement -> claim.add(weight.ofEntry(statement))));
            }
            work.accept(chunk);
        }
    }

    /**
     * Reads what is stored of a chunk's members, halving the chunk until a part fits in memory or is one member. That
     * member then waits for the large share of the heap.
     */
    public <T> void forEachPart(List<MemberTask> tasks, BoundedReader<T> reader, BiConsumer<List<MemberTask>, T> work) {
        int size = tasks.size();
        for (int from = 0; from < tasks.size(); ) {
            List<MemberTask> part = tasks.subList(from, Math.min(tasks.size(), from + size));
            List<MemberKey> members = MemberTask.members(part);
            Optional<T> stored = reader.read(members, chunkBytes);
            if (stored.isPresent()) {
                work.accept(part, stored.get());
            } else if (part.size() == 1) {
                try (MemoryBudget.Claim claim = budget.claim()) {
                    claim.takeLargeShare();
                    work.accept(part, reader.read(members, Long.MAX_VALUE).orElseThrow());
                }
            } else {
                size = (part.size() + 1) / 2;
                continue;
            }
            from += part.size();
        }
    }

    /** Reads what is stored of some members, and gives nothing if that weighs more than the limit. */
    public interface BoundedReader<T> {
        Optional<T> read(List<MemberKey> members, long maxWeight);
    }
}
