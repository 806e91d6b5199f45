package dev.hindsight.recompute.work;

import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.MemoryBudget;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Reads what is stored of one job's chunks, in parts that fit in memory. Not for several threads at once. */
public final class ChunkParts {

    /** A read that does not fit is thrown away, so after one the parts grow back only by this fraction each. */
    private static final int GROWTH = 64;

    /** Reads what is stored of some members, and gives nothing if that weighs more than the limit. */
    public interface BoundedReader<T> {
        Optional<T> read(List<MemberKey> members, long maxWeight);
    }

    private final long maxWeight;
    private final MemoryBudget budget;
    private long size = Integer.MAX_VALUE;

    ChunkParts(long maxWeight, MemoryBudget budget) {
        this.maxWeight = maxWeight;
        this.budget = budget;
    }

    /** Halves the chunk until a part fits in memory or is one member. That member then waits for the large share of the heap. */
    public <T> void forEach(List<MemberTask> tasks, BoundedReader<T> reader, BiConsumer<List<MemberTask>, T> work) {
        for (int from = 0; from < tasks.size(); ) {
            List<MemberTask> part = tasks.subList(from, (int) Math.min(tasks.size(), from + size));
            List<MemberKey> members = MemberTask.members(part);
            Optional<T> stored = reader.read(members, maxWeight);
            if (stored.isPresent()) {
                work.accept(part, stored.get());
                size += 1 + part.size() / GROWTH;
            } else if (part.size() == 1) {
                try (MemoryBudget.Claim claim = budget.claim()) {
                    claim.takeLargeShare();
                    work.accept(part, reader.read(members, Long.MAX_VALUE).orElseThrow());
                }
            } else {
                size = (part.size() + 1L) / 2;
                continue;
            }
            from += part.size();
        }
    }
}
