package dev.hindsight.input;

import com.dynatrace.hash4j.hashing.HashValue128;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The rows that an earlier batch had too, and that need not be typed again. Each goes by its raw hash: that of its line, or
 * of its cells as they came.
 */
public interface SeenRows {

    /**
     * Tells all that a row's meaning depends on within its batch. No row is skipped before this.
     *
     * @param layout such as the charset, the options and the header
     * @param conventions gives those that the values so far have decided, such as that a column's dates have the day first
     */
    void begin(String layout, Supplier<Set<String>> conventions);

    /** Whether the seen rows were read under a convention that this batch may still decide. */
    boolean isUndecided();

    /** Whether the row is to be left out. That holds only for the first time that it comes. */
    boolean skips(HashValue128 rawHash);

    /** Names the next few that {@link #skips} will be asked about, which makes its answers quicker. */
    void expect(List<HashValue128> rawHashes);

    long skipped();

    /** Leaving rows out may have changed what the others say. The batch must be read again, whole. */
    final class WholeBatchNeeded extends RuntimeException {
        private static final long serialVersionUID = 1;
    }
}
