package dev.hindsight.input;

import com.dynatrace.hash4j.hashing.HashValue128;
import java.util.Set;

/** Lines that an earlier file had too, and that need not be parsed again. */
public interface KnownLines {

    /**
     * All that a line's meaning depends on within its file, besides its own bytes.
     *
     * @param layout the charset, the options, the separator and the header
     * @param conventions those that the file's values have decided so far, such as that a column's dates have the day first
     */
    record Reading(String layout, Set<String> conventions) {}

    enum Fit {
        YES,
        /** The known lines were read under a convention that this file may still decide. */
        NOT_YET,
        NO
    }

    /** Whether the known lines mean the same in a file that is being read like this. */
    Fit fit(Reading reading);

    /** Whether the line is known, and so is left out. That holds only for the first time that it comes. */
    boolean take(HashValue128 line);

    /** Leaving lines out may have changed what the rest of the file says. It must be read again, whole. */
    final class WholeFileNeeded extends RuntimeException {
        private static final long serialVersionUID = 1;
    }
}
