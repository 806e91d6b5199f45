package dev.hindsight.source.read;

import dev.hindsight.remote.read.RemoteRows;
import java.sql.SQLException;
import java.util.Set;

/** The whole table, or the query's whole result. */
public final class AllRows implements RowSelection {

    private long rowsRead;

    @Override
    public void read(OpenSource reading) throws SQLException {
        reading.session().beginReadingEveryRow(reading.zone());
        SourceRelation relation = reading.relation();
        RemoteRows rows =
                reading.openUnseen(reading.choosesAmongDuplicates() ? relation.inItsOrder() : relation.select());
        RowFeeder feeder = reading.feeder(rows, rows.fields());
        while (rows.next()) {
            rowsRead = feeder.feed();
        }
    }

    @Override
    public boolean hasNewRows(Set<Long> rejectedRows) {
        return rowsRead > rejectedRows.size();
    }
}
