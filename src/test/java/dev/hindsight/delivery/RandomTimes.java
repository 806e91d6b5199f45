package dev.hindsight.delivery;

import dev.hindsight.random.draw.Dice;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A few instants around a change of the clocks. Loads are dated at them, and facts at them or just beside them. */
record RandomTimes(Dice dice, ZoneId zone, List<Instant> instants) {

    /** What a table of facts keeps its times as. */
    enum Type {
        DATE,
        LOCAL_TIMESTAMP,
        INSTANT,
        INTEGER
    }

    /**
     * @param sql the fact's cell, as a literal in a session that is in UTC
     * @param asOf the same for a lookup, or null if it is no time
     * @param day in the dimension's zone
     */
    record FactTime(
            String sql, @Nullable String asOf, @Nullable LocalDate day) {}

    static final LocalDate END_OF_TIME = LocalDate.of(2030, 1, 1);

    /** The clocks of São Paulo and Havana change at midnight, and those of Lord Howe by half an hour. */
    private static final List<String> ZONES =
            List.of("UTC", "+05:45", "Europe/Oslo", "America/Sao_Paulo", "America/Havana", "Australia/Lord_Howe");

    private static final List<Duration> NUDGES = Stream.of("0S", "0S", "0.000001S", "0.5S", "1S", "30M", "1H")
            .map(amount -> Duration.parse("PT" + amount))
            .toList();

    private static final FactTime NO_TIME = new FactTime("null", null, null);

    /** The 31st of February is a miss too, but it lies in February's books. */
    private static final List<FactTime> NO_DATES = List.of(
            NO_TIME,
            new FactTime("0", null, null),
            new FactTime("-1", null, null),
            new FactTime("20180231", null, LocalDate.of(2018, 2, 28)),
            new FactTime("99999999", null, null));

    static RandomTimes draw(Dice dice) {
        ZoneId zone = ZoneId.of(dice.oneOf(ZONES));
        Instant season = Instant.parse(dice.oneOf(List.of("2018-01-01T00:00:00Z", "2018-07-01T00:00:00Z")));
        ZoneOffsetTransition change = zone.getRules().nextTransition(season);
        Instant middle = change == null ? season : change.getInstant();
        List<Instant> instants = new ArrayList<>(List.of(middle, middle.plus(nudge(dice)), middle.plus(nudge(dice))));
        for (int days = -2; days <= 2; days++) {
            Instant midnight = LocalDate.ofInstant(middle, zone)
                    .plusDays(days)
                    .atStartOfDay(zone)
                    .toInstant();
            instants.add(
                    dice.percent(60)
                            ? midnight
                            : midnight.plus(Duration.ofHours(12)).plus(nudge(dice)));
        }
        return new RandomTimes(dice, zone, instants);
    }

    private static Duration nudge(Dice dice) {
        return dice.oneOf(NUDGES).multipliedBy(dice.percent(50) ? 1 : -1);
    }

    LocalDate day() {
        return LocalDate.ofInstant(dice.oneOf(instants), zone);
    }

    String ofLoad() {
        return (dice.percent(30) ? day() : dice.oneOf(instants)).toString();
    }

    FactTime ofFact(Type type) {
        if (dice.percent(5)) {
            return dice.oneOf(type == Type.INTEGER ? NO_DATES : List.of(NO_TIME));
        }
        Instant near = dice.percent(8) ? END_OF_TIME.atStartOfDay(zone).toInstant() : dice.oneOf(instants);
        Instant instant = near.plus(nudge(dice));
        // A nudge of the local time also reaches the hour that the clocks skip.
        LocalDateTime local = dice.percent(50)
                ? LocalDateTime.ofInstant(instant, zone)
                : LocalDateTime.ofInstant(near, zone).plus(nudge(dice));
        LocalDate day = LocalDate.ofInstant(instant, zone);
        return switch (type) {
            case DATE -> new FactTime("'" + day + "'", day.toString(), day);
            case INTEGER -> new FactTime(day.format(DateTimeFormatter.BASIC_ISO_DATE), day.toString(), day);
            case INSTANT ->
                new FactTime(literal(LocalDateTime.ofInstant(instant, ZoneOffset.UTC)), instant.toString(), day);
            case LOCAL_TIMESTAMP ->
                new FactTime(literal(local), local.format(DateTimeFormatter.ISO_LOCAL_DATE_TIME), local.toLocalDate());
        };
    }

    private static String literal(LocalDateTime time) {
        return "'" + time.format(DateTimeFormatter.ISO_LOCAL_DATE_TIME).replace('T', ' ') + "'";
    }
}
