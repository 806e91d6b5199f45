package dev.hindsight.store.journal;

import dev.hindsight.model.definition.Definition;

/**
 * Estimates the heap that a member's history takes while it is computed, from the size of its journal. Versions share
 * the values that they carry over, so each entry pays for its own values and for the references of one version.
 */
public final class HistoryWeight {

    /** A value is held as text of up to two bytes a character, once for the journal and once for a stored version. */
    private static final long PER_BYTE = 4;

    /** The heap of a value's two copies beyond their characters, less what the shortest value already pays by the byte. */
    private static final long PER_VALUE = 72;

    /** A value takes at least so many bytes of a statement, which therefore has no more values than its size allows. */
    private static final long SHORTEST_VALUE = 2;

    /** Copies of a value above this size get regions of the heap to themselves, and may leave most of the last one empty. */
    private static final long LARGE = 256 << 10;

    private static final long MAX_WASTED_BYTES = 1 << 20;

    private static final long PER_ENTRY = 700;
    private static final long PER_CELL = 16;

    private final long perEntry;
    private final long maxValues;

    public HistoryWeight(Definition definition) {
        int cells = definition.cells().size();
        maxValues = (long) cells - definition.key().size();
        perEntry = PER_ENTRY + PER_CELL * cells;
    }

    /** A correction pays twice, since its end opens a version too. */
    public long ofEntry(byte[] statement) {
        long bytes = statement.length + (statement.length > LARGE ? Math.min(statement.length, MAX_WASTED_BYTES) : 0);
        return perEntry * (StatementCodec.isCorrection(statement) ? 2 : 1)
                + PER_BYTE * bytes
                + PER_VALUE * Math.min(statement.length / SHORTEST_VALUE, maxValues);
    }

    /** The weight of so many versions, without their values. */
    public long ofVersions(int count) {
        return perEntry * count;
    }

    /** The largest factor by which any entry's weight grows when the definition changes to this one. */
    public double growthFrom(HistoryWeight before) {
        double ofShortest = (double) perEntry / before.perEntry;
        double ofFullest =
                (double) (perEntry + PER_VALUE * maxValues) / (before.perEntry + PER_VALUE * before.maxValues);
        return Math.max(1, Math.max(ofShortest, ofFullest));
    }

    /** {@link #ofEntry} in SQL, for a row of the journal. */
    String ofEntrySql() {
        String length = "octet_length(statement)::bigint";
        String bytes = "(%1$s + case when %1$s > %2$s then least(%1$s, %3$s) else 0 end)"
                .formatted(length, LARGE, MAX_WASTED_BYTES);
        return "%s * (1 + (%s)::integer) + %s * %s + %s * least(%s / %s, %s)"
                .formatted(
                        perEntry,
                        StatementCodec.isCorrectionSql(),
                        PER_BYTE,
                        bytes,
                        PER_VALUE,
                        length,
                        SHORTEST_VALUE,
                        maxValues);
    }
}
