package dev.hindsight.delivery.jdbc;

import dev.hindsight.delivery.rows.Extent;
import dev.hindsight.delivery.rows.RelationColumn;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.remote.DatabaseKind;
import dev.hindsight.remote.TargetTimeouts;
import java.util.List;
import java.util.Map;
import java.util.Optional;

final class SqlServerTarget extends TransactionalDdlTarget {

    private static final Digits LARGEST_DECIMAL = new Digits(0, 38);

    private static final String TABLE = """
            select coalesce((select name from sys.key_constraints where parent_object_id = o.object_id and type = 'PK'), N''),
                   cast(o.object_id as varchar(20))
            from sys.objects o where o.schema_id = schema_id(?) and o.name = ?
            """;

    private static final String COLUMNS = """
            select c.name,
                   concat(type_name(c.user_type_id), case type_name(c.user_type_id)
                       when 'decimal' then concat('(', c.[precision], ',', c.scale, ')')
                       when 'datetimeoffset' then concat('(', c.scale, ')')
                       when 'nvarchar' then iif(c.max_length = -1, '(max)', concat('(', c.max_length / 2, ')')) end),
                   coalesce(cast(p.value as nvarchar(200)), N''), 0
            from sys.objects o join sys.columns c on c.object_id = o.object_id
            left join sys.extended_properties p
                on p.class = 1 and p.major_id = c.object_id and p.minor_id = c.column_id and p.name = N'hindsight'
            where o.schema_id = schema_id(?) and o.name = ?
            """;

    private static final String TRY_LOCK = """
            set nocount on;
            declare @result int;
            exec @result = sp_getapplock @Resource = ?, @LockMode = 'Exclusive', @LockOwner = 'Session', @LockTimeout = 0;
            select iif(@result >= 0, 1, 0)
            """;

    SqlServerTarget() {
        super(DatabaseKind.SQL_SERVER);
    }

    @Override
    List<String> sessionSettings(TargetTimeouts timeouts) {
        return List.of(
                "set xact_abort on",
                "set lock_timeout " + timeouts.lockTimeout().toMillis());
    }

    @Override
    String defaultSchema() {
        return "select schema_name()";
    }

    @Override
    String textCollation() {
        return "database_default";
    }

    @Override
    boolean tryLock(TargetSession session, long lock) {
        return session.text(TRY_LOCK, "hindsight " + lock).filter("1"::equals).isPresent();
    }

    @Override
    void unlock(TargetSession session, long lock) {
        session.update("exec sp_releaseapplock @Resource = ?, @LockOwner = 'Session'", "hindsight " + lock);
    }

    @Override
    Optional<FoundTable> find(TargetSession session, QualifiedName table) {
        return describe(session, table, COLUMNS, TABLE, table.schema(), table.name());
    }

    /** An index cannot hold {@code nvarchar(max)}. */
    @Override
    String type(RelationColumn column, Digits digits, String presentType) {
        if (column.type() == ColumnType.DECIMAL) {
            return digits.typeFor(column, presentType, LARGEST_DECIMAL);
        }
        String type = stagedType(column.type());
        return column.role() == RelationColumn.Role.INDEXED ? type.replace("(max)", "(4000)") : type;
    }

    @Override
    String createBookmarks(QualifiedName table) {
        return "create table %s (table_name nvarchar(128) primary key, revision bigint not null, state nvarchar(4000) not null)"
                .formatted(quote(table));
    }

    @Override
    String rename(QualifiedName table, String from, String to) {
        return "exec sp_rename %s, %s, 'COLUMN'".formatted(literal(quote(table) + "." + quote(from)), literal(to));
    }

    @Override
    String retype(TargetColumn column) {
        return declaration(column);
    }

    @Override
    String index(QualifiedName table, String name) {
        return quote(name) + " on " + quote(table);
    }

    @Override
    String label(QualifiedName table, TargetColumn column) {
        return "exec sp_addextendedproperty N'hindsight', %s, 'SCHEMA', %s, 'TABLE', %s, 'COLUMN', %s"
                .formatted(
                        literal(column.label()),
                        literal(table.schema()),
                        literal(table.name()),
                        literal(column.name()));
    }

    private static String literal(String text) {
        return "N'" + text.replace("'", "''") + "'";
    }

    @Override
    String temporary(String name) {
        return "#hindsight_" + name;
    }

    @Override
    List<String> createTemporary(String table, String columns, String primaryKey) {
        return List.of(
                "drop table if exists " + table,
                "create table %s (%s, primary key (%s))".formatted(table, columns, primaryKey));
    }

    @Override
    String stagedType(ColumnType type) {
        return switch (type) {
            case TEXT, JSON, DECIMAL -> "nvarchar(max)";
            case INTEGER -> "bigint";
            case BOOLEAN -> "bit";
            case DATE -> "date";
            case TIMESTAMP -> "datetimeoffset(6)";
        };
    }

    /** A reader without row versions sees whatever is committed as it goes, so it must wait for the whole write. */
    @Override
    List<String> beforeWriting(QualifiedName table, Extent extent) {
        return List.of(
                "declare @any int; select top (1) @any = 1 from %s with (tablockx, holdlock)".formatted(quote(table)));
    }

    /** {@code except} takes two nulls as equal. Text goes as bytes, since a collation may take 'a' for 'A'. */
    @Override
    String differs(TargetColumn column) {
        return (column.sqlType().startsWith("nvarchar")
                        ? "exists (select cast(kept.%s as varbinary(max)) except select cast(%s as varbinary(max)))"
                        : "exists (select kept.%s except select %s)")
                .formatted(quote(column.name()), staged(column));
    }

    @Override
    String update(QualifiedName table, Map<String, String> values, String condition) {
        return "update kept set %s from %s kept where %s".formatted(assignments("", values), quote(table), condition);
    }

    @Override
    String updateFromStaging(QualifiedName table, String join, Map<String, String> values, String condition) {
        return "update kept set %s from %s kept join %s staged on %s where %s"
                .formatted(assignments("", values), quote(table), staging(), join, condition);
    }
}
