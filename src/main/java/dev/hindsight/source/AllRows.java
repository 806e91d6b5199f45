package dev.hindsight.source;

import dev.hindsight.remote.RemoteRows;
import java.sql.SQLException;

/** The whole table, or the query's whole result. */
final class AllRows implements RunRows {

    @Override
    public void read(Reading reading) throws SQLException {
        reading.session().beginReadingEveryRow(reading.zone());
        SourceRelation relation = reading.relation();
        RemoteRows rows =
                reading.openUnseen(reading.choosesAmongDuplicates() ? relation.inItsOrder() : relation.select());
        RowFeeder feeder = reading.feeder(rows, rows.fields());
        while (rows.next()) {
            feeder.feed(feeder.cells());
        }
    }
}
