package dev.hindsight.delivery.facts.sql;

import dev.hindsight.delivery.jdbc.QualifiedName;
import dev.hindsight.delivery.jdbc.TargetSession;
import dev.hindsight.model.Spelling;
import dev.hindsight.model.definition.LetterCase;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.store.ZoneSql;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Facts in MariaDB and MySQL. The session's zone is UTC, so an instant is a date and time in UTC. */
final class MariaDbFacts extends FactDialect {

    /** An index entry holds 3,072 bytes, and a character may take four. */
    private static final int INDEXED_CHARACTERS = 600;

    /** MySQL's limit, and half of MariaDB's. */
    private static final int INDEXED_FIELDS = 16;

    /** Changes of the clocks are listed up to here, and the last offset then stays. */
    private static final Instant LAST_TRANSITION = Instant.parse("2200-01-01T00:00:00Z");

    /** What {@code to_seconds} gives for the start of 1970. */
    private static final long SECONDS_AT_EPOCH = 62_167_219_200L;

    private static final String ROOT = """
            select table_name from information_schema.tables join information_schema.engines using (engine)
            where table_schema = ? and table_name = ? and transactions = 'YES'
            """;

    private static final String COLUMNS = """
            select column_name,
                   case when column_type like 'tinyint(1)%' then 'BOOLEAN'
                        when column_type like '%unsigned%' and (data_type like '%int' or data_type = 'decimal' and numeric_scale = 0) then 'UNSIGNED'
                        when data_type in ('tinyint', 'smallint', 'mediumint', 'int', 'bigint') then 'INTEGER'
                        when data_type = 'decimal' then 'DECIMAL'
                        when data_type = 'uuid' then 'UUID'
                        when data_type = 'date' then 'DATE'
                        when data_type = 'datetime' then 'LOCAL_TIME'
                        when data_type = 'timestamp' then 'INSTANT'
                        when collation_name is not null then 'TEXT'
                        else 'OTHER' end,
                   column_type, collation_name, column_comment, coalesce(generation_expression, '') <> '',
                   extra like '%on update%'
            from information_schema.columns where table_schema = ? and table_name = ?
            order by ordinal_position
            """;

    private static final String INDEXES = """
            select index_name, coalesce(column_name, ''), false from information_schema.statistics
            where table_schema = ? and table_name = ? and seq_in_index = 1
            """;

    MariaDbFacts(TargetSession session) {
        super(session, COLUMNS, INDEXES);
    }

    @Override
    public Optional<QualifiedName> rootOf(QualifiedName table) {
        return session.list(ROOT, (row, number) -> table, table.schema(), table.name()).stream()
                .findFirst();
    }

    @Override
    public String createIndex(String table, String name, List<Field> fields) {
        return "create index %s on %s (%s)".formatted(quote(name), table, entries(fields));
    }

    @Override
    public String dropIndex(QualifiedName table, String name) {
        return "drop index %s on %s".formatted(quote(name), session.quote(table));
    }

    @Override
    public List<String> planning(boolean byIndex) {
        return List.of();
    }

    @Override
    public String givingWay() {
        return "set innodb_lock_wait_timeout = 1";
    }

    /**
     * There is no hash join, so the table needs an index. With {@code ignore}, a value that cannot be converted, such as
     * a date of zeros, is null and no error.
     */
    @Override
    List<String> createScratch(String name, String query, List<Field> joinedBy) {
        String texts = joinedBy.stream()
                .filter(field -> field.type() == ColumnType.TEXT)
                .map(field -> "%s longtext collate %s, ".formatted(field.name(), session.textCollation()))
                .collect(Collectors.joining());
        return List.of(
                "drop temporary table if exists " + name,
                "create temporary table %s (%s index (%s)) engine = InnoDB ignore %s"
                        .formatted(name, texts, entries(joinedBy), query));
    }

    @Override
    List<String> ordering(String scratch, Field field) {
        return List.of();
    }

    private static String entries(List<Field> fields) {
        String prefix = "(" + INDEXED_CHARACTERS / Math.min(fields.size(), INDEXED_FIELDS) + ")";
        return fields.stream()
                .limit(INDEXED_FIELDS)
                .map(field -> field.name() + (field.type() == ColumnType.TEXT ? prefix : ""))
                .collect(Collectors.joining(", "));
    }

    @Override
    public String update(FactTable facts, String alias, FactColumn key, String value, String joined, String condition) {
        return updateWith(facts, alias, key, value, ", " + joined, condition);
    }

    @Override
    public String updateInOnePass(
            FactTable facts, String alias, FactColumn key, String value, String joined, String condition) {
        return updateWith(facts, alias, key, value, " straight_join " + joined, condition);
    }

    @Override
    String updateScratch(String table, String column, String value, List<String> joined, String condition) {
        return "update %1$s straight_join %2$s set %1$s.%3$s = %4$s where %5$s"
                .formatted(table, String.join(" straight_join ", joined), column, value, condition);
    }

    @Override
    List<String> inOnePass(List<String> statements) {
        return statements;
    }

    @Override
    public String received(String value, ColumnType type) {
        return type == ColumnType.DECIMAL ? "cast(" + value + " as decimal(65, 30))" : value;
    }

    /** A column that updates itself may be the fact's time. It stays as it is only if it is set to itself. */
    private String updateWith(
            FactTable facts, String alias, FactColumn key, String value, String join, String condition) {
        String kept = facts.columns().stream()
                .filter(FactColumn::updatesItself)
                .map(column -> ", %1$s.%2$s = %1$s.%2$s".formatted(alias, quote(column.name())))
                .collect(Collectors.joining());
        return "update %1$s %2$s%3$s set %2$s.%4$s = %5$s%6$s where %7$s"
                .formatted(session.quote(facts.name()), alias, join, quote(key.name()), value, kept, condition);
    }

    @Override
    public String same(String one, String other) {
        return "(%s <=> %s)".formatted(one, other);
    }

    /** The server changes case letter by letter, and so lacks the usual rules that depend on a word or give two letters. */
    @Override
    public String text(String value, @Nullable LetterCase letterCase) {
        String text = "(convert(%s using utf8mb4) collate %s)".formatted(value, session.textCollation());
        if (letterCase == null) {
            return text;
        }
        String prepared = switch (letterCase) {
            case UPPER -> "replace(%s, 'ß', 'SS')".formatted(text);
            case LOWER ->
                "regexp_replace(replace(%s, 'İ', 'i\u0307'), '(?<=\\\\p{L})Σ(?!\\\\p{L})', 'ς')".formatted(text);
        };
        return "(%s(%s collate utf8mb4_unicode_520_ci) collate %s)"
                .formatted(Spelling.of(letterCase), prepared, session.textCollation());
    }

    @Override
    public String searchedIn(FactColumn column, String text) {
        String collation = column.collation();
        if (collation == null) {
            return column.isNumber() ? "cast(" + text + " as decimal(65))" : text;
        }
        String characterSet = collation.split("_", 2)[0];
        return "(convert(%s using %s) collate %s)".formatted(text, quote(characterSet), quote(collation));
    }

    @Override
    public String toInteger(String number) {
        return "cast(" + number + " as signed)";
    }

    /** A column and a cast take a month or a day of zero, and arithmetic does not. */
    @Override
    public String validTime(String time) {
        return "(" + time + " + interval 0 day)";
    }

    @Override
    public String dateOf(String integer) {
        return "case when %s between 10000101 and 99991231 then %s end"
                .formatted(integer, validTime("cast(" + integer + " as date)"));
    }

    @Override
    public String instantOf(String localTime, ZoneId zone) {
        return shifted(localTime, "-", zone, ZoneSql::laterLocalTime);
    }

    @Override
    public String localTimeOf(String instant, ZoneId zone) {
        return shifted(instant, "+", zone, ZoneSql::inUtc);
    }

    /**
     * Adds or subtracts the zone's offset. A time that would leave the year 9999 stays as it is.
     *
     * @param start gives the first {@code time} that has a transition's new offset
     */
    private static String shifted(
            String time, String sign, ZoneId zone, Function<ZoneOffsetTransition, LocalDateTime> start) {
        ZoneRules rules = zone.getRules();
        var starts = new StringBuilder();
        var offsets =
                new StringBuilder(", " + rules.getOffset(LocalDateTime.MIN).getTotalSeconds());
        Stream.iterate(
                        rules.nextTransition(Instant.MIN),
                        change -> change != null && change.getInstant().isBefore(LAST_TRANSITION),
                        change -> rules.nextTransition(change.getInstant()))
                .forEach(change -> {
                    starts.append(", ").append(start.apply(change).toEpochSecond(ZoneOffset.UTC) + SECONDS_AT_EPOCH);
                    offsets.append(", ").append(change.getOffsetAfter().getTotalSeconds());
                });
        return "coalesce(%1$s %2$s interval elt(interval(to_seconds(%1$s), 0%3$s)%4$s) second, %1$s)"
                .formatted(time, sign, starts, offsets);
    }

    @Override
    public String literal(Instant time) {
        return "timestamp '" + inUtc(time) + "'";
    }
}
