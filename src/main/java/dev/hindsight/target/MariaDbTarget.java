package dev.hindsight.target;

import dev.hindsight.model.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** For MySQL too. Each piece of DDL commits, so a table is made, and altered, by one statement. */
final class MariaDbTarget extends TargetDialect {

    private static final Digits LARGEST_DECIMAL = new Digits(35, 30);

    /** A binary collation, since keys that differ in letter case or in an accent are different members. */
    private static final String OPTIONS = "engine = InnoDB default character set utf8mb4 collate utf8mb4_bin";

    /** An index entry holds 3,072 bytes, and a character may take four. */
    private static final int INDEXED_CHARACTERS = 600;

    private static final String TABLE = """
            select coalesce((select max(index_comment) from information_schema.statistics
                             where table_schema = ? and table_name = ? and index_name = 'PRIMARY'), ''),
                   coalesce(cast(create_time as char), '')
            from information_schema.tables where table_schema = ? and table_name = ?
            """;

    private static final String COLUMNS = """
            select column_name, if(data_type in ('decimal', 'datetime', 'tinyint'), column_type, data_type), column_comment, false
            from information_schema.columns where table_schema = ? and table_name = ?
            """;

    @Override
    String quote(String name) {
        return '`' + name.replace("`", "``") + '`';
    }

    /** A strict mode refuses what does not fit. The idle timeout frees the locks of an instance whose host has vanished. */
    @Override
    List<String> sessionSettings(TargetSettings settings) {
        return List.of("""
                set sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION', time_zone = '+00:00', sql_safe_updates = 0,
                    lock_wait_timeout = %1$d, innodb_lock_wait_timeout = %1$d, wait_timeout = %2$d
                """.formatted(
                settings.lockTimeout().toSeconds(), settings.stallTimeout().toSeconds()));
    }

    @Override
    String defaultSchema() {
        return "select database()";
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

    /** The lock outlasts the commit that altering makes. It must name every table and alias that is used under it. */
    @Override
    List<String> alter(QualifiedName table, Alteration alteration, List<TargetColumn> columns, String mark) {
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
        return List.of(
                "lock tables %1$s write, %1$s as kept write, %2$s write"
                        .formatted(quote(table), quote(table.beside(Bookmarks.TABLE))),
                "alter table " + quote(table) + " " + String.join(", ", steps));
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
    String staging() {
        return "`hindsight staging`";
    }

    @Override
    List<String> createStaging(String columns, RelationColumn primaryKey) {
        return List.of(
                "drop temporary table if exists " + staging(),
                "create temporary table %s (%s, primary key (%s)) %s"
                        .formatted(staging(), columns, primaryKey.identity(), OPTIONS));
    }

    /** MySQL's own JSON type would turn decimals into floating point. */
    @Override
    String stagedType(ColumnType type) {
        return switch (type) {
            case TEXT, JSON, DECIMAL -> "longtext";
            case INTEGER -> "bigint";
            case BOOLEAN -> "tinyint(1)";
            case DATE -> "date";
            case TIMESTAMP -> "datetime(6)";
        };
    }

    @Override
    List<String> beforeWriting(QualifiedName table, Extent extent) {
        return List.of();
    }

    @Override
    String staged(TargetColumn column) {
        String value = "staged." + column.column().identity();
        return column.column().type() == ColumnType.DECIMAL ? "cast(" + value + " as " + column.sqlType() + ")" : value;
    }

    /** Even a binary collation ignores trailing spaces. */
    @Override
    String differs(TargetColumn column) {
        return (isText(column) ? "not (cast(kept.%s as binary) <=> cast(%s as binary))" : "not (kept.%s <=> %s)")
                .formatted(quote(column.name()), staged(column));
    }

    private static boolean isText(TargetColumn column) {
        return column.sqlType().equals("longtext");
    }

    @Override
    String update(QualifiedName table, Map<String, String> values, String condition) {
        return "update %s kept set %s where %s".formatted(quote(table), assignments("kept.", values), condition);
    }

    @Override
    String updateFromStaging(QualifiedName table, String join, Map<String, String> values, String condition) {
        return "update %s staged straight_join %s kept on %s set %s where %s"
                .formatted(staging(), quote(table), join, assignments("kept.", values), condition);
    }
}
