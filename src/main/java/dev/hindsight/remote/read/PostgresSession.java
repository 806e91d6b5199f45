package dev.hindsight.remote.read;

import dev.hindsight.remote.DatabaseKind;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Objects;
import java.util.Set;

final class PostgresSession extends RemoteSession {

    /**
     * A transaction locks its virtual id from its start, before it has a real one, and any role may see that lock.
     * Sessions without a user, such as autovacuum's, write no rows. Hindsight's own are left out, since the run's load
     * is one of them if the source shares its database.
     */
    private static final String OPEN_TRANSACTIONS = """
            select pid || ' ' || virtualxid, false from pg_catalog.pg_locks join pg_catalog.pg_stat_activity using (pid)
            where locktype = 'virtualxid' and mode = 'ExclusiveLock' and datname = current_database()
              and usesysid is not null and pid <> pg_backend_pid()
              and application_name not in ('hindsight', 'hindsight source')
            union all
            select transaction::text, true from pg_catalog.pg_prepared_xacts where database = current_database()
            """;

    /** An identity's sequence depends on its column, and a default that calls nextval depends on its sequence. */
    private static final String SEQUENCE_CACHES = """
            select seqcache from pg_catalog.pg_sequence, pg_catalog.pg_attribute
            where attrelid = cast(? as regclass) and attname = ? and seqrelid in (
                select objid from pg_catalog.pg_depend where (refobjid, refobjsubid) = (attrelid, attnum)
                union all
                select refobjid from pg_catalog.pg_depend join pg_catalog.pg_attrdef on pg_attrdef.oid = objid
                where (adrelid, adnum) = (attrelid, attnum))
            """;

    PostgresSession(Connection connection, SourceSettings settings) {
        super(DatabaseKind.POSTGRESQL, connection, settings);
    }

    @Override
    public String digest(List<ResultField> fields) {
        return "encode(sha256(convert_to(row(" + namesOf(fields) + ")::text, 'UTF8')), 'hex')";
    }

    @Override
    public boolean holdsInstants(ResultField field) {
        return field.typeName().equals("timestamptz");
    }

    @Override
    public boolean showsUncommittedRows() {
        return false;
    }

    @Override
    public void beginReading(ZoneId zone) throws SQLException {
        executePlain("set transaction read only");
        setZoneAndTimeout(zone);
    }

    @Override
    public void beginWriting(ZoneId zone) throws SQLException {
        setZoneAndTimeout(zone);
    }

    /** The driver overrides the server's TimeZone in each session. The log's zone is the same, unless one was changed. */
    @Override
    String clockQuery() {
        return "select timezone('UTC', now), timezone(current_setting('log_timezone'), now) from clock_timestamp() now";
    }

    /** A standby does not know of a transaction that has yet to write. */
    @Override
    public boolean listsOpenTransactions() throws SQLException {
        return list("select pg_is_in_recovery()", row -> row.getBoolean(1)).contains(false);
    }

    @Override
    public Set<OpenTransaction> openTransactions() throws SQLException {
        return Set.copyOf(list(OPEN_TRANSACTIONS, row -> new OpenTransaction(row.getString(1), row.getBoolean(2))));
    }

    @Override
    public boolean isFromCachedSequence(RemoteTable table, ResultField field) throws SQLException {
        return list(SEQUENCE_CACHES, row -> row.getLong(1), table.sql(), field.name()).stream()
                .anyMatch(cache -> cache > 1);
    }

    @Override
    public List<ResultField> describe(RemoteSql query) throws SQLException {
        try (PreparedStatement statement = prepare(query)) {
            return ResultField.allOf(Objects.requireNonNull(statement.getMetaData()));
        }
    }

    @Override
    public RemoteRows read(RemoteSql query, RemoteRows.Reader reader) throws SQLException {
        return new PaddedQuery(query, describe(query)).open(this);
    }

    /** All but a time goes without a type, so that it takes its column's, be that a boolean, a uuid or an enum. */
    @Override
    void bind(PreparedStatement statement, int position, Object value) throws SQLException {
        if (value instanceof byte[] || value instanceof Temporal) {
            statement.setObject(position, value);
        } else {
            String text = value instanceof BigDecimal number ? number.toPlainString() : value.toString();
            statement.setObject(position, text, Types.OTHER);
        }
    }

    @Override
    Getter getter(ResultField field) {
        return switch (field.typeName()) {
            case "timestamptz" -> row -> row.getObject(field.position(), OffsetDateTime.class);
            // The driver would make a double of money.
            case "money", "bit" -> row -> row.getString(field.position());
            default -> super.getter(field);
        };
    }

    /** The driver would leave the session in the JVM's zone. An offset goes as hours, since text has POSIX's sign. */
    private void setZoneAndTimeout(ZoneId zone) throws SQLException {
        execute(RemoteSql.of(
                "select set_config('TimeZone', ?, true), set_config('statement_timeout', ?, true)",
                zone.normalized() instanceof ZoneOffset offset
                        ? String.valueOf(offset.getTotalSeconds() / 3600.0)
                        : zone.getId(),
                stallTimeout().toMillis()));
    }
}
