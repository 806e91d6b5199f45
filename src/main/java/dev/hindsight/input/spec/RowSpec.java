package dev.hindsight.input.spec;

import dev.hindsight.model.definition.FieldNames;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;

/**
 * What a caller wants from a batch.
 *
 * @param wanted in the order in which an {@code InputRow} holds them
 * @param ignored fields to drop
 * @param followed the names of the columns that only a parent may fill, by their normalised names and aliases
 * @param zone in which a time without an offset is read
 * @param conventions gives the memory of the wanted field at a position
 */
public record RowSpec(
        List<FieldSpec> wanted,
        List<String> ignored,
        Map<String, String> followed,
        UnknownFields unknown,
        ZoneId zone,
        BlankRows blankRows,
        Purpose purpose,
        IntFunction<ConventionMemory> conventions) {

    /** The field that a download of rejected rows adds. Loads ignore it, so that the mended file can be sent again. */
    public static final String REJECT_REASON = "_reject_reason";

    public RowSpec(List<FieldSpec> wanted, List<String> ignored, UnknownFields unknown, ZoneId zone) {
        this(
                wanted,
                ignored,
                Map.of(),
                unknown,
                zone,
                BlankRows.SKIP,
                new Purpose.Ordinary(),
                position -> ConventionMemory.NONE);
    }

    /** Keeps empty rows, as a lookup must, since it answers each row of its file. */
    public RowSpec keepingBlankRows() {
        return new RowSpec(wanted, ignored, followed, unknown, zone, BlankRows.KEEP, purpose, conventions);
    }

    /**
     * Marks the rows as the versions of a history table.
     *
     * @param exportColumns the dimension's names for the generated columns that every export of its versions has
     */
    public RowSpec importing(List<String> exportColumns) {
        return new RowSpec(
                wanted, ignored, followed, unknown, zone, blankRows, new Purpose.Import(exportColumns), conventions);
    }

    /** Marks the rows as merges, whose fields the request names and not the definition. */
    public RowSpec merging() {
        return new RowSpec(wanted, ignored, followed, unknown, zone, blankRows, new Purpose.Merge(), conventions);
    }

    public RowSpec following(Map<String, String> columns) {
        return new RowSpec(wanted, ignored, columns, unknown, zone, blankRows, purpose, conventions);
    }

    /** The column that a field names, if only a parent may fill it. */
    Optional<String> followedColumn(String field) {
        return Optional.ofNullable(followed.get(FieldNames.normalize(field)));
    }

    /** Whether these are the fields of an export of versions that is being imported. */
    boolean importsExport(List<String> fields) {
        return purpose instanceof Purpose.Import imported && fields.containsAll(imported.exportColumns());
    }

    public RowSpec remembering(IntFunction<ConventionMemory> memories) {
        return new RowSpec(wanted, ignored, followed, unknown, zone, blankRows, purpose, memories);
    }

    /** What the rows are read for. */
    public sealed interface Purpose {

        record Ordinary() implements Purpose {}

        record Merge() implements Purpose {}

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
