package dev.hindsight.source.read;

import dev.hindsight.input.rows.NativeRows;
import dev.hindsight.input.rows.RawRows;
import dev.hindsight.remote.read.CopiedRecords;
import dev.hindsight.remote.read.RemoteRows;
import dev.hindsight.remote.read.RemoteSql;
import dev.hindsight.remote.read.ResultField;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** The whole table, or the query's whole result. */
public final class AllRows implements RowSelection {

    private long rowsRead;

    @Override
    public void read(OpenSource source) throws SQLException {
        feed(source, begin(source));
    }

    @Override
    public void readRaw(OpenSource source, Consumer<RawRows> raw) throws SQLException {
        RemoteSql select = begin(source);
        List<ResultField> fields = CopiedRecords.canRead(source.session(), select)
                ? source.session().describe(select)
                : List.of();
        // A binary sequence needs the cell that a RowFeeder adds.
        if (fields.isEmpty() || source.intake().sequenceParts(fields).stream().anyMatch(ResultField::isBinary)) {
            feed(source, select);
            return;
        }
        List<String> names = fields.stream().map(ResultField::name).toList();
        NativeRows.Batch typing = source.intake().start(names);
        CopiedRecords.read(
                source.session(),
                select,
                fields,
                source.intake().unusedAmong(names),
                records -> raw.accept(typing.over(records)));
    }

    private static RemoteSql begin(OpenSource source) throws SQLException {
        source.session().beginReadingEveryRow(source.zone());
        return source.choosesAmongDuplicates()
                ? source.relation().inItsOrder()
                : source.relation().select();
    }

    private void feed(OpenSource source, RemoteSql select) throws SQLException {
        RemoteRows rows = source.open(select);
        RowFeeder feeder = source.feeder(rows, rows.fields());
        while (rows.next()) {
            rowsRead = feeder.feed();
        }
    }

    @Override
    public boolean hasNewRows(Set<Long> rejectedRows) {
        return rowsRead > rejectedRows.size();
    }
}
