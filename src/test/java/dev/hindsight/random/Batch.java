package dev.hindsight.random;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One load as it is sent. Its rows pick their values by number, so that it fits whatever the columns are by then. */
record Batch(Mode mode, String effectiveAt, Options options, List<Row> rows) {

    enum Mode {
        INCREMENTAL,
        FULL,
        RELOAD,
        CORRECTION
    }

    enum Format {
        JSON,
        CSV
    }

    record Options(
            Format format,
            @Nullable String duplicates,
            @Nullable String missing,
            boolean allowMassDelete) {}

    /** Members are numbered in the order of their keys. A delete has no picks. */
    record Row(int member, @Nullable String at, @Nullable String validTo, boolean deleted, Map<Field, Integer> picks) {}

    Batch withRows(List<Row> others) {
        return new Batch(mode, effectiveAt, options, others);
    }
}
