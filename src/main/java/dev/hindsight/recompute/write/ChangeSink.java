package dev.hindsight.recompute.write;

import dev.hindsight.history.evidence.JournalEdit;
import dev.hindsight.history.keys.MemberChange;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.change.MemberVersions;
import java.util.List;
import java.util.function.Function;

/** Takes a recomputation's results: to write them, or only to show them. */
public interface ChangeSink {

    /**
     * Takes one member's change.
     *
     * @param edits what changes in its stored journal
     * @param stored the rows that the change was computed from
     */
    void add(MemberChange change, List<JournalEdit> edits, MemberVersions stored);

    /**
     * Reads what is stored of members whose changes have not been added yet. The read may or may not see the job's own new
     * journal entries, and may be run twice.
     */
    <T> T read(Function<DimensionTables, T> read);
}
