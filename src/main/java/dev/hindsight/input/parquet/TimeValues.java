package dev.hindsight.input.parquet;

import dev.hindsight.model.value.ColumnType;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.LongFunction;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Each way in which Parquet stores a date, a time or a length of time. */
final class TimeValues {

    private static final long JULIAN_DAY_OF_1970 = 2_440_588;

    private TimeValues() {}

    /** Gives nothing for a column that holds no dates, times or intervals. */
    static Optional<LogicalValues> of(Type stored, LogicalType logical, @Nullable ConvertedType converted) {
        if (stored == Type.INT96) {
            return Optional.of(new LogicalValues(ColumnType.TIMESTAMP, value -> int96((byte[]) value)));
        } else if (logical.isSetDATE() || converted == ConvertedType.DATE) {
            return counted(ColumnType.DATE, Integer.MAX_VALUE, LocalDate::ofEpochDay);
        } else if (logical.isSetTIMESTAMP()) {
            ChronoUnit unit = unit(logical.getTIMESTAMP().getUnit());
            return logical.getTIMESTAMP().isIsAdjustedToUTC() ? instants(unit) : localTimes(unit);
        } else if (logical.isSetTIME()) {
            return timesOfDay(unit(logical.getTIME().getUnit()));
        } else if (converted == null) {
            return Optional.empty();
        }
        return switch (converted) {
            case TIMESTAMP_MILLIS -> instants(ChronoUnit.MILLIS);
            case TIMESTAMP_MICROS -> instants(ChronoUnit.MICROS);
            case TIME_MILLIS -> timesOfDay(ChronoUnit.MILLIS);
            case TIME_MICROS -> timesOfDay(ChronoUnit.MICROS);
            case INTERVAL -> Optional.of(new LogicalValues(ColumnType.TEXT, value -> interval((byte[]) value)));
            default -> Optional.empty();
        };
    }

    private static Optional<LogicalValues> instants(ChronoUnit unit) {
        return counted(ColumnType.TIMESTAMP, Long.MAX_VALUE, count -> Instant.EPOCH.plus(count, unit));
    }

    private static Optional<LogicalValues> localTimes(ChronoUnit unit) {
        return counted(
                ColumnType.TIMESTAMP,
                Long.MAX_VALUE,
                count -> LocalDateTime.ofInstant(Instant.EPOCH.plus(count, unit), ZoneOffset.UTC));
    }

    private static Optional<LogicalValues> timesOfDay(ChronoUnit unit) {
        return counted(ColumnType.TEXT, Long.MAX_VALUE, count -> {
            Duration time = Duration.of(count, unit);
            return time.equals(Duration.ofDays(1)) ? "24:00" : LocalTime.ofNanoOfDay(time.toNanos());
        });
    }

    /** DuckDB stores its infinities as the largest number and its negative. */
    private static Optional<LogicalValues> counted(ColumnType type, long infinity, LongFunction<Object> time) {
        return Optional.of(new LogicalValues(type, value -> {
            long count = (Long) value;
            if (count == infinity || count == -infinity) {
                return count > 0 ? "infinity" : "-infinity";
            }
            return time.apply(count);
        }));
    }

    private static ChronoUnit unit(TimeUnit unit) {
        return switch (unit.getSetField()) {
            case MILLIS -> ChronoUnit.MILLIS;
            case MICROS -> ChronoUnit.MICROS;
            case NANOS -> ChronoUnit.NANOS;
        };
    }

    /** Spark's default timestamp has the nanoseconds into a day in UTC, and then the Julian day. */
    private static Instant int96(byte[] value) {
        ByteBuffer parts = Bits.wrap(value);
        return Instant.EPOCH.plusNanos(parts.getLong()).plus(parts.getInt() - JULIAN_DAY_OF_1970, ChronoUnit.DAYS);
    }

    /** An interval is stored as months, days and milliseconds, and is read as text in ISO 8601. */
    private static String interval(byte[] value) {
        ByteBuffer parts = Bits.wrap(value);
        Period days = Period.of(0, parts.getInt(), parts.getInt());
        Duration time = Duration.ofMillis(Integer.toUnsignedLong(parts.getInt()));
        if (time.isZero()) {
            return days.toString();
        }
        return days.isZero() ? time.toString() : days + time.toString().substring(1);
    }
}
