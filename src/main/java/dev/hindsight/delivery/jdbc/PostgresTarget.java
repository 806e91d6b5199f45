package dev.hindsight.delivery.jdbc;

import dev.hindsight.delivery.rows.Extent;
import dev.hindsight.delivery.rows.RelationColumn;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.remote.DatabaseKind;
import dev.hindsight.remote.TargetTimeouts;
import dev.hindsight.store.CopyBuffer;
import dev.hindsight.store.Sql;
import java.sql.Connection;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

final class PostgresTarget extends TransactionalDdlTarget {

    private static final String TABLE = """
            select coalesce((select conname from pg_constraint where conrelid = class.oid and contype = 'p'), ''),
                   concat(class.oid, '/', class.relfilenode)
            from pg_class class join pg_namespace schema on schema.oid = relnamespace
            where nspname = ? and relname = ?
            """;

    private static final String COLUMNS = """
            select attname, format_type(atttypid, atttypmod), coalesce(col_description(attrelid, attnum), ''),
                   exists (select from pg_depend
                           where classid = 'pg_rewrite'::regclass and refclassid = 'pg_class'::regclass
                               and refobjid = attrelid and refobjsubid = attnum)
            from pg_attribute join pg_class class on class.oid = attrelid join pg_namespace schema on schema.oid = relnamespace
            where nspname = ? and relname = ? and attnum > 0 and not attisdropped
            """;

    PostgresTarget() {
        super(DatabaseKind.POSTGRESQL);
    }

    /** The idle timeout frees the locks of an instance whose host has vanished. */
    @Override
    List<String> sessionSettings(TargetTimeouts timeouts) {
        return List.of(
                "set local application_name = 'hindsight target'",
                "set local jit = off",
                "set local lock_timeout = " + timeouts.lockTimeout().toMillis(),
                "set local statement_timeout = " + timeouts.statementTimeout().toMillis(),
                "set local idle_in_transaction_session_timeout = "
                        + timeouts.stallTimeout().toMillis());
    }

    @Override
    String defaultSchema() {
        return "select current_schema()";
    }

    @Override
    String textCollation() {
        return quote("default");
    }

    @Override
    boolean tryLock(TargetSession session, long lock) {
        return session.text("select 1 where pg_try_advisory_xact_lock(?)", lock).isPresent();
    }

    @Override
    void unlock(TargetSession session, long lock) {}

    @Override
    Optional<FoundTable> find(TargetSession session, QualifiedName table) {
        return describe(session, table, COLUMNS, TABLE, table.schema(), table.name());
    }

    @Override
    String type(RelationColumn column, Digits digits, String presentType) {
        return switch (column.type()) {
            case JSON -> "jsonb";
            case TIMESTAMP -> "timestamp with time zone";
            default -> Sql.type(column.type());
        };
    }

    @Override
    String createBookmarks(QualifiedName table) {
        return "create table %s (table_name text primary key, revision bigint not null, state text not null)"
                .formatted(quote(table));
    }

    /** The fill factor leaves room to close a version within its page. */
    @Override
    String tableOptions() {
        return "with (fillfactor = 90)";
    }

    @Override
    String rename(QualifiedName table, String from, String to) {
        return "alter table %s rename column %s to %s".formatted(quote(table), quote(from), quote(to));
    }

    /** The column needs no conversion, since all its values are written afterwards. */
    @Override
    String retype(TargetColumn column) {
        return quote(column.name()) + " type " + column.sqlType() + " using null";
    }

    @Override
    String index(QualifiedName table, String name) {
        return quote(table.beside(name));
    }

    @Override
    String label(QualifiedName table, TargetColumn column) {
        return "comment on column %s.%s is '%s'".formatted(quote(table), quote(column.name()), column.label());
    }

    @Override
    String temporary(String name) {
        return "pg_temp.hindsight_" + name;
    }

    @Override
    List<String> createTemporary(String table, String columns, String primaryKey) {
        return List.of(
                "drop table if exists " + table,
                "create temporary table %s (%s) on commit drop".formatted(table, columns));
    }

    @Override
    String stagedType(ColumnType type) {
        return Sql.type(type);
    }

    @Override
    void stage(Connection connection, String table, List<@Nullable Object[]> rows) {
        var buffer = new CopyBuffer();
        for (@Nullable Object[] row : rows) {
            buffer.row(row.length);
            Arrays.stream(row).forEach(buffer::value);
        }
        buffer.copyTo(TargetSession.jdbc(connection), table);
    }

    /** Changes are found by the primary key, whatever the statistics say, so that they cost what changed. */
    @Override
    List<String> beforeWriting(QualifiedName table, Extent extent) {
        return extent == Extent.CHANGES
                ? List.of(
                        "set local enable_hashjoin = off",
                        "set local enable_mergejoin = off",
                        "set local enable_seqscan = off")
                : List.of("set local enable_nestloop = off", "set local work_mem = '64MB'");
    }

    @Override
    String staged(TargetColumn column) {
        return "staged." + column.column().identity() + "::" + column.sqlType();
    }

    @Override
    String differs(TargetColumn column) {
        return "kept." + quote(column.name()) + " is distinct from " + staged(column);
    }

    @Override
    String updateFromStaging(QualifiedName table, String join, Map<String, String> values, String condition) {
        return "update %s kept set %s from %s staged where %s and (%s)"
                .formatted(quote(table), assignments("", values), staging(), join, condition);
    }

    @Override
    String delete(QualifiedName table, String condition) {
        return "delete from %s kept where %s".formatted(quote(table), condition);
    }

    @Override
    String deleteByStaging(QualifiedName table, String join) {
        return "delete from %s kept using %s staged where %s".formatted(quote(table), staging(), join);
    }
}
