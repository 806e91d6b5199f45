package dev.hindsight.delivery.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hindsight.delivery.rows.Extent;
import dev.hindsight.delivery.rows.RelationColumn;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.JsonValue;
import dev.hindsight.remote.DatabaseKind;
import dev.hindsight.remote.TargetTimeouts;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Targets in MariaDB and MySQL. Each piece of DDL commits, so a table is made, and altered, by one statement. */
final class MariaDbTarget extends TargetDialect {

    private static final Digits LARGEST_DECIMAL = new Digits(35, 30);

    /**
     * The collations are MariaDB's and MySQL's. Both are binary and pad nothing, since keys that differ in letter case, in an accent or
     * in a trailing space are different members.
     */
    private static final String SERVER = """
            select min(collation_name), @@max_allowed_packet from information_schema.collations
            where collation_name in ('utf8mb4_nopad_bin', 'utf8mb4_0900_bin')
            """;

    private static final String OPTIONS = "engine = InnoDB default character set utf8mb4 collate utf8mb4_bin";
    private static final String TEXT = "longtext";

    /** The room in a packet for a value of a fixed size, or for what surrounds a text. */
    private static final int BYTES_AROUND_VALUE = 64;

    /** An index entry holds 3,072 bytes, and a character may take four. */
    private static final int INDEXED_CHARACTERS = 600;

    private static final String TABLE = """
            select coalesce((select max(index_comment) from information_schema.statistics
                             where table_schema = ? and table_name = ? and index_name = 'PRIMARY'), ''),
                   coalesce(cast(create_time as char), '')
            from information_schema.tables where table_schema = ? and table_name = ?
            """;

    private static final String COLUMNS = """
            select column_name,
                   concat_ws(' collate ', if(data_type in ('decimal', 'datetime', 'tinyint'), column_type, data_type), collation_name),
                   column_comment, false
            from information_schema.columns where table_schema = ? and table_name = ?
            """;

    private final String collation;
    private final long maxPacket;

    private MariaDbTarget(String collation, long maxPacket) {
        super(DatabaseKind.MARIADB);
        this.collation = collation;
        this.maxPacket = maxPacket;
    }

    static MariaDbTarget on(TargetSession session) {
        return session.list(SERVER, (server, number) -> {
                    String collation = server.getString(1);
                    if (collation == null) {
                        throw ErrorCode.INVALID_DEFINITION.problem(
                                "This server has no collation that tells a key from the same"
                                        + " key with a trailing space. A target needs MariaDB 10.2, MySQL 8.0.17, or a later version.");
                    }
                    return new MariaDbTarget(collation, server.getLong(2));
                })
                .get(0);
    }

    /** A strict mode refuses what does not fit. The idle timeout frees the locks of an instance whose host has vanished. */
    @Override
    List<String> sessionSettings(TargetTimeouts timeouts) {
        return List.of("""
                set sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION', time_zone = '+00:00', sql_safe_updates = 0,
                    lock_wait_timeout = %1$d, innodb_lock_wait_timeout = %1$d, wait_timeout = %2$d
                """.formatted(
                timeouts.lockTimeout().toSeconds(), timeouts.stallTimeout().toSeconds()));
    }

    @Override
    String defaultSchema() {
        return "select database()";
    }

    @Override
    String textCollation() {
        return collation;
    }

    /** A temporary table, and an alias in a delete, need a current database. */
    @Override
    List<String> enter(String schema) {
        return List.of("use " + quote(schema));
    }

    @Override
    boolean tryLock(TargetSession session, long lock) {
        return session.text("select get_lock(?, 0)", "hindsight " + lock)
                .filter("1"::equals)
                .isPresent();
    }

    @Override
    void unlock(TargetSession session, long lock) {
        session.text("select release_lock(?)", "hindsight " + lock);
    }

    @Override
    Optional<FoundTable> find(TargetSession session, QualifiedName table) {
        return describe(session, table, COLUMNS, TABLE, table.schema(), table.name(), table.schema(), table.name());
    }

    @Override
    String type(RelationColumn column, Digits digits, String presentType) {
        return column.type() == ColumnType.DECIMAL
                ? digits.typeFor(column, presentType, LARGEST_DECIMAL)
                : stagedType(column.type());
    }

    @Override
    String createBookmarks(QualifiedName table) {
        return "create table %s (table_name varchar(64) primary key, revision bigint not null, state text not null) %s"
                .formatted(quote(table), OPTIONS);
    }

    @Override
    List<String> create(QualifiedName table, List<TargetColumn> columns, String mark) {
        return List.of("create table %s (%s, primary key (%s) comment '%s', %s) %s"
                .formatted(
                        quote(table),
                        commaSeparated(columns, this::declaration),
                        primaryKey(columns),
                        mark,
                        index(columns, mark),
                        OPTIONS));
    }

    /**
     * The lock outlasts the commit that altering makes. It must name every table and alias that is used under it. So there
     * is none if the user's own tables are among those, since the server would end that user's transaction as a deadlock.
     */
    @Override
    List<String> alter(
            QualifiedName table,
            Alteration alteration,
            List<TargetColumn> columns,
            String mark,
            boolean usesOtherTables) {
        List<String> steps = new ArrayList<>();
        alteration.dropped().forEach(column -> steps.add("drop column " + quote(column.name())));
        for (Alteration.Change change : alteration.changed()) {
            steps.add("change column " + quote(change.from().name()) + " " + declaration(change.to()));
        }
        alteration.added().forEach(column -> steps.add("add column " + declaration(column)));
        if (alteration.needsNewIndex()) {
            steps.add("drop index " + quote(mark + "_key"));
            steps.add("add " + index(columns, mark));
        }
        String lock = "lock tables %1$s write, %1$s as kept write, %2$s write"
                .formatted(quote(table), quote(table.beside(BookmarkTable.NAME)));
        String alter = "alter table " + quote(table) + " " + String.join(", ", steps);
        return usesOtherTables ? List.of(alter) : List.of(lock, alter);
    }

    private String declaration(TargetColumn column) {
        return "%s %s%s comment '%s'"
                .formatted(
                        quote(column.name()),
                        column.sqlType(),
                        column.is(RelationColumn.Role.PRIMARY_KEY) ? " not null" : "",
                        column.label());
    }

    private String index(List<TargetColumn> columns, String mark) {
        List<TargetColumn> indexed = having(RelationColumn.Role.INDEXED, columns);
        String prefix = "(" + INDEXED_CHARACTERS / indexed.size() + ")";
        return "index %s (%s)"
                .formatted(
                        quote(mark + "_key"),
                        commaSeparated(indexed, column -> quote(column.name()) + (isText(column) ? prefix : "")));
    }

    @Override
    String temporary(String name) {
        return quote("hindsight " + name);
    }

    @Override
    List<String> createTemporary(String table, String columns, String primaryKey) {
        return List.of(
                "drop temporary table if exists " + table,
                "create temporary table %s (%s, primary key (%s)) %s".formatted(table, columns, primaryKey, OPTIONS));
    }

    /** MySQL's own JSON type would turn decimals into floating point. */
    @Override
    String stagedType(ColumnType type) {
        return switch (type) {
            case TEXT, JSON, DECIMAL -> TEXT + " collate " + collation;
            case INTEGER -> "bigint";
            case BOOLEAN -> "tinyint(1)";
            case DATE -> "date";
            case TIMESTAMP -> "datetime(6)";
        };
    }

    /** The server hangs up on a packet that is too large. So rows go in lots that fit, and a larger row goes alone. */
    @Override
    void stage(Connection connection, String table, List<@Nullable Object[]> rows) throws SQLException {
        int from = 0;
        long bytes = 0;
        for (int at = 0; at < rows.size(); at++) {
            long more = bytesOf(rows.get(at));
            if (at > from && bytes + more > maxPacket) {
                stageLot(connection, table, rows.subList(from, at), bytes);
                from = at;
                bytes = 0;
            }
            bytes += more;
        }
        stageLot(connection, table, rows.subList(from, rows.size()), bytes);
    }

    /** A row that seems too large is tried all the same, since the driver may not have to escape it. */
    private void stageLot(Connection connection, String table, List<@Nullable Object[]> rows, long bytes)
            throws SQLException {
        try {
            super.stage(connection, table, rows);
        } catch (SQLException failure) {
            if (bytes <= maxPacket) {
                throw failure;
            }
            throw ErrorCode.LIMIT_EXCEEDED.problem("A version takes about " + bytes + " bytes, and max_allowed_packet"
                    + " of the target's server is " + maxPacket + ". Raise that setting there.");
        }
    }

    /** The row's size in a packet: in UTF-8, with its quotes and backslashes escaped. */
    private static long bytesOf(@Nullable Object[] row) {
        long bytes = (long) BYTES_AROUND_VALUE * row.length;
        for (Object value : row) {
            if (value instanceof String || value instanceof JsonValue || value instanceof BigDecimal) {
                for (byte each : text(value).getBytes(UTF_8)) {
                    bytes += each == '\'' || each == '"' || each == '\\' ? 2 : 1;
                }
            }
        }
        return bytes;
    }

    @Override
    List<String> beforeWriting(QualifiedName table, Extent extent) {
        return List.of();
    }

    @Override
    String differs(TargetColumn column) {
        return "not (kept.%s <=> %s)".formatted(quote(column.name()), staged(column));
    }

    private static boolean isText(TargetColumn column) {
        return column.sqlType().startsWith(TEXT);
    }

    @Override
    String updateFromStaging(QualifiedName table, String join, Map<String, String> values, String condition) {
        return "update %s staged straight_join %s kept on %s set %s where %s"
                .formatted(staging(), quote(table), join, assignments("kept.", values), condition);
    }
}
