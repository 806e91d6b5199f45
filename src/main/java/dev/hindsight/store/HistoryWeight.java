package dev.hindsight.store;

import dev.hindsight.model.Definition;

/**
 * Estimates the heap that a member's history takes while it is computed, from the size of its journal. Versions share
 * the values that they carry over, so each entry pays for its own values and for the references of one version.
 */
public final class HistoryWeight {

    /** A value is held as the journal's bytes, as text of up to two bytes a character, and in a stored version. */
    static final long PER_BYTE = 4;

    private static final long PER_ENTRY = 700;
    private static final long PER_CELL = 48;

    private final long perEntry;

    public HistoryWeight(Definition definition) {
        perEntry = PER_ENTRY + PER_CELL * definition.cells().size();
    }

    public long ofEntry(long statementBytes) {
        return perEntry + PER_BYTE * statementBytes;
    }

    /** The same in SQL, for a row of the journal. */
    String ofEntrySql() {
        return perEntry + " + " + PER_BYTE + " * octet_length(statement)::bigint";
    }
}
