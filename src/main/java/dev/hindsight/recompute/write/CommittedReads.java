package dev.hindsight.recompute.write;

import dev.hindsight.store.DimensionTables;
import java.util.Optional;
import java.util.function.Function;

/**
 * Reads of members whose versions the turn has not written yet. While the sink is writing, they go through a spare
 * connection, so they must give the same with or without the turn's own journal entries.
 */
public final class CommittedReads {
    private final DimensionTables tables;
    private final ChangeSink sink;
    private final SecondConnection spare;
    private boolean mayHaveSpare = true;

    public CommittedReads(DimensionTables tables, ChangeSink sink, SecondConnection spare) {
        this.tables = tables;
        this.sink = sink;
        this.spare = spare;
    }

    /** The read may be run a second time. */
    public <T> T read(Function<DimensionTables, T> read) {
        if (mayHaveSpare && sink.isWriting()) {
            Optional<T> result = spare.tryRead(tables, read);
            if (result.isPresent()) {
                return result.get();
            }
            // Finding that there is none can take seconds, which is too long to repeat for each chunk.
            mayHaveSpare = false;
        }
        sink.reclaimConnection();
        return read.apply(tables);
    }
}
