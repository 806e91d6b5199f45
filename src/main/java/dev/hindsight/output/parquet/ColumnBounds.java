package dev.hindsight.output.parquet;

import java.util.Optional;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;

/** The number of nulls among some of a column's values, and the least and greatest of the others. Readers pass over rows by these. */
public final class ColumnBounds {

    /** Beside a longer text there are no bounds, so that a footer stays small. No key is as long. */
    private static final int MAX_BYTES = 2048;

    private final Statistics<?> values;
    private boolean hasLongText;

    ColumnBounds(PrimitiveType type) {
        values = Statistics.createStats(type);
    }

    void addNull() {
        values.incrementNumNulls();
    }

    void add(boolean value) {
        values.updateStats(value);
    }

    void add(int value) {
        values.updateStats(value);
    }

    void add(long value) {
        values.updateStats(value);
    }

    void add(Binary value) {
        hasLongText |= value.length() > MAX_BYTES;
        if (!hasLongText) {
            values.updateStats(value);
        }
    }

    void addAll(ColumnBounds other) {
        values.mergeStatistics(other.values);
        hasLongText |= other.hasLongText;
    }

    public long nulls() {
        return values.getNumNulls();
    }

    /** The least value in Parquet's plain encoding, without a length. */
    public Optional<byte[]> least() {
        return areKnown() ? Optional.of(values.getMinBytes()) : Optional.empty();
    }

    public Optional<byte[]> greatest() {
        return areKnown() ? Optional.of(values.getMaxBytes()) : Optional.empty();
    }

    private boolean areKnown() {
        return values.hasNonNullValue() && !hasLongText;
    }
}
