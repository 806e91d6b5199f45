package dev.hindsight.random;

import java.util.List;
import java.util.Map;

/**
 * One load as it is sent. Its rows pick their values by number, so that it fits whatever the columns are by then.
 *
 * @param feed the id of a feed; if the definition has none such by then, its first
 */
record Batch(Mode mode, int feed, String effectiveAt, Format format, Map<String, String> parameters, List<Row> rows) {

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
        /** Pulled by a watermark on the rows' own time, whenever the scenario is played. */
        WATERMARK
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
        return new Batch(mode, feed, time, format, parameters, rows);
    }

    Batch withRows(List<Row> others) {
        return new Batch(mode, feed, effectiveAt, format, parameters, others);
    }
}
