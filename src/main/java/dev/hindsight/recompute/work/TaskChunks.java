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

    public ChunkParts newParts() {
        return new ChunkParts(chunkBytes, budget);
    }
}
