package dev.hindsight.input.spec;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.problem.RowError;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;

/** The refusal of fields that match no column, with the way through that suits them. */
final class UnknownFieldsRefusal {

    private UnknownFieldsRefusal() {}

    static Problem of(long row, List<String> unknown, List<String> fields, RowSpec spec) {
        List<String> unmatched = unknown.stream()
                .filter(field -> spec.followedColumn(field).isEmpty())
                .toList();
        List<String> followed = unknown.stream()
                .flatMap(field -> spec.followedColumn(field).stream())
                .distinct()
                .toList();
        var detail = new StringJoiner(" ");
        if (!unmatched.isEmpty()) {
            // Where no field is known, the names may be values, as in a document by key. An erasure removes them by
            // this wording.
            String opening = unmatched.size() == fields.size() ? "No column matches any of " : "No column matches ";
            detail.add(opening + FieldBinding.listed(unmatched) + ".").add(advice(unmatched, fields, spec));
        }
        if (!followed.isEmpty()) {
            detail.add(
                    "This feed does not say a column that follows a parent: " + Excerpt.of(String.join(", ", followed))
                            + ". List the field in ignoredColumns, or send unknown=ignore. To keep its values where the parent gives none, list the feed in the column's feeds.");
        }
        return new Problem(
                ErrorCode.UNKNOWN_COLUMN,
                detail.toString(),
                unknown.stream()
                        .limit(Problem.MAX_ERRORS)
                        .map(field -> new RowError(
                                row,
                                Excerpt.of(field),
                                null,
                                spec.followedColumn(field).isEmpty()
                                        ? "No column matches this field."
                                        : "This field's column follows a parent."))
                        .toList());
    }

    /** Ignoring the start or the end of a history table's rows would flatten it, so that is never advised. */
    private static String advice(List<String> unknown, List<String> fields, RowSpec spec) {
        boolean events = unknown.contains("payload") || unknown.containsAll(List.of("op", "after"));
        String onEvents = events ? " For Debezium events, send format=debezium." : "";
        if (spec.purpose() instanceof RowSpec.Purpose.Merge) {
            return "Name the member's fields in keyColumns, those of the one that it is merged into in intoColumns, and the time's in fromColumn. For any other, send unknown=ignore."
                    + onEvents;
        }
        List<String> names = fields.stream().map(Excerpt::of).toList();
        List<String> unknownNames = unknown.stream().map(Excerpt::of).toList();
        Optional<HistoryTableFields> history = HistoryTableFields.among(names)
                .filter(found ->
                        unknownNames.contains(found.from()) || unknownNames.contains(Objects.toString(found.to(), "")))
                .or(() -> HistoryTableFields.among(unknownNames));
        if (history.isPresent()) {
            return onHistory(history.get(), unknownNames);
        }
        return (spec.purpose() instanceof RowSpec.Purpose.Import
                        ? "If one is the rows' start, end or surrogate key, name it with fromColumn, toColumn or"
                                + " surrogateKeyColumn. Declare any other as a column or an alias, or list it in ignoredColumns."
                        : "Declare each as a column or an alias, list it in ignoredColumns, or send unknown=ignore.")
                + onEvents;
    }

    private static String onHistory(HistoryTableFields history, List<String> unknown) {
        List<String> ignorable =
                history.toIgnore().stream().filter(unknown::contains).toList();
        return "The rows look like the versions of a history table. To keep their history, send "
                + history.importParameters()
                + (ignorable.isEmpty() ? "." : ", with " + FieldBinding.listed(ignorable) + " in ignoredColumns.")
                + (history.deleted() != null && unknown.contains(history.deleted())
                        ? " Make " + Excerpt.quoted(history.deleted()) + " the deletedColumn."
                        : "")
                + (history.isCertain() ? "" : " If the dates are ordinary values instead, declare them as columns.");
    }
}
