package dev.hindsight.delivery.facts.sql;

import dev.hindsight.delivery.jdbc.QualifiedName;
import dev.hindsight.delivery.jdbc.TargetColumn;
import dev.hindsight.delivery.jdbc.TargetSession;
import dev.hindsight.model.definition.LetterCase;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.platform.StrictJson;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How the statements on facts differ between the kinds of database. Arguments and results that are text are SQL. */
public abstract sealed class FactDialect permits PostgresFacts, MariaDbFacts {

    /**
     * An index of a table.
     *
     * @param first the name of its first column, or the expression that it starts with
     */
    public record Index(String name, String first, boolean isOfExpression) {}

    /** A column of an index, by its quoted name. */
    public record Field(String name, ColumnType type) {

        public static String names(List<Field> fields) {
            return fields.stream().map(Field::name).collect(Collectors.joining(", "));
        }
    }

    final TargetSession session;

    private final String columnsQuery;
    private final String indexesQuery;

    /**
     * Each query takes a table's schema and name.
     *
     * @param columnsQuery gives {@code name, kind, type, collation, comment, is generated, updates itself}
     * @param indexesQuery gives the fields of an {@link Index}
     */
    FactDialect(TargetSession session, String columnsQuery, String indexesQuery) {
        this.session = session;
        this.columnsQuery = columnsQuery;
        this.indexesQuery = indexesQuery;
    }

    public static FactDialect of(TargetSession session) {
        return switch (session.kind()) {
            case POSTGRESQL -> new PostgresFacts(session);
            case MARIADB -> new MariaDbFacts(session);
            case SQL_SERVER -> throw unsupported();
        };
    }

    public static Problem unsupported() {
        return StrictJson.fault(
                "facts",
                "cannot be kept in SQL Server, where those statements have never been run. Mend them from /rekeys");
    }

    public final TargetSession session() {
        return session;
    }

    /** The table that a partition belongs to, or else the table itself. Empty unless it is a table with transactions. */
    public abstract Optional<QualifiedName> rootOf(QualifiedName table);

    public final List<FactColumn> columnsOf(QualifiedName table) {
        return session.list(columnsQuery, FactDialect::column, table.schema(), table.name());
    }

    public final List<Index> indexesOf(QualifiedName table) {
        return session.list(
                indexesQuery,
                (row, number) -> new Index(row.getString(1), row.getString(2), row.getBoolean(3)),
                table.schema(),
                table.name());
    }

    public abstract String createIndex(String table, String name, List<Field> fields);

    public abstract String dropIndex(QualifiedName table, String name);

    /** The statements that make the planner look rows up by an index, or leave the way to it. */
    public abstract List<String> planning(boolean byIndex);

    /** A statement after which a write soon gives up on a row that another transaction has locked. */
    public abstract String givingWay();

    /** The statements that keep a query's rows in a temporary table, which others are joined to by these fields. */
    abstract List<String> createScratch(String name, String query, List<Field> joinedBy);

    /** The statements that let a scratch table be read in pages, in the order of the field that it is joined by. */
    abstract List<String> ordering(String scratch, Field field);

    /** A statement that sets one column of the facts from the joined table. */
    public abstract String update(
            FactTable facts, String alias, FactColumn key, String value, String joined, String condition);

    /** Such a statement that reads the facts once, and finds each one's row of the joined table, whatever the statistics say. */
    public abstract String updateInOnePass(
            FactTable facts, String alias, FactColumn key, String value, String joined, String condition);

    /** A statement that sets one column of a scratch table, and finds each row's partners in the joined tables in their order. */
    abstract String updateScratch(String table, String column, String value, List<String> joined, String condition);

    /** These statements, made to read no table once for each row of another unless an index serves that, whatever the statistics say. */
    abstract List<String> inOnePass(List<String> statements);

    /** A value of {@link SentRows}, in a type that compares with the target's table. */
    public abstract String received(String value, ColumnType type);

    /** A condition that two values are equal, or both null. */
    public abstract String same(String one, String other);

    /** The value as text that compares as a target's text does, in the letter case if there is one. */
    public abstract String text(String value, @Nullable LetterCase letterCase);

    /** Text as a value that the column's index can be searched for. It may be null if the column cannot hold it. */
    public abstract String searchedIn(FactColumn column, String text);

    public abstract String toInteger(String number);

    /** A column's date or timestamp, or null if it has a day that does not exist. */
    public abstract String validTime(String time);

    /** The date that an integer of eight digits spells, or null. */
    public abstract String dateOf(String integer);

    /** The instant of a local time, by Java's rules for the zone. */
    public abstract String instantOf(String localTime, ZoneId zone);

    /** The local time at an instant, by Java's rules for the zone. */
    public abstract String localTimeOf(String instant, ZoneId zone);

    public abstract String literal(Instant time);

    public final String literal(LocalDate day) {
        return "date '" + day + "'";
    }

    /** A column's number as a 64-bit integer, or null if it is none. */
    public final String whole(FactColumn column, String number) {
        return ifWhole(column, number, Long.toString(Long.MAX_VALUE), toInteger(number));
    }

    /** A column's value as its text is to be read: a whole number has no point, and any other number is null. */
    public final String withoutPoint(FactColumn column, String value) {
        return ifWhole(column, value, "9".repeat(65), "cast(" + value + " as decimal(65))");
    }

    private static String ifWhole(FactColumn column, String value, String largest, String converted) {
        return column.kind() == FactColumn.Kind.DECIMAL
                ? "case when %1$s = floor(%1$s) and abs(%1$s) <= %2$s then %3$s end"
                        .formatted(value, largest, converted)
                : value;
    }

    public final String quote(String name) {
        return session.kind().quote(name);
    }

    public final void execute(List<String> statements) {
        session.execute(statements, FactDialect::advice);
    }

    static String inUtc(Instant time) {
        return DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS").format(time.atOffset(ZoneOffset.UTC));
    }

    private static FactColumn column(ResultSet row, int number) throws SQLException {
        return new FactColumn(
                row.getString(1),
                FactColumn.Kind.valueOf(row.getString(2)),
                row.getString(3),
                row.getString(4),
                row.getString(5).startsWith(TargetColumn.LABEL) || row.getBoolean(6),
                row.getBoolean(7));
    }

    private static String advice(String state) {
        if (state.startsWith("23")) {
            return "A constraint on a table of facts is in the way. Its key column must take every key of the target, and -1.";
        }
        return state.startsWith("22")
                ? "If a key does not fit the facts' key column, make that a bigint."
                : "The account must be able to read every row of the facts, and to update their key column.";
    }
}
