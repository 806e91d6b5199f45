package dev.hindsight.recompute;

import dev.hindsight.model.MemberKey;
import dev.hindsight.platform.Tuning;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Reads what is stored of a chunk's members, halving the chunk until a part fits in memory or is one member. */
final class Parts {

    /** Gives nothing if there are more than so many bytes. */
    interface Reader<T> {
        Optional<T> read(List<MemberKey> members, long maxBytes);
    }

    private Parts() {}

    static <T> void forEach(
            List<MemberTask> tasks, Tuning tuning, Reader<T> reader, BiConsumer<List<MemberTask>, T> parts) {
        int size = tasks.size();
        for (int from = 0; from < tasks.size(); ) {
            List<MemberTask> part = tasks.subList(from, Math.min(tasks.size(), from + size));
            long room =
                    part.size() == 1 ? Long.MAX_VALUE : 2 * tuning.chunkBytes().toBytes();
            Optional<T> stored = reader.read(MemberTask.members(part), room);
            if (stored.isPresent()) {
                parts.accept(part, stored.get());
                from += part.size();
            } else {
                size = (part.size() + 1) / 2;
            }
        }
    }
}
