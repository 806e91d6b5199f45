package dev.hindsight.input;

import java.time.ZoneId;
import java.util.List;

/**
 * What a caller wants from a batch.
 *
 * @param ignored fields to drop
 * @param zone in which a time without an offset is read
 */
public record RowSpec(
        List<FieldSpec> slots, List<String> ignored, UnknownFields unknown, ZoneId zone, BlankRows blankRows) {

    public RowSpec(List<FieldSpec> slots, List<String> ignored, UnknownFields unknown, ZoneId zone) {
        this(slots, ignored, unknown, zone, BlankRows.SKIP);
    }

    /** For facts, where every row needs its answer. */
    public RowSpec keepingBlankRows() {
        return new RowSpec(slots, ignored, unknown, zone, BlankRows.KEEP);
    }

    /** What becomes of a CSV or workbook row that has all of its cells, and nothing in them. */
    public enum BlankRows {
        SKIP,
        KEEP
    }

    /** What becomes of a field that matches no slot and is not ignored. */
    public enum UnknownFields {
        REFUSE,
        IGNORE
    }
}
