package dev.hindsight.source.watermark;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.remote.read.RemoteSession;
import dev.hindsight.remote.read.ResultField;
import dev.hindsight.remote.read.ServerClock;
import dev.hindsight.source.declared.Watermark;
import dev.hindsight.source.read.OpenSource;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns a watermark column's values into positions, which are numbers in the same order, and back. */
sealed interface WatermarkColumn {

    /** The value's position. Empty for null, and for any other value that has no place in the order. */
    Optional<BigDecimal> positionOf(@Nullable Object cell);

    /** The position from which a run reads, once this one has been reached. */
    BigDecimal lookBackFrom(BigDecimal position);

    /** The value to compare the column with. Empty if the position is below all that it can hold. */
    Optional<Object> valueAt(BigDecimal position);

    /** The highest position that counts as past when the source's clock says this. Empty if the column holds no times. */
    default Optional<BigDecimal> positionAt(ServerClock clock) {
        return Optional.empty();
    }

    /** Positions can be compared only with those of the same kind. */
    String kind();

    static WatermarkColumn of(Watermark watermark, ResultField field, OpenSource source) {
        RemoteSession session = source.session();
        if (field.isDateOrTimestamp()) {
            Duration lookback =
                    watermark.lookbackForTime().orElseThrow(() -> unfit(field, "a duration such as \"PT10M\""));
            return session.holdsInstants(field)
                    ? new Instants(lookback)
                    : new ClockTimes(lookback, source.zone(), field.type() == Types.DATE);
        } else if (field.isExactNumber() || (field.isBinary() && field.precision() == RowVersions.BYTES)) {
            BigDecimal lookback = watermark.lookbackForNumber().orElseThrow(() -> unfit(field, "a whole number"));
            return field.isBinary() ? new RowVersions(lookback) : new Numbers(lookback);
        }
        throw ErrorCode.INVALID_DEFINITION.problem(
                "watermark.column %s is of type %s, and must be a date, a timestamp, an integer, a decimal or a rowversion. Cast it in a query."
                        .formatted(Excerpt.quoted(field.name()), field.typeName()));
    }

    record Numbers(BigDecimal lookback) implements WatermarkColumn {

        @Override
        public Optional<BigDecimal> positionOf(@Nullable Object cell) {
            // A numeric's NaN and infinities come as floating point.
            return cell instanceof Number && !(cell instanceof Double)
                    ? Optional.of(new BigDecimal(cell.toString()))
                    : Optional.empty();
        }

        @Override
        public BigDecimal lookBackFrom(BigDecimal position) {
            return position.subtract(lookback);
        }

        @Override
        public Optional<Object> valueAt(BigDecimal position) {
            return Optional.of(position);
        }

        @Override
        public String kind() {
            return "number";
        }
    }

    /** Eight bytes that count upwards, as SQL Server's do. */
    record RowVersions(BigDecimal lookback) implements WatermarkColumn {

        static final int BYTES = 8;

        @Override
        public Optional<BigDecimal> positionOf(@Nullable Object cell) {
            return cell instanceof String hex && hex.length() == 2 * BYTES
                    ? Optional.of(new BigDecimal(new BigInteger(hex, 16)))
                    : Optional.empty();
        }

        @Override
        public BigDecimal lookBackFrom(BigDecimal position) {
            return position.subtract(lookback);
        }

        @Override
        public Optional<Object> valueAt(BigDecimal position) {
            return position.signum() < 0
                    ? Optional.empty()
                    : Optional.of(HexFormat.of().parseHex(HexFormat.of().toHexDigits(position.longValue())));
        }

        @Override
        public String kind() {
            return "rowversion";
        }
    }

    /** A position is the seconds since 1970. */
    record Instants(Duration lookback) implements WatermarkColumn {

        private static final Instant EARLIEST = Instant.parse("1900-01-01T00:00:00Z");

        @Override
        public Optional<BigDecimal> positionOf(@Nullable Object cell) {
            return cell instanceof OffsetDateTime time ? Optional.of(seconds(time.toInstant())) : Optional.empty();
        }

        @Override
        public BigDecimal lookBackFrom(BigDecimal position) {
            return seconds(instant(position).minus(lookback));
        }

        @Override
        public Optional<Object> valueAt(BigDecimal position) {
            return Optional.of(instant(position)).filter(EARLIEST::isBefore).map(time -> time.atOffset(ZoneOffset.UTC));
        }

        @Override
        public Optional<BigDecimal> positionAt(ServerClock clock) {
            return Optional.of(seconds(clock.now()));
        }

        @Override
        public String kind() {
            return "instant";
        }
    }

    /** Dates, and times without an offset. A position is what the clock shows, counted as if it were in UTC. */
    record ClockTimes(Duration lookback, ZoneId zone, boolean holdsDates) implements WatermarkColumn {

        @Override
        public Optional<BigDecimal> positionOf(@Nullable Object cell) {
            Object time = cell instanceof LocalDate date ? date.atStartOfDay() : cell;
            return time instanceof LocalDateTime shown
                    ? Optional.of(seconds(shown.toInstant(ZoneOffset.UTC)))
                    : Optional.empty();
        }

        /** When clocks go back from 03:00 to 02:00, a row of 02:05 can be written after one of 02:55. */
        @Override
        public BigDecimal lookBackFrom(BigDecimal position) {
            if (valueAt(position).isEmpty()) {
                return position;
            }
            LocalDateTime shown = LocalDateTime.ofInstant(instant(position), ZoneOffset.UTC);
            LocalDateTime from = Collections.min(List.of(
                    shown.minus(lookback), shown.atZone(zone).minus(lookback).toLocalDateTime()));
            ZoneOffsetTransition change = zone.getRules().getTransition(from);
            return seconds((change != null && change.isOverlap() ? change.getDateTimeAfter() : from)
                    .toInstant(ZoneOffset.UTC));
        }

        @Override
        public Optional<Object> valueAt(BigDecimal position) {
            return Optional.of(instant(position))
                    .filter(Instants.EARLIEST::isBefore)
                    .map(time -> LocalDateTime.ofInstant(time, ZoneOffset.UTC));
        }

        /**
         * The column may be written in the dimension's zone or in the server's, so the clock that is behind counts. A
         * date counts only once a whole lookback has passed in it, since a transaction can span midnight.
         */
        @Override
        public Optional<BigDecimal> positionAt(ServerClock clock) {
            LocalDateTime shown = Collections.min(List.of(LocalDateTime.ofInstant(clock.now(), zone), clock.shown()));
            return positionOf(
                    holdsDates
                            ? shown.minus(lookback).toLocalDate().atStartOfDay().plus(lookback)
                            : shown);
        }

        @Override
        public String kind() {
            return "clock time";
        }
    }

    private static BigDecimal seconds(Instant time) {
        return BigDecimal.valueOf(time.getEpochSecond()).add(BigDecimal.valueOf(time.getNano(), 9));
    }

    private static Instant instant(BigDecimal seconds) {
        return Instant.ofEpochSecond(
                seconds.longValue(),
                seconds.remainder(BigDecimal.ONE).movePointRight(9).longValue());
    }

    private static Problem unfit(ResultField field, String wanted) {
        return ErrorCode.INVALID_DEFINITION.problem(
                "watermark.column %s is of type %s, so watermark.lookback must be %s."
                        .formatted(Excerpt.quoted(field.name()), field.typeName(), wanted));
    }
}
