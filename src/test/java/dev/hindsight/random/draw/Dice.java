package dev.hindsight.random.draw;

import dev.hindsight.random.scenario.Definition;
import dev.hindsight.random.scenario.Field;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;

/** Random choices from pools that are small, so that what is drawn collides. */
public record Dice(Random random) {
    /** In São Paulo, 4 November 2018 had no midnight: clocks went from 00:00 to 01:00. */
    public static final LocalDate FIRST_DAY = LocalDate.of(2018, 11, 1);

    public static final int DAYS = 7;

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
        return definition.columns().isEmpty()
                ? oneOf(List.of(Field.values()))
                : oneOf(definition.columns()).field();
    }

    public String anyTime() {
        return timeOn(below(DAYS));
    }

    /** A bare date, a local time, an instant that is the day before in São Paulo, or one of two in the same second. */
    String timeOn(int day) {
        return FIRST_DAY.plusDays(day)
                + oneOf(List.of("", "", "", "T00:30:00", "T01:00:00Z", "T12:00:00.25Z", "T12:00:00.75Z"));
    }
}
