package dev.hindsight.remote.read;

import dev.hindsight.remote.DatabaseKind;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

final class SqlServerDialect extends SqlDialect {

    /** It has no read-only transactions, and needs no semicolon between statements. These words are all reserved. */
    private static final SelectStatement.Syntax SYNTAX = new SelectStatement.Syntax(
            """
            '[^']*+' | "[^"]*+" | \\[(?:[^\\]]++|]])*+] | --[^\\r\\n]*+
            """,
            Set.of(("? into insert update delete truncate create alter drop grant revoke deny exec execute commit"
                            + " rollback backup restore dbcc kill reconfigure shutdown updatetext writetext")
                    .split(" ", -1)),
            "?");

    /** The driver's own number for that isolation level. */
    private static final int TRANSACTION_SNAPSHOT = 0x1000;

    @Override
    DatabaseKind kind() {
        return DatabaseKind.SQL_SERVER;
    }

    /** FOR JSON refuses the types that are written in .NET, so they go as their bytes. */
    @Override
    public String digest(List<ResultField> fields) {
        return fields.stream()
                .map(field -> (isDotNetType(field) ? "cast(%s as varbinary(max)) as c%d" : "%s as c%d")
                        .formatted(quote(field.name()), field.position()))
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

    @Override
    SelectStatement.Syntax syntax() {
        return SYNTAX;
    }

    /**
     * By default a scan locks one row at a time, and misses a row that another session moves behind it. Row versions
     * prevent that where the database keeps them. Elsewhere only locks can, and writers then wait for the read.
     */
    @Override
    void isolateFromWriters(RemoteSession session) throws SQLException {
        int level;
        try (PreparedStatement statement = session.prepare(
                RemoteSql.of(
                        "select snapshot_isolation_state, is_read_committed_snapshot_on from sys.databases where name = db_name()"))) {
            ResultSet database = statement.executeQuery();
            boolean isListed = database.next();
            if (isListed && database.getInt(1) == 1) {
                level = TRANSACTION_SNAPSHOT;
            } else if (isListed && database.getBoolean(2)) {
                level = Connection.TRANSACTION_READ_COMMITTED;
            } else {
                level = Connection.TRANSACTION_SERIALIZABLE;
            }
        }
        // The question has begun a transaction, and one that has begun cannot become a snapshot.
        session.connection().rollback();
        session.connection().setTransactionIsolation(level);
    }

    @Override
    public boolean showsUncommittedRows() {
        return true;
    }

    @Override
    void beginReadingUncommitted(RemoteSession session) throws SQLException {
        session.connection().setTransactionIsolation(Connection.TRANSACTION_READ_UNCOMMITTED);
    }

    @Override
    String clockQuery() {
        return "select sysutcdatetime(), sysdatetime()";
    }

    /** The server's own name for a rowversion is timestamp. */
    @Override
    Optional<String> lowestActiveVersion(RemoteSession session, ResultField field) throws SQLException {
        if (!field.typeName().equals("timestamp")) {
            return Optional.empty();
        }
        return session
                .list("select min_active_rowversion()", row -> HexFormat.of().formatHex(row.getBytes(1)))
                .stream()
                .findFirst();
    }

    @Override
    RemoteRows read(RemoteSession session, RemoteSql query, RemoteRows.Reader reader) throws SQLException {
        ResultSet result = session.prepare(query).executeQuery();
        return new RemoteRows(session, result, ResultField.allOf(result.getMetaData()), result::next);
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
