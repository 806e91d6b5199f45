package dev.hindsight.remote.read;

import dev.hindsight.remote.DatabaseKind;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

final class SqlServerSession extends RemoteSession {

    /** The driver's own number for that isolation level. */
    private static final int TRANSACTION_SNAPSHOT = 0x1000;

    SqlServerSession(Connection connection, SourceSettings settings) {
        super(DatabaseKind.SQL_SERVER, connection, settings);
    }

    @Override
    public String digest(List<ResultField> fields) {
        return digestOf(fields);
    }

    /** FOR JSON refuses the types that are written in .NET, so they go as their bytes. */
    static String digestOf(List<ResultField> fields) {
        return fields.stream()
                .map(field -> (isDotNetType(field) ? "cast(%s as varbinary(max)) as c%d" : "%s as c%d")
                        .formatted(DatabaseKind.SQL_SERVER.quote(field.name()), field.position()))
                .collect(Collectors.joining(
                        ", ",
                        "convert(char(64), hashbytes('SHA2_256', (select ",
                        " for json path, include_null_values)), 2)"));
    }

    @Override
    public boolean holdsInstants(ResultField field) {
        return field.typeName().equals("datetimeoffset");
    }

    /** A datetime counts in thirds of ten milliseconds, and is read rounded: .007 is stored as .00666. */
    @Override
    public String parameterFor(ResultField field) {
        return field.typeName().equals("datetime") ? "cast(? as datetime)" : "?";
    }

    /**
     * By default a scan locks one row at a time, and misses a row that another session moves behind it. Row versions
     * prevent that where the database keeps them. Elsewhere only locks can, and writers then wait for the read.
     */
    @Override
    public void beginReadingEveryRow(ZoneId zone) throws SQLException {
        int level = list(
                        "select snapshot_isolation_state, is_read_committed_snapshot_on from sys.databases where name = db_name()",
                        SqlServerSession::levelThatMissesNoRow)
                .stream()
                .findFirst()
                .orElse(Connection.TRANSACTION_SERIALIZABLE);
        // The question has begun a transaction, and one that has begun cannot become a snapshot.
        rollback();
        connection().setTransactionIsolation(level);
    }

    private static int levelThatMissesNoRow(ResultSet database) throws SQLException {
        if (database.getInt(1) == 1) {
            return TRANSACTION_SNAPSHOT;
        }
        return database.getBoolean(2) ? Connection.TRANSACTION_READ_COMMITTED : Connection.TRANSACTION_SERIALIZABLE;
    }

    @Override
    public boolean showsUncommittedRows() {
        return true;
    }

    @Override
    public void beginReadingUncommitted() throws SQLException {
        connection().setTransactionIsolation(Connection.TRANSACTION_READ_UNCOMMITTED);
    }

    @Override
    String clockQuery() {
        return "select sysutcdatetime(), sysdatetime()";
    }

    /** The server's own name for a rowversion is timestamp. */
    @Override
    public Optional<String> lowestActiveVersion(ResultField field) throws SQLException {
        if (!field.typeName().equals("timestamp")) {
            return Optional.empty();
        }
        return list("select min_active_rowversion()", row -> HexFormat.of().formatHex(row.getBytes(1))).stream()
                .findFirst();
    }

    @Override
    public RemoteRows read(RemoteSql query, RemoteRows.Reader reader) throws SQLException {
        ResultSet result = prepare(query).executeQuery();
        return new RemoteRows(this, result, ResultField.allOf(result.getMetaData()), result::next);
    }

    @Override
    Getter getter(ResultField field) {
        return holdsInstants(field)
                ? row -> row.getObject(field.position(), OffsetDateTime.class)
                : super.getter(field);
    }

    /** The driver calls any such type but the two spatial ones a VARBINARY. FOR JSON does take a hierarchyid. */
    private static boolean isDotNetType(ResultField field) {
        return Set.of("geography", "geometry").contains(field.typeName())
                || (field.type() == Types.VARBINARY
                        && !Set.of("varbinary", "hierarchyid").contains(field.typeName()));
    }
}
