package dev.hindsight.store;

import dev.hindsight.model.time.Grain;
import dev.hindsight.model.time.Micros;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.JsonValue;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** How names, types and values are written in SQL and read back. Nothing else quotes. */
public final class Sql {

    /**
     * The settings for a writer's connections, as a select list. Statistics lag behind a bulk load, so the planner is kept to the indexes and to
     * the parameters at hand. The keepalives free the locks of an instance whose host has vanished.
     */
    public static final String WRITERS_SETTINGS = """
            set_config('tcp_keepalives_idle', '30', true), set_config('tcp_keepalives_interval', '10', true),
            set_config('jit', 'off', true), set_config('enable_seqscan', 'off', true),
            set_config('plan_cache_mode', 'force_custom_plan', true), set_config('max_parallel_workers_per_gather', '0', true)
            """;

    /** A query for the name of a collation that changes letter case as Java does, whatever the database's locale. */
    public static final String UNICODE_COLLATION = """
            select collname from pg_collation
            where collname in ('pg_unicode_fast', 'und-x-icu') and getdatabaseencoding() = 'UTF8'
            union all select 'default'
            order by 1 desc limit 1
            """;

    private Sql() {}

    public static String identifier(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** The type in which values are stored. {@code json} keeps a value's canonical spelling; {@code jsonb} would not. */
    public static String type(ColumnType type) {
        return switch (type) {
            case TEXT -> "text";
            case INTEGER -> "bigint";
            case DECIMAL -> "numeric";
            case BOOLEAN -> "boolean";
            case DATE -> "date";
            case TIMESTAMP -> "timestamptz";
            case JSON -> "json";
        };
    }

    /** A canonical value as a statement's parameter. */
    public static Object parameter(Object value) {
        if (value instanceof Instant instant) {
            return instant.atOffset(ZoneOffset.UTC);
        }
        return value instanceof JsonValue json ? json.canonical() : value;
    }

    public static Object parameter(Tick tick, TimeScale scale) {
        if (tick.isOpen()) {
            return scale.grain() == Grain.DAY ? LocalDate.MAX : OffsetDateTime.MAX;
        }
        return parameter(scale.show(tick));
    }

    public static @Nullable Object read(ResultSet row, int index, ColumnType type) throws SQLException {
        Object value = switch (type) {
            case TEXT, JSON -> row.getString(index);
            case INTEGER -> row.getLong(index);
            case DECIMAL -> row.getBigDecimal(index);
            case BOOLEAN -> row.getBoolean(index);
            case DATE -> row.getObject(index, LocalDate.class);
            case TIMESTAMP -> row.getObject(index, OffsetDateTime.class);
        };
        if (value == null || row.wasNull()) {
            return null;
        }
        return switch (type) {
            case JSON -> new JsonValue((String) value);
            case DECIMAL -> ((BigDecimal) value).stripTrailingZeros();
            case TIMESTAMP -> ((OffsetDateTime) value).toInstant();
            default -> value;
        };
    }

    public static @Nullable Tick readTick(ResultSet row, int index, TimeScale scale) throws SQLException {
        if (scale.grain() == Grain.DAY) {
            LocalDate date = row.getObject(index, LocalDate.class);
            return date == null ? null : date.equals(LocalDate.MAX) ? Tick.OPEN : Tick.of(date);
        }
        OffsetDateTime time = row.getObject(index, OffsetDateTime.class);
        return time == null
                ? null
                : time.equals(OffsetDateTime.MAX) ? Tick.OPEN : new Tick(Micros.of(time.toInstant()));
    }

    /** Does to a stored value what {@link ColumnType#widen} does to a journalled one. */
    static String widen(String value, ColumnType from, ColumnType to, ZoneId zone) {
        if (from == ColumnType.DATE && to == ColumnType.TIMESTAMP) {
            return new ZoneSql(zone).instantOf(value + "::timestamp");
        }
        if (from == ColumnType.DATE && to == ColumnType.TEXT) {
            return "to_char(" + value + "::timestamp, 'YYYY-MM-DD')";
        }
        if (from == ColumnType.TIMESTAMP && to == ColumnType.TEXT) {
            String digits = "to_char(" + value + " at time zone 'UTC', 'YYYY-MM-DD\"T\"HH24:MI:SS.US')";
            // In UTC, the first and the last day of time reach into the years that Java writes as 0000 and +10000.
            return """
    (case when %1$s >= '10000-01-01Z' then '+' || %2$s when %1$s < '0001-01-01Z' then '0000' || substr(%2$s, 5) else %2$s end)
    """.formatted(value, "regexp_replace(" + digits + ", '([.]000000|000)$', '') || 'Z'")
                    .strip();
        }
        return to == ColumnType.JSON ? "to_json(" + value + ")" : value + "::" + type(to);
    }
}
