package dev.hindsight.store.version;

import dev.hindsight.history.Version;
import dev.hindsight.history.VersionRow;
import dev.hindsight.model.SurrogateKey;
import dev.hindsight.model.Tick;
import dev.hindsight.model.TimeScale;
import dev.hindsight.store.Sql;
import dev.hindsight.store.SqlFragment;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TimeZone;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.postgresql.jdbc.TimestampUtils;
import org.postgresql.util.PGobject;

/** New ends for version rows that are otherwise unchanged. One statement writes them, however many different ones there are. */
final class VersionEnds {
    private record End(Tick validTo, Tick deletedAt) {}

    private final Map<SurrogateKey, End> byKey = new HashMap<>();
    private final TimeScale scale;

    VersionEnds(TimeScale scale) {
        this.scale = scale;
    }

    void add(VersionRow row) {
        Version version = row.version();
        byKey.put(
                row.surrogateKey(),
                new End(version.validTo(), Objects.requireNonNullElse(version.deletedAt(), Tick.OPEN)));
    }

    /** What an update of these rows sets. Each finds its own end by a binary search, since Citus cannot join with a list. */
    SqlFragment assignments(long[] sortedKeys) {
        List<End> ends = LongStream.of(sortedKeys)
                .mapToObj(key -> Objects.requireNonNull(byKey.get(new SurrogateKey(key))))
                .toList();
        // Citus 13.2 crashes on an array's element that is assigned as it is, and the coalesce hides that it is one.
        return SqlFragment.format(
                """
                valid_to = coalesce((%2$s)[width_bucket(surrogate_key, %1$s)], valid_to),
                deleted_at = nullif((%3$s)[width_bucket(surrogate_key, %1$s)], 'infinity')
                """,
                SqlFragment.value(sortedKeys),
                array(ends.stream().map(End::validTo)),
                array(ends.stream().map(End::deletedAt)));
    }

    /** It goes with its type, since a cast from text would be made again for each row. */
    private SqlFragment array(Stream<Tick> times) {
        var driver = new TimestampUtils(true, () -> TimeZone.getTimeZone(ZoneOffset.UTC));
        Map<Tick, String> texts = new HashMap<>();
        Function<Tick, String> text = time -> {
            Object value = Sql.parameter(time, scale);
            return value instanceof LocalDate day ? driver.toString(day) : driver.toString((OffsetDateTime) value);
        };
        var array = new PGobject();
        array.setType(Sql.type(scale.validityType()) + "[]");
        try {
            array.setValue(
                    times.map(time -> texts.computeIfAbsent(time, text)).collect(Collectors.joining(",", "{", "}")));
        } catch (SQLException never) {
            throw new IllegalStateException(never);
        }
        return SqlFragment.value(array);
    }
}
