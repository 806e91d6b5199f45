package dev.hindsight.store.change;

import dev.hindsight.history.fold.Version;
import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.model.time.Grain;
import dev.hindsight.model.time.Micros;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.store.Sql;
import dev.hindsight.store.SqlFragment;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.springframework.jdbc.support.SqlArrayValue;

/**
 * New ends and numbers for version rows that are otherwise unchanged. One statement writes them, however many different ones there
 * are: each row finds its own by a binary search among the sorted keys, since Citus cannot join with a list.
 */
final class VersionEnds {

    // In UTC, the first and the last day of time reach into 1 BC and 10000, which PostgreSQL does not read in ISO's
    // form.
    private static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("yyy-MM-dd G", Locale.US);
    private static final DateTimeFormatter INSTANT =
            DateTimeFormatter.ofPattern("yyy-MM-dd HH:mm:ss.SSSSSSX G", Locale.US);

    /** Times as SQL spells them. They are spelled early, since the thread that writes is the busier one. */
    private record End(String validTo, String deletedAt, int number) {}

    private final RowsByKey rows = new RowsByKey();
    private final Map<SurrogateKey, End> byKey = new HashMap<>();
    private final Map<Tick, String> spellings = new HashMap<>(Map.of(Tick.OPEN, "infinity"));
    private final TimeScale scale;

    VersionEnds(TimeScale scale) {
        this.scale = scale;
    }

    void add(VersionRow row) {
        Version version = row.version();
        rows.add(row.member(), row.surrogateKey());
        byKey.put(
                row.surrogateKey(),
                new End(
                        spell(version.validTo()),
                        spell(Objects.requireNonNullElse(version.deletedAt(), Tick.OPEN)),
                        version.number()));
    }

    RowsByKey rows() {
        return rows;
    }

    /** Citus 13.2 crashes on an array's element that is assigned as it is, and the coalesce hides that it is one. */
    SqlFragment validTo(long[] sortedKeys) {
        return SqlFragment.format(
                "valid_to = coalesce(%s, valid_to)", ofEachRow(sortedKeys, scale.validityType(), End::validTo));
    }

    SqlFragment deletedAt(long[] sortedKeys) {
        return SqlFragment.format(
                "deleted_at = nullif(%s, 'infinity')", ofEachRow(sortedKeys, scale.validityType(), End::deletedAt));
    }

    SqlFragment number(long[] sortedKeys) {
        return SqlFragment.format(
                "version_number = coalesce(%s, version_number)",
                ofEachRow(sortedKeys, ColumnType.INTEGER, end -> Integer.toString(end.number())));
    }

    /** The array goes with its type, since a cast from text would be made again for each row. */
    private SqlFragment ofEachRow(long[] sortedKeys, ColumnType type, Function<End, String> spelling) {
        Object[] values = LongStream.of(sortedKeys)
                .mapToObj(key -> spelling.apply(Objects.requireNonNull(byKey.get(new SurrogateKey(key)))))
                .toArray(String[]::new);
        return SqlFragment.format(
                "(%s)[width_bucket(surrogate_key, %s)]",
                SqlFragment.value(new SqlArrayValue(Sql.type(type), values)), SqlFragment.value(sortedKeys));
    }

    private String spell(Tick time) {
        return spellings.computeIfAbsent(
                time,
                any -> (scale.grain() == Grain.DAY ? DAY : INSTANT)
                        .format(Micros.toInstant(time.micros()).atOffset(ZoneOffset.UTC)));
    }
}
