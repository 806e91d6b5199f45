package dev.hindsight.source.read;

import dev.hindsight.catalog.loads.Load;
import dev.hindsight.input.rows.RawRows;
import java.sql.SQLException;
import java.util.Set;
import java.util.function.Consumer;

/** The rows of its source that one run reads, and what the run must remember of them. */
public interface RowSelection extends AutoCloseable {

    /** Hands the rows to the load, in the load's turn. */
    void read(OpenSource source) throws SQLException;

    /** Hands over the rows as raw ones if it can, and otherwise reads them as usual. */
    default void readRaw(OpenSource source, Consumer<RawRows> raw) throws SQLException {
        read(source);
    }

    /** Whether the rows show the source as it is now. See {@link dev.hindsight.input.rows.RowSource#showsThePresent}. */
    default boolean showsThePresent() {
        return false;
    }

    /** Whether any row that was read is neither among the rejected ones nor known to be loaded already. */
    boolean hasNewRows(Set<Long> rejectedRows);

    /** Stores what the run must remember if the run makes no load, since it found nothing new. */
    default void withoutLoad(Set<Long> rejectedRows) {}

    /**
     * Stores what the run must remember in the load's transaction, once nothing can refuse it any more. A dry run does not get here.
     *
     * @param rejectedRows the numbers of the rows that the load has set aside
     */
    default void beforeCommit(Load load, Set<Long> rejectedRows) {}

    @Override
    default void close() {}
}
