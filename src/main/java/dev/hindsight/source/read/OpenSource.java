package dev.hindsight.source.read;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.load.options.LoadOptions;
import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.remote.TableName;
import dev.hindsight.remote.read.RemoteRows;
import dev.hindsight.remote.read.RemoteSession;
import dev.hindsight.remote.read.RemoteSql;
import dev.hindsight.remote.read.RemoteTable;
import dev.hindsight.remote.read.ResultField;
import dev.hindsight.remote.read.SelectStatement;
import java.sql.SQLException;
import java.time.Clock;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;

/**
 * A source that is open for one run: the session with its database, and the load that takes its rows.
 *
 * @param dimension as it is in the turn
 */
public record OpenSource(
        Run run, Dimension dimension, LoadSettings settings, RemoteSession session, LoadIntake intake, Clock clock) {

    public ZoneId zone() {
        return dimension.definition().timeZone();
    }

    public Definition definitionOfRows() {
        return settings.definitionOfRows(dimension.definition(), dimension.lastColumnId());
    }

    public SourceRelation relation() throws SQLException {
        String query = run.source().definition().query();
        if (query == null) {
            return table();
        }
        SelectStatement select = SelectStatement.parse(query, session.kind());
        return new SourceRelation.Query(select.on(run.businessDate().orElse(run.today())), session);
    }

    public SourceRelation.Table table() throws SQLException {
        TableName name =
                TableName.parse(Objects.requireNonNull(run.source().definition().table()));
        return new SourceRelation.Table(RemoteTable.describe(session, name), session);
    }

    /** Whether the order of the rows matters to the load. */
    public boolean choosesAmongDuplicates() {
        LoadOptions.Duplicates duplicates = settings.options().duplicates();
        return duplicates != null && duplicates != LoadOptions.Duplicates.REFUSE;
    }

    public RemoteRows open(RemoteSql select) throws SQLException {
        return session.read(select, new RemoteRows.Reader(zone(), intake::isKey));
    }

    /** Feeds the load with these of the result's fields. */
    public RowFeeder feeder(RemoteRows rows, List<ResultField> fields) {
        return new RowFeeder(intake, rows, fields, List.of());
    }
}
