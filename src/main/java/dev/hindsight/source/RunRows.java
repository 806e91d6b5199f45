package dev.hindsight.source;

import dev.hindsight.catalog.Load;
import java.sql.SQLException;
import java.util.Set;

/** The rows of its source that one run reads, and what the run must remember of them. */
sealed interface RunRows extends AutoCloseable permits AllRows, PendingRows, RowsFromWatermark {

    /** Hands the rows to the load. It is called in the load's turn, and again only if it left seen rows out. */
    void read(Reading reading) throws SQLException;

    /**
     * Is called in the load's transaction, once nothing can refuse it any more. A dry run does not get here.
     *
     * @param rejectedRows the numbers of the rows that the load has set aside
     */
    default void beforeCommit(Load load, Set<Long> rejectedRows) {}

    @Override
    default void close() {}
}
