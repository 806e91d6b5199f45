package dev.hindsight.recompute.write;

import dev.hindsight.history.evidence.JournalEdit;
import dev.hindsight.history.keys.MemberChange;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.change.MemberVersions;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Shows a recomputation's changes to a viewer, and writes nothing. */
public record PreviewSink(DimensionTables tables, Consumer<MemberChange> viewer) implements ChangeSink {

    @Override
    public void add(MemberChange change, List<JournalEdit> edits, MemberVersions stored) {
        viewer.accept(change);
    }

    @Override
    public <T> T read(Function<DimensionTables, T> read) {
        return read.apply(tables);
    }
}
