package dev.hindsight.random.draw;

import dev.hindsight.random.scenario.Definition;
import dev.hindsight.random.scenario.Field;
import dev.hindsight.random.scenario.Row;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The tables behind the feeds. They change slowly, so that most rows repeat what an earlier load said. */
final class Sources {
    private record Place(int feed, int member) {}

    private final Dice dice;
    private final Habits habits;
    private final Map<Place, Row> rows = new HashMap<>();

    Sources(Dice dice, Habits habits) {
        this.dice = dice;
        this.habits = habits;
    }

    /** The member's row, whose own time is that of its last change, as an {@code updated_at} column's is. */
    Row read(int feed, int member, int day, Definition definition) {
        Row row = rows.get(new Place(feed, member));
        return row == null || dice.percent(35) ? change(feed, member, day, definition) : row;
    }

    Row change(int feed, int member, int day, Definition definition) {
        Row before = rows.get(new Place(feed, member));
        Map<Field, Integer> picks = new EnumMap<>(Field.class);
        for (Field field : Field.values()) {
            picks.put(field, before == null ? firstPick(field) : before.picks().getOrDefault(field, 0));
        }
        picks.put(dice.fieldAmong(definition.columnsOf(definition.feed(feed))), dice.below(Field.Domain.PICKS));
        Row row = Row.of(member, picks).during(dice.percent(habits.ownTime()) ? nearby(day) : null, null);
        rows.put(new Place(feed, member), row);
        return row;
    }

    /** Members mostly start out alike, but under different parents. */
    private int firstPick(Field field) {
        return dice.oneOf(
                Field.ATTRIBUTES.contains(field) ? List.of(0, 1, 1, 1, 1, 2) : List.of(0, 1, 1, 1, 1, 2, 2, 2, 2, 3));
    }

    String nearby(int day) {
        return dice.percent(habits.late()) ? dice.anyTime() : dice.timeOn(day - dice.below(2));
    }
}
