package dev.hindsight.recompute;

import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.SpareConnections;
import java.util.Optional;
import java.util.function.Function;

/** Reads of members that the turn has not written yet. While the sink is writing others, they go through a spare connection. */
final class CommittedReads {
    private final DimensionTables tables;
    private final ChangeSink sink;
    private final SpareConnections spare;

    CommittedReads(DimensionTables tables, ChangeSink sink, SpareConnections spare) {
        this.tables = tables;
        this.sink = sink;
        this.spare = spare;
    }

    /** The read may be run a second time. */
    <T> T read(Function<DimensionTables, T> read) {
        return (sink.isWriting() ? spare.tryRead(tables, read) : Optional.<T>empty()).orElseGet(() -> {
            sink.reclaimConnection();
            return read.apply(tables);
        });
    }
}
