package dev.hindsight.remote.read;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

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
        var rows = new MeasuredQuery(query, fields);
        if (!rows.canHaveLongRows()) {
            ResultSet result = session.stream(query, rowsPerFetch);
            return new RemoteRows(session, result, fields, result::next);
        }
        ResultSet result = session.stream(padded(rows), rowsPerFetch);
        return new RemoteRows(session, result, fields, () -> nextWithData(result));
    }

    private static RemoteSql padded(MeasuredQuery rows) {
        return rows.selectAll()
                .selecting("*, generate_series(0, " + rows.size() + " / " + BYTES_PER_PADDING_ROW + ") as padding")
                .selecting(rows.eachField("case padding when 0 then c%d end"::formatted) + ", padding");
    }

    private boolean nextWithData(ResultSet result) throws SQLException {
        while (result.next()) {
            if (result.getLong(fields.size() + 1) == 0) {
                return true;
            }
        }
        return false;
    }
}
