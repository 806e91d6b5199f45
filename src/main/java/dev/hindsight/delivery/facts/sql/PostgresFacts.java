package dev.hindsight.delivery.facts.sql;

import dev.hindsight.delivery.jdbc.QualifiedName;
import dev.hindsight.delivery.jdbc.TargetSession;
import dev.hindsight.model.Spelling;
import dev.hindsight.model.definition.LetterCase;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.store.Sql;
import dev.hindsight.store.ZoneSql;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

final class PostgresFacts extends FactDialect {

    private static final String TABLE = """
            (select class.oid from pg_class class join pg_namespace schema on schema.oid = relnamespace
             where nspname = ? and relname = ? and relkind in ('r', 'p'))
            """;

    private static final String ROOT = """
            select nspname, relname
            from %s listed
            join pg_class class on class.oid = coalesce(pg_partition_root(listed.oid), listed.oid)
            join pg_namespace schema on schema.oid = relnamespace
            """.formatted(TABLE);

    /** A domain counts as the type that it is based on. */
    private static final String COLUMNS = """
            select attname,
                   case when base.typname in ('int2', 'int4', 'int8') then 'INTEGER'
                        when base.typname = 'numeric' then 'DECIMAL'
                        when base.typname = 'uuid' then 'UUID'
                        when base.typname = 'bool' then 'BOOLEAN'
                        when base.typname = 'date' then 'DATE'
                        when base.typname = 'timestamp' then 'LOCAL_TIME'
                        when base.typname = 'timestamptz' then 'INSTANT'
                        when base.typcategory = 'S' then 'TEXT'
                        else 'OTHER' end,
                   format_type(base.oid, -1), null, coalesce(col_description(attrelid, attnum), ''), attgenerated <> '', false
            from pg_attribute, lateral (
                with recursive types as (
                    select * from pg_type where oid = atttypid
                    union all select under.* from types join pg_type under on under.oid = types.typbasetype)
                select * from types where typbasetype = 0) base
            where attrelid = %s and attnum > 0 and not attisdropped
            order by attnum
            """.formatted(TABLE);

    private static final String INDEXES = """
            select relname, coalesce(attname, pg_get_indexdef(indexrelid, 1, true)), attname is null
            from %s listed
            join pg_index on indrelid = listed.oid or indrelid in (select relid from pg_partition_tree(listed.oid))
            join pg_class class on class.oid = indexrelid
            left join pg_attribute on attrelid = indrelid and attnum = indkey[0]
            """.formatted(TABLE);

    PostgresFacts(TargetSession session) {
        super(session, COLUMNS, INDEXES);
    }

    @Override
    public Optional<QualifiedName> rootOf(QualifiedName table) {
        return session
                .list(
                        ROOT,
                        (row, number) -> new QualifiedName(row.getString(1), row.getString(2)),
                        table.schema(),
                        table.name())
                .stream()
                .findFirst();
    }

    @Override
    public String createIndex(String table, String name, List<Field> fields) {
        return "create index %s on %s (%s)".formatted(quote(name), table, Field.names(fields));
    }

    @Override
    public String dropIndex(QualifiedName table, String name) {
        return "drop index " + session.quote(new QualifiedName(table.schema(), name));
    }

    /**
     * With row security off, a policy that would hide some facts is an error. By its default cost of a random page, the
     * server would read ten million facts to find those of twenty thousand members. No value is searched for twice, so
     * remembering searches, as newer servers do, only costs time.
     */
    @Override
    public List<String> planning(boolean byIndex) {
        return List.of("""
                set local row_security = off; set local work_mem = '64MB'; set local random_page_cost = 1.1;
                select set_config(name, 'off', true) from pg_settings where name = 'enable_memoize'; set local enable_nestloop = on;
                set local enable_hashjoin = %1$s; set local enable_mergejoin = %1$s; set local enable_seqscan = on
                """.formatted(byIndex ? "off" : "on"));
    }

    /** The server looks for a deadlock after a second, and ends the transaction that looked. */
    @Override
    public String givingWay() {
        return "set local lock_timeout = '500ms'";
    }

    /** A hash join needs no index, so the table gets none. */
    @Override
    List<String> createScratch(String name, String query, List<Field> joinedBy) {
        return List.of(
                "drop table if exists pg_temp." + name,
                "create temporary table %s on commit drop as %s".formatted(name, query),
                "set local default_statistics_target = 10; analyze " + name);
    }

    @Override
    List<String> ordering(String scratch, Field field) {
        return List.of("create index on %s (%s)".formatted(scratch, field.name()));
    }

    @Override
    public String update(FactTable facts, String alias, FactColumn key, String value, String joined, String condition) {
        return "update %s %s set %s = %s from %s where %s"
                .formatted(session.quote(facts.name()), alias, quote(key.name()), value, joined, condition);
    }

    @Override
    public String updateInOnePass(
            FactTable facts, String alias, FactColumn key, String value, String joined, String condition) {
        return String.join("; ", inOnePass(List.of(update(facts, alias, key, value, joined, condition))));
    }

    @Override
    String updateScratch(String table, String column, String value, List<String> joined, String condition) {
        return "update %s set %s = %s from %s where %s"
                .formatted(table, column, value, String.join(", ", joined), condition);
    }

    @Override
    List<String> inOnePass(List<String> statements) {
        return List.of(
                "set local enable_nestloop = off", String.join("; ", statements), "set local enable_nestloop = on");
    }

    @Override
    public String received(String value, ColumnType type) {
        return value;
    }

    /** An index can serve this, unlike {@code is not distinct from}. */
    @Override
    public String same(String one, String other) {
        return "(%1$s = %2$s or (%1$s is null and %2$s is null))".formatted(one, other);
    }

    @Override
    public String text(String value, @Nullable LetterCase letterCase) {
        String text = "cast(" + value + " as text)";
        if (letterCase != null) {
            String unicode = session.list(Sql.UNICODE_COLLATION, (row, number) -> row.getString(1))
                    .get(0);
            text = "%s(%s collate %s)".formatted(Spelling.of(letterCase), text, quote(unicode));
        }
        return "(%s collate %s)".formatted(text, session.textCollation());
    }

    @Override
    public String searchedIn(FactColumn column, String text) {
        String ifSpelt = "case when %1$s !~ '^%2$s$' then null %3$s else cast(%1$s as %4$s) end";
        return switch (column.kind()) {
            case UUID -> ifSpelt.formatted(text, "[0-9a-f]{8}(-[0-9a-f]{4}){4}[0-9a-f]{8}", "", "uuid");
            case DECIMAL -> ifSpelt.formatted(text, "-?[0-9]{1,65}", "", "numeric");
            case INTEGER ->
                ifSpelt.formatted(
                        text,
                        "-?[0-9]{1,19}",
                        "when abs(cast(%s as numeric)) > %d then null".formatted(text, Long.MAX_VALUE),
                        "bigint");
            default -> "cast(%s as %s)".formatted(text, column.sqlType());
        };
    }

    @Override
    public String validTime(String time) {
        return time;
    }

    @Override
    public String toInteger(String number) {
        return "cast(" + number + " as bigint)";
    }

    /** The steps are nested, since {@code make_date} fails on a month or a day that does not exist. */
    @Override
    public String dateOf(String integer) {
        String month =
                "make_date(cast(%1$s / 10000 as integer), cast(mod(%1$s / 100, 100) as integer), 1)".formatted(integer);
        String day = "cast(mod(%s, 100) as integer)".formatted(integer);
        return """
                case when %1$s between 10000101 and 99991231 and mod(%1$s / 100, 100) between 1 and 12 then
                    case when %3$s between 1 and 28 or extract(day from %2$s + (%3$s - 1)) = %3$s then %2$s + (%3$s - 1) end
                end
                """.formatted(integer, month, day);
    }

    @Override
    public String instantOf(String localTime, ZoneId zone) {
        return new ZoneSql(zone).instantOf(localTime);
    }

    @Override
    public String localTimeOf(String instant, ZoneId zone) {
        return new ZoneSql(zone).localTimeOf(instant);
    }

    @Override
    public String literal(Instant time) {
        return "timestamptz '" + inUtc(time) + "+00'";
    }
}
