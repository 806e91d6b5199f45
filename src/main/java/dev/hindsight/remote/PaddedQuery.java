package dev.hindsight.remote;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Reads a PostgreSQL query in fetches of bounded size. A fetch is asked for as a number of rows, and the driver holds
 * all of them, so a run of wide rows after many narrow ones would fill the heap. Hence the server follows each row with
 * an empty one for every 4 kB that it has: a row of 8 MB then takes up a whole fetch, and narrow rows cost nothing extra.
 */
record PaddedQuery(RemoteSql query, List<ResultField> fields) {

    private static final int BYTES_PER_FETCH = 8 << 20;
    private static final int BYTES_PER_PADDING_ROW = 4096;

    /** About what the driver takes for a short value. */
    private static final int BYTES_PER_FIELD = 48;

    RemoteRows open(RemoteSession session) throws SQLException {
        int rowsPerFetch = BYTES_PER_FETCH / (BYTES_PER_PADDING_ROW + BYTES_PER_FIELD * fields.size());
        List<ResultField> unbounded =
                fields.stream().filter(PaddedQuery::canBeLong).toList();
        if (unbounded.isEmpty()) {
            ResultSet result = session.stream(query, rowsPerFetch);
            return new RemoteRows(session, result, fields, result::next);
        }
        ResultSet result = session.stream(paddedFor(unbounded), rowsPerFetch);
        return new RemoteRows(session, result, fields, () -> nextWithData(result));
    }

    /** Fields go by position, since their names may repeat. With the offset, no expression is computed twice. */
    private RemoteSql paddedFor(List<ResultField> unbounded) {
        String size = join(unbounded, "coalesce(octet_length(c%d::text), 0)::bigint"::formatted, " + ");
        return query.selecting("*")
                .followedBy("(" + join(fields, "c%d"::formatted, ", ") + ") offset 0")
                .selecting("*, generate_series(0, (" + size + ") / " + BYTES_PER_PADDING_ROW + ") as padding")
                .selecting(join(fields, "case padding when 0 then c%d end"::formatted, ", ") + ", padding");
    }

    private boolean nextWithData(ResultSet result) throws SQLException {
        while (result.next()) {
            if (result.getLong(fields.size() + 1) == 0) {
                return true;
            }
        }
        return false;
    }

    private static boolean canBeLong(ResultField field) {
        return !(field.isExactNumber()
                || field.isFloatingPoint()
                || field.isDateOrTimestamp()
                || List.of("bool", "uuid").contains(field.typeName()));
    }

    private static String join(List<ResultField> fields, Function<Integer, String> byPosition, String separator) {
        return fields.stream().map(ResultField::position).map(byPosition).collect(Collectors.joining(separator));
    }
}
