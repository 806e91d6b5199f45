package dev.hindsight.random.scenario;

import java.util.List;
import java.util.Map;

/**
 * One load as it is sent. Its rows pick their values by number, so that it fits whatever the columns are by then.
 *
 * @param feed the id of a feed; if the definition has none such by then, its first
 * @param style how the rows are spelt if the format is CSV
 */
public record Batch(
        Mode mode,
        int feed,
        String effectiveAt,
        Format format,
        CsvStyle style,
        Map<String, String> parameters,
        List<Row> rows) {

    public enum Mode {
        INCREMENTAL,
        FULL,
        RELOAD,
        CORRECTION,
        IMPORT,
        /** Its rows are of another kind, so such a load comes as a {@link MergeBatch}. */
        MERGE
    }

    public enum Format {
        JSON,
        CSV,
        PARQUET,
        /** Pulled whole from a PostgreSQL table, for the business date on which the batch takes effect. */
        TABLE,
        /** Pulled by a watermark on the rows' own time, whenever the scenario is played. */
        WATERMARK
    }

    public Batch {
        if (format == Format.TABLE) {
            effectiveAt = effectiveAt.substring(0, "2018-11-01".length());
        }
    }

    public boolean has(String parameter) {
        return parameters.containsKey(parameter);
    }

    public boolean has(String parameter, String value) {
        return value.equals(parameters.get(parameter));
    }

    public boolean hasUnreadableKey() {
        return rows.stream().anyMatch(row -> row.flaw() == Row.Flaw.UNREADABLE_KEY && !row.isSkipped());
    }

    public boolean hasRowOfNoKey() {
        return rows.stream().anyMatch(row -> !row.namesItsMember() && !row.isSkipped() && !row.isOfAnUnknownMember());
    }

    /** Whether any row has the field for a start. */
    public boolean hasStarts() {
        return rows.stream().anyMatch(row -> row.at() != null || row.flaw() == Row.Flaw.UNREADABLE_TIME);
    }

    public int maxRejects() {
        return Integer.parseInt(parameters.getOrDefault("maxRejects", "0"));
    }

    public Batch at(String time) {
        return new Batch(mode, feed, time, format, style, parameters, rows);
    }

    public Batch withRows(List<Row> others) {
        return new Batch(mode, feed, effectiveAt, format, style, parameters, others);
    }
}
