package dev.hindsight.random.draw;

import dev.hindsight.random.scenario.Column;
import dev.hindsight.random.scenario.Definition;
import dev.hindsight.random.scenario.Field;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Random choices from pools that are small, so that what is drawn collides. */
public record Dice(Random random) {
    /** In São Paulo, 4 November 2018 had no midnight: clocks went from 00:00 to 01:00. */
    public static final LocalDate FIRST_DAY = LocalDate.of(2018, 11, 1);

    public static final int DAYS = 7;

    /** A bare date, a local time, an instant that is the day before in São Paulo, and two in the same second. */
    private static final List<String> TIMES_OF_DAY =
            List.of("", "T00:30:00", "T01:00:00Z", "T12:00:00.25Z", "T12:00:00.75Z");

    public static List<String> everyTime() {
        return IntStream.range(0, DAYS)
                .boxed()
                .flatMap(day -> TIMES_OF_DAY.stream().map(time -> FIRST_DAY.plusDays(day) + time))
                .toList();
    }

    public boolean percent(int chance) {
        return random.nextInt(100) < chance;
    }

    public int below(int bound) {
        return random.nextInt(bound);
    }

    public <T> T oneOf(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    /** Any field, if the definition has only its key. */
    Field fieldOf(Definition definition) {
        return fieldAmong(definition.columns());
    }

    Field fieldAmong(List<Column> columns) {
        return columns.isEmpty() ? oneOf(Field.ATTRIBUTES) : oneOf(columns).field();
    }

    public String anyTime() {
        return timeOn(below(DAYS));
    }

    /** Three times in seven it is a bare date. */
    String timeOn(int day) {
        return FIRST_DAY.plusDays(day) + TIMES_OF_DAY.get(Math.max(0, below(7) - 2));
    }
}
