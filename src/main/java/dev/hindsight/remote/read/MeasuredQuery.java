package dev.hindsight.remote.read;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A PostgreSQL query whose rows the server measures, so that the service never has to hold one to learn its size. */
record MeasuredQuery(RemoteSql query, List<ResultField> fields) {

    boolean canHaveLongRows() {
        return fields.stream().anyMatch(MeasuredQuery::canBeLong);
    }

    /**
     * Selects the query's fields by position, as c1, c2 and so on, since their names may repeat. The offset keeps
     * PostgreSQL from computing one twice.
     */
    RemoteSql selectAll() {
        return query.selecting("*").followedBy("(" + eachField("c%d"::formatted) + ") offset 0");
    }

    /** A row's size in bytes, as an expression over {@link #selectAll}. */
    String size() {
        return fields.stream()
                .filter(MeasuredQuery::canBeLong)
                .map(field -> "coalesce(octet_length(c%d::text), 0)::bigint".formatted(field.position()))
                .collect(Collectors.joining(" + ", "(", ")"));
    }

    String eachField(Function<Integer, String> byPosition) {
        return fields.stream().map(ResultField::position).map(byPosition).collect(Collectors.joining(", "));
    }

    private static boolean canBeLong(ResultField field) {
        return !(field.isExactNumber()
                || field.isFloatingPoint()
                || field.isDateOrTimestamp()
                || List.of("bool", "uuid").contains(field.typeName()));
    }
}
