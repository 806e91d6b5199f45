package dev.hindsight.input;

import java.time.ZoneId;
import java.util.List;

/**
 * What a caller wants from a batch.
 *
 * @param wanted in the order in which an {@link InputRow} holds them
 * @param ignored fields to drop
 * @param zone in which a time without an offset is read
 */
public record RowSpec(
        List<FieldSpec> wanted,
        List<String> ignored,
        UnknownFields unknown,
        ZoneId zone,
        BlankRows blankRows,
        Purpose purpose) {

    /** The field that a download of rejected rows adds. Loads ignore it, so that the mended file can be sent again. */
    public static final String REJECT_REASON = "_reject_reason";

    public RowSpec(List<FieldSpec> wanted, List<String> ignored, UnknownFields unknown, ZoneId zone) {
        this(wanted, ignored, unknown, zone, BlankRows.SKIP, new Purpose.Ordinary());
    }

    /** For facts, where every row needs its answer. */
    public RowSpec keepingBlankRows() {
        return new RowSpec(wanted, ignored, unknown, zone, BlankRows.KEEP, purpose);
    }

    /**
     * For {@code mode=import}.
     *
     * @param exportColumns the dimension's names for the generated columns that every export of its versions has
     */
    public RowSpec importing(List<String> exportColumns) {
        return new RowSpec(wanted, ignored, unknown, zone, blankRows, new Purpose.Import(exportColumns));
    }

    public static boolean isOfRejects(List<String> header) {
        return header.contains(REJECT_REASON);
    }

    /** Whether a file with this header is an export that is being imported. */
    public boolean isOwnExport(List<String> header) {
        return purpose instanceof Purpose.Import imported
                && !imported.exportColumns().isEmpty()
                && header.containsAll(imported.exportColumns());
    }

    /** What the rows are read for. */
    public sealed interface Purpose {

        record Ordinary() implements Purpose {}

        record Import(List<String> exportColumns) implements Purpose {}
    }

    /** What becomes of a CSV or workbook row that has all of its cells, and nothing in them. */
    public enum BlankRows {
        SKIP,
        KEEP
    }

    /** What becomes of a field that matches no {@link FieldSpec} and is not ignored. */
    public enum UnknownFields {
        REFUSE,
        IGNORE
    }
}
