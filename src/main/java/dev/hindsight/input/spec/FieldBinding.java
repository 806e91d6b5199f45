package dev.hindsight.input.spec;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.cell.Records;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.problem.RowError;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which cell holds each wanted value, for rows with one list of fields. */
public final class FieldBinding {

    public static final int NO_CELL = -1;

    private static final int NAMES_IN_A_MESSAGE = 20;

    private final List<String> fields;
    private final int[] cellOfPosition;
    private final List<Integer> keyCells;
    /** Columns with no name, which are harmless while they stay empty. */
    private final List<Integer> nameless = new ArrayList<>();

    /** Refuses fields that the spec does not allow, blaming the given row. */
    public FieldBinding(List<String> fields, long row, RowSpec spec, FieldMatcher matcher) {
        this.fields = fields;
        this.cellOfPosition = new int[spec.wanted().size()];
        Arrays.fill(cellOfPosition, NO_CELL);
        var unknown = new ArrayList<String>();
        for (int cell = 0; cell < fields.size(); cell++) {
            String field = fields.get(cell);
            FieldMatcher.Match match = matcher.match(field);
            for (int position : match.positions()) {
                if (cellOfPosition[position] != NO_CELL) {
                    throw twoFields(row, spec.wanted().get(position), fields.get(cellOfPosition[position]), field);
                }
                cellOfPosition[position] = cell;
            }
            if (!match.known() && spec.unknown() == RowSpec.UnknownFields.REFUSE) {
                if (Cells.strip(field).isEmpty()) {
                    nameless.add(cell);
                } else if (spec.followedColumn(field).isEmpty() || !spec.importsExport(fields)) {
                    unknown.add(field);
                }
            }
        }
        if (!unknown.isEmpty()) {
            throw UnknownFieldsRefusal.of(row, unknown, fields, spec);
        }
        this.keyCells = IntStream.range(0, cellOfPosition.length)
                .filter(position -> spec.wanted().get(position).key() && cellOfPosition[position] != NO_CELL)
                .mapToObj(position -> cellOfPosition[position])
                .toList();
    }

    /** A header must also name the key, and name nothing twice. */
    public static FieldBinding ofHeader(List<String> header, RowSpec spec, FieldMatcher matcher) {
        var seen = new HashSet<String>();
        for (String field : header) {
            if (field.indexOf(0) >= 0) {
                throw ErrorCode.MALFORMED_BODY.problem("The header holds NUL bytes. If the file is UTF-16, state its"
                        + " charset, as in 'Content-Type: text/csv; charset=utf-16le'.");
            }
            if (!Cells.strip(field).isEmpty() && !seen.add(field)) {
                throw new Problem(
                        ErrorCode.MALFORMED_BODY,
                        "The header has " + Excerpt.quoted(field) + " twice. Rename or remove one of them.",
                        List.of(new RowError(1, Excerpt.of(field), null, "The header has this name twice.")));
            }
        }
        List<String> missing = matcher.keysOutside(matcher.positionsNamedBy(header));
        if (!missing.isEmpty()) {
            throw ErrorCode.MISSING_COLUMN.problem(
                    "No header names the key's " + listed(missing) + ". The likeliest header has " + listed(header)
                            + (spec.purpose() instanceof RowSpec.Purpose.Merge
                                    ? ". Name the fields of the member that is merged in keyColumns"
                                    : ". Add the column or an alias for it")
                            + ", or choose another delimiter or sheet. If the file has no header, name its fields with header=.");
        }
        return new FieldBinding(header, 1, spec, matcher);
    }

    @SuppressWarnings("ReferenceEquality") // Readers hand out the same list again, to spare a comparison.
    public boolean isFor(List<String> rowFields) {
        return fields == rowFields;
    }

    public int cellOf(int position) {
        return cellOfPosition[position];
    }

    /** The cells of the key's fields, in the key's order. */
    public List<Integer> keyCells() {
        return keyCells;
    }

    /** Whether no cell can have shifted the key's: they come first in the header, and the row has them all. */
    public boolean keyComesFirstIn(@Nullable Object[] cells) {
        int last = keyCells.stream().max(Integer::compare).orElse(NO_CELL);
        return last < cells.length
                && IntStream.range(0, last)
                        .allMatch(cell ->
                                keyCells.contains(cell) || (fields.get(cell).isEmpty() && cells[cell] == null));
    }

    public void requireNamelessEmpty(Records.Row row) {
        for (int i = 0; i < nameless.size(); i++) {
            int cell = nameless.get(i);
            if (row.cells()[cell] != null) {
                String fault = "Cell " + (cell + 1) + " has a value, but its column has no name.";
                var error = new RowError(
                        row.number(),
                        null,
                        Cells.shown(row.cells()[cell]),
                        fault,
                        row.line() == 0 ? null : row.line(),
                        null);
                throw new Problem(
                        ErrorCode.UNKNOWN_COLUMN,
                        error.describe() + " Name the column, or send unknown=ignore.",
                        List.of(error));
            }
        }
    }

    private static Problem twoFields(long row, FieldSpec wanted, String one, String other) {
        String fault = "Both " + Excerpt.quoted(one) + " and " + Excerpt.quoted(other) + " match the column "
                + Excerpt.quoted(wanted.name()) + ".";
        return new Problem(
                ErrorCode.MALFORMED_BODY,
                fault + " Rename or remove one of them.",
                List.of(new RowError(row, wanted.name(), null, fault)));
    }

    public static String listed(List<String> names) {
        return names.stream().limit(NAMES_IN_A_MESSAGE).map(Excerpt::quoted).collect(Collectors.joining(", "))
                + (names.size() > NAMES_IN_A_MESSAGE ? " and " + (names.size() - NAMES_IN_A_MESSAGE) + " more" : "");
    }
}
