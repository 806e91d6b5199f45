package dev.hindsight.input.debezium;

import dev.hindsight.input.cell.Cells.Numeral;
import dev.hindsight.input.value.UnfitValue;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * Nanoseconds in 64 bits reach from 1677 to 2262. Before 3.6, Debezium lets a time outside those years wrap around by a
 * multiple of 2⁶⁴, so that the end of 9999 arrives as a time in 1816.
 */
final class WrappedNanos {

    /** The databases of these connectors keep no time finer than 100 ns. */
    private static final Set<String> COARSE_CONNECTORS = Set.of("sqlserver", "postgresql", "mysql", "mariadb");

    private static final long DAY = Duration.ofDays(1).toNanos();
    private static final long WRAP_WITHIN_DAY =
            BigInteger.TWO.pow(Long.SIZE).mod(BigInteger.valueOf(DAY)).longValue();

    /** A time in the years 1 to 9999 has wrapped between these numbers of times. */
    private static final int FEWEST_WRAPS = -3;

    private static final int MOST_WRAPS = 14;

    /** How far before midnight a first or last moment lies: at midnight itself, or at 23:59:59 with any number of nines. */
    private static final Set<Long> BEFORE_MIDNIGHT = Set.of(
            0L,
            1L,
            10L,
            100L,
            1_000L,
            10_000L,
            100_000L,
            1_000_000L,
            3_000_000L,
            10_000_000L,
            100_000_000L,
            1_000_000_000L);

    private WrappedNanos() {}

    /** Gives the cell back, unless it has wrapped. */
    static Object refuse(Object cell, EventSource source) {
        if (cell instanceof Numeral numeral && hasWrapped(Long.parseLong(numeral.spelling()), source)) {
            throw new UnfitValue("This is a time outside the years 1677 to 2262, such as 9999-12-31, which Debezium has"
                    + " wrapped around to fit it in nanoseconds. Set the connector's time.precision.mode=microseconds,"
                    + " or connect in a version that lacks that mode, and take a new snapshot.");
        }
        return cell;
    }

    /**
     * A wrap leaves a multiple of 100 a multiple of 4 only, which gives away every wrapped time of a coarse database. Of
     * the others, only the start or end of a day can be told from a true time.
     */
    private static boolean hasWrapped(long nanos, EventSource source) {
        if (nanos % 100 == 0 || nanos == Long.MIN_VALUE) {
            return false;
        }
        return (nanos % 4 == 0 && COARSE_CONNECTORS.contains(source.connector()))
                || LongStream.rangeClosed(FEWEST_WRAPS, MOST_WRAPS)
                        .filter(wraps -> wraps != 0)
                        .map(wraps -> Math.floorMod(-(nanos % DAY + wraps * WRAP_WITHIN_DAY), DAY))
                        .anyMatch(BEFORE_MIDNIGHT::contains);
    }
}
