package dev.hindsight.store.version;

import dev.hindsight.model.definition.Cell;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.JsonValue;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sql;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.VersionLayout;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * Finds the members that may show given values in some columns, by an index on each. A column gets that index when it is
 * first searched, since most never are, and every index slows every load.
 */
public record ValueSearch(DimensionTables tables, List<Column> columns) {

    /** An index entry must fit in a third of a page, so text is indexed by its start. */
    private static final int INDEXED_CHARACTERS = 256;

    /** The first and the last day of time reach into years that PostgreSQL writes otherwise than Java does. */
    private static final DateTimeFormatter TIMESTAMP = new DateTimeFormatterBuilder()
            .appendValue(ChronoField.YEAR_OF_ERA, 4, 5, SignStyle.NORMAL)
            .appendPattern("-MM-dd HH:mm:ss.SSSSSSx G")
            .toFormatter(Locale.US)
            .withZone(ZoneOffset.UTC);

    public boolean isIndexed() {
        return missingIndexes().isEmpty();
    }

    /** Builds the indexes that are missing, which takes the dimension's turn and blocks no reader. */
    public void index() {
        missingIndexes().forEach(tables.jdbc()::execute);
    }

    /**
     * Hands over every member that shows one of the combinations at a revision, and some that do not. They come in no order.
     *
     * @param combinations each with a value for each column
     */
    public void forCandidates(Collection<List<Object>> combinations, long revision, Consumer<MemberKey> members) {
        List<SqlFragment> conditions = IntStream.range(0, columns.size())
                .mapToObj(
                        part -> isAmong(columns.get(part), combinations.stream().map(values -> values.get(part))))
                .toList();
        String ofRevision =
                "select member_key from %1$s where %3$s union select member_key from %2$s where replaced_revision > %4$s and %3$s";
        SqlFragment query = SqlFragment.format(
                ofRevision,
                tables.version(),
                tables.past(),
                conditions.stream().reduce(SqlFragment::and).orElseThrow(),
                revision);
        // An overwrite has only the cells that it covers, so any one of those makes its member a candidate.
        Optional<SqlFragment> overwritten = IntStream.range(0, columns.size())
                .filter(part -> mayBeOverwritten(columns.get(part)))
                .mapToObj(conditions::get)
                .reduce((one, other) -> one.join("or", other));
        tables.forEachNarrowRow(
                overwritten
                        .map(any -> SqlFragment.format(
                                "%s union %s",
                                query,
                                SqlFragment.format(
                                        ofRevision,
                                        tables.standingOverwrites(),
                                        tables.replacedOverwrites(),
                                        any,
                                        revision)))
                        .orElse(query),
                row -> members.accept(new MemberKey(row.getBytes(1))));
    }

    /** The condition that a stored column has one of these values or, for a long text, starts as one of them does. */
    private SqlFragment isAmong(Column column, Stream<Object> values) {
        String[] texts = values.map(ValueSearch::asIndexed).distinct().toArray(String[]::new);
        return SqlFragment.format(
                "%s = any (%s::text[]::%s[])",
                indexed(column),
                SqlFragment.value(texts),
                Sql.type(column.type() == ColumnType.JSON ? ColumnType.TEXT : column.type()));
    }

    private static String asIndexed(Object value) {
        if (value instanceof String || value instanceof JsonValue) {
            String text = ColumnType.text(value);
            return text.substring(
                    0, text.offsetByCodePoints(0, Math.min(INDEXED_CHARACTERS, text.codePointCount(0, text.length()))));
        }
        return value instanceof Instant time ? TIMESTAMP.format(time) : ColumnType.text(value);
    }

    private String indexed(Column column) {
        String value = VersionLayout.valueOf(
                new Cell(column, Cell.Aspect.VALUE), tables.scale().zone());
        return switch (column.type()) {
            case TEXT -> "left(%s, %d)".formatted(value, INDEXED_CHARACTERS);
            case JSON -> "left(%s::text, %d)".formatted(value, INDEXED_CHARACTERS);
            default -> value;
        };
    }

    private boolean mayBeOverwritten(Column column) {
        return tables.everSharedCells().contains(new Cell(column, Cell.Aspect.VALUE));
    }

    /** An index is named after its table and its expression, so a column that is widened gets a new one. */
    private List<String> missingIndexes() {
        List<String> statements = new ArrayList<>();
        for (Column column : columns.stream().filter(ValueSearch::canBeIndexed).toList()) {
            for (String table : mayBeOverwritten(column)
                    ? List.of(tables.version(), tables.standingOverwrites())
                    : List.of(tables.version())) {
                String name =
                        table + "_by_" + DigestUtils.sha256Hex(indexed(column)).substring(0, 12);
                if (!tables.exists(SqlFragment.of("select where to_regclass(?) is not null", name))) {
                    statements.add(
                            "create index %s on %s ((%s)); set local default_statistics_target = 10; analyze %2$s"
                                    .formatted(name.substring(name.indexOf('.') + 1), table, indexed(column)));
                }
            }
        }
        return statements;
    }

    /** PostgreSQL does not index the text of a time, since it takes that to depend on the session's settings. */
    private static boolean canBeIndexed(Column column) {
        return column.type() != ColumnType.TEXT
                || Collections.disjoint(column.formerTypes(), List.of(ColumnType.DATE, ColumnType.TIMESTAMP));
    }
}
