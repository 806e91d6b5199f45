package dev.hindsight.delivery.jdbc;

import dev.hindsight.delivery.rows.Extent;
import dev.hindsight.delivery.rows.RelationColumn;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.remote.DatabaseKind;
import dev.hindsight.remote.TargetTimeouts;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How writing differs between the kinds of database. In a statement, the target's table is called {@code kept}, and the
 * staging table {@code staged}.
 */
abstract sealed class TargetDialect permits TransactionalDdlTarget, MariaDbTarget {

    private final DatabaseKind kind;

    TargetDialect(DatabaseKind kind) {
        this.kind = kind;
    }

    final String quote(String name) {
        return kind.quote(name);
    }

    final String quote(QualifiedName table) {
        return quote(table.schema()) + "." + quote(table.name());
    }

    /** The statements that start each transaction. */
    abstract List<String> sessionSettings(TargetTimeouts timeouts);

    /** A query for the schema of tables that name none. */
    abstract String defaultSchema();

    /** The collation of a target's text, as SQL. */
    abstract String textCollation();

    /** The statements that must run before any other in the schema. */
    List<String> enter(String schema) {
        return List.of();
    }

    /** Takes a lock of this number, unless another session has it. It is held at least until the next commit. */
    abstract boolean tryLock(TargetSession session, long lock);

    /** Frees a lock after a commit, where that has not freed it. */
    abstract void unlock(TargetSession session, long lock);

    abstract Optional<FoundTable> find(TargetSession session, QualifiedName table);

    /** @param presentType that of the table's column, or empty if there is none yet */
    abstract String type(RelationColumn column, Digits digits, String presentType);

    abstract String createBookmarks(QualifiedName table);

    /** The statements that make the table. A kill must leave either no table, or one that has the mark. */
    abstract List<String> create(QualifiedName table, List<TargetColumn> columns, String mark);

    /**
     * The statements that alter the table. They must make readers wait until the commit, since new columns are still
     * empty.
     *
     * @param usesOtherTables whether the rest of the transaction does
     */
    abstract List<String> alter(
            QualifiedName table,
            Alteration alteration,
            List<TargetColumn> columns,
            String mark,
            boolean usesOtherTables);

    /** What SQL calls a table that only this session sees, and that ends with it. */
    abstract String temporary(String name);

    final String staging() {
        return temporary(StagingTable.NAME);
    }

    /** @param columns their declarations, between commas */
    abstract List<String> createTemporary(String table, String columns, String primaryKey);

    /** An SQL type that holds any value of this type. */
    abstract String stagedType(ColumnType type);

    /** The statements that run between filling the staging table and writing from it. */
    abstract List<String> beforeWriting(QualifiedName table, Extent extent);

    /** A staged value in the type of its column. Decimals are staged as text, since their digits are not yet known. */
    String staged(TargetColumn column) {
        String value = "staged." + column.column().identity();
        return column.column().type() == ColumnType.DECIMAL ? "cast(" + value + " as " + column.sqlType() + ")" : value;
    }

    /** A condition that the table's value is not the staged one, byte for byte. */
    abstract String differs(TargetColumn column);

    /** @param values the SQL of each new value, by its column's quoted name */
    String update(QualifiedName table, Map<String, String> values, String condition) {
        return "update %s kept set %s where %s".formatted(quote(table), assignments("", values), condition);
    }

    abstract String updateFromStaging(QualifiedName table, String join, Map<String, String> values, String condition);

    String delete(QualifiedName table, String condition) {
        return "delete kept from %s kept where %s".formatted(quote(table), condition);
    }

    String deleteByStaging(QualifiedName table, String join) {
        return "delete kept from %s kept join %s staged on %s".formatted(quote(table), staging(), join);
    }

    /** Sends values as text, which the database reads exactly, and which no driver moves to another zone or calendar. */
    void stage(Connection connection, String table, List<@Nullable Object[]> rows) throws SQLException {
        String places = String.join(", ", Collections.nCopies(rows.get(0).length, "?"));
        try (PreparedStatement insert =
                connection.prepareStatement("insert into " + table + " values (" + places + ")")) {
            for (@Nullable Object[] row : rows) {
                for (int index = 0; index < row.length; index++) {
                    Object value = row[index];
                    insert.setString(index + 1, value == null ? null : text(value));
                }
                insert.addBatch();
            }
            insert.executeBatch();
        }
    }

    static String text(Object value) {
        if (value instanceof Boolean flag) {
            return flag ? "1" : "0";
        }
        return value instanceof Instant time
                ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time.atOffset(ZoneOffset.UTC))
                : ColumnType.text(value);
    }

    /**
     * Reads a table's description from a catalog.
     *
     * @param columnsQuery takes the table's schema and name, and gives the fields of {@link FoundTable.FoundColumn}
     * @param tableQuery takes the arguments, and gives the table's mark and storage if there is such a table
     */
    static Optional<FoundTable> describe(
            TargetSession session, QualifiedName table, String columnsQuery, String tableQuery, Object... arguments) {
        List<FoundTable.FoundColumn> columns = session.list(
                columnsQuery,
                (row, number) -> new FoundTable.FoundColumn(
                        row.getString(1), row.getString(2), row.getString(3), row.getBoolean(4)),
                table.schema(),
                table.name());
        return session
                .list(
                        tableQuery,
                        (row, number) -> new FoundTable(row.getString(1), row.getString(2), columns),
                        arguments)
                .stream()
                .findFirst();
    }

    static <T> String commaSeparated(Collection<T> items, Function<T, String> sql) {
        return items.stream().map(sql).collect(Collectors.joining(", "));
    }

    static String assignments(String qualifier, Map<String, String> values) {
        return commaSeparated(values.entrySet(), value -> qualifier + value.getKey() + " = " + value.getValue());
    }

    static List<TargetColumn> having(RelationColumn.Role role, List<TargetColumn> columns) {
        return columns.stream().filter(column -> column.is(role)).toList();
    }

    final String primaryKey(List<TargetColumn> columns) {
        return quote(having(RelationColumn.Role.PRIMARY_KEY, columns).get(0).name());
    }
}
