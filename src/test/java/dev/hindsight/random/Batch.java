package dev.hindsight.random;

import java.util.List;
import java.util.Map;

/**
 * One load as it is sent. Its rows pick their values by number, so that it fits whatever the columns are by then.
 *
 * @param feed the id of a feed; if the definition has none such by then, its first
 * @param style how the rows are spelt if the format is CSV
 */
record Batch(
        Mode mode,
        int feed,
        String effectiveAt,
        Format format,
        CsvStyle style,
        Map<String, String> parameters,
        List<Row> rows) {

    enum Mode {
        INCREMENTAL,
        FULL,
        RELOAD,
        CORRECTION,
        IMPORT
    }

    enum Format {
        JSON,
        CSV,
        PARQUET,
        /** Pulled whole from a PostgreSQL table, for the business date on which the batch takes effect. */
        TABLE,
        /** Pulled by a watermark on the rows' own time, whenever the scenario is played. */
        WATERMARK
    }

    Batch {
        if (format == Format.TABLE) {
            effectiveAt = effectiveAt.substring(0, "2018-11-01".length());
        }
    }

    boolean has(String parameter) {
        return parameters.containsKey(parameter);
    }

    boolean has(String parameter, String value) {
        return value.equals(parameters.get(parameter));
    }

    boolean hasUnreadableKey() {
        return rows.stream().anyMatch(row -> row.flaw() == Row.Flaw.UNREADABLE_KEY && !row.isSkipped());
    }

    boolean hasRowOfNoKey() {
        return rows.stream().anyMatch(row -> !row.namesItsMember() && !row.isSkipped() && !row.isOfAnUnknownMember());
    }

    /** Whether any row has the field for a start. */
    boolean hasStarts() {
        return rows.stream().anyMatch(row -> row.at() != null || row.flaw() == Row.Flaw.UNREADABLE_TIME);
    }

    int maxRejects() {
        return Integer.parseInt(parameters.getOrDefault("maxRejects", "0"));
    }

    Batch at(String time) {
        return new Batch(mode, feed, time, format, style, parameters, rows);
    }

    Batch withRows(List<Row> others) {
        return new Batch(mode, feed, effectiveAt, format, style, parameters, others);
    }
}
