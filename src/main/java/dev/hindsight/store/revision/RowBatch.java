package dev.hindsight.store.revision;

import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.value.Values;
import dev.hindsight.store.VersionLayout;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Version rows up to a number and a weight, and whether more follow them. */
public final class RowBatch {

    /** A batch has room for two rows whatever they weigh, so that a reader of pairs always gets a pair. */
    private static final int MIN_ROWS = 2;

    private static final long ROW_BYTES = 400;

    private final List<VersionRow> rows = new ArrayList<>();
    private final int maxRows;
    private long room;
    private boolean hasMore;

    RowBatch(int maxRows, long maxWeight) {
        this.maxRows = maxRows;
        room = maxWeight;
    }

    public static long weightOf(VersionRow row) {
        return ROW_BYTES + row.version().cells().weight();
    }

    /** The most that any row can weigh, in a dimension whose widest row has so many bytes. */
    public static long maxWeightOf(Definition definition, long widestRow) {
        return ROW_BYTES + Values.weightOf(0L) * definition.cells().size() + Character.BYTES * widestRow;
    }

    public List<VersionRow> rows() {
        return rows;
    }

    public boolean hasMore() {
        return hasMore;
    }

    /** How many rows a query must give to fill the batch, and to show that there are more. */
    int wanted() {
        return maxRows - rows.size() + 1;
    }

    boolean take(ResultSet result, VersionLayout layout) throws SQLException {
        hasMore = rows.size() == maxRows || (room <= 0 && rows.size() >= MIN_ROWS);
        if (!hasMore) {
            VersionRow row = layout.read(result);
            rows.add(row);
            room -= weightOf(row);
        }
        return !hasMore;
    }
}
