package dev.hindsight.random.draw;

import dev.hindsight.random.scenario.Batch;
import dev.hindsight.random.scenario.Field;
import dev.hindsight.random.scenario.Row;
import dev.hindsight.random.scenario.Row.Flaw;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;

/** Draws the rows of a full load from those of an earlier one. Most stay as they were, so the service can skip them. */
record NextExtract(Dice dice, Habits habits, int members) {

    private static final List<Flaw> FLAWS =
            List.of(Flaw.UNREADABLE_TIME, Flaw.UNREADABLE_TIME, Flaw.UNREADABLE_KEY, Flaw.BLANK_KEY);

    /** {@code change} changes a member in its source, and gives its new row. */
    List<Row> after(Batch earlier, IntFunction<Row> change) {
        List<Row> rows = new ArrayList<>(earlier.rows());
        if (dice.percent(50)) {
            rows = new ArrayList<>(
                    rows.stream().map(row -> row.with(Flaw.NONE)).distinct().toList());
        }
        for (int edits = dice.oneOf(List.of(0, 1, 1, 1, 2, 3)); edits > 0; edits--) {
            int member = dice.below(members);
            edit(rows, member, shapedLike(earlier, change.apply(member)));
        }
        if (dice.percent(habits.upheavals() / 2 + 3)) {
            blankAColumn(rows);
        }
        if (dice.percent(25)) {
            Collections.shuffle(rows, dice.random());
        }
        return rows;
    }

    private void edit(List<Row> rows, int member, Row changed) {
        int roll = dice.below(100);
        if (roll < 50 || rows.isEmpty()) {
            rows.removeIf(row -> row.member() == member);
            rows.add(dice.below(rows.size() + 1), changed);
        } else if (roll < 65) {
            rows.removeIf(row -> row.member() == member);
        } else if (roll < 76) {
            rows.add(dice.below(rows.size() + 1), dice.oneOf(rows));
        } else if (roll < 88 || habits.flawed() == 0) {
            rows.add(dice.below(rows.size() + 1), dice.percent(25) ? Row.delete(member) : changed);
        } else {
            int place = dice.below(rows.size());
            Row spoilt = rows.get(place).with(dice.oneOf(FLAWS));
            if (dice.percent(50)) {
                rows.add(spoilt);
            } else {
                rows.set(place, spoilt);
            }
        }
    }

    /** Only the rows that had a value in the column change, so the others can still be skipped. */
    private void blankAColumn(List<Row> rows) {
        Field field = dice.oneOf(Field.ATTRIBUTES);
        rows.replaceAll(row -> row.changingPicks(picks -> picks.replace(field, 0)));
    }

    /** A new row has the columns that the extract has. */
    private static Row shapedLike(Batch extract, Row changed) {
        Row row = extract.hasStarts() ? changed : changed.during(null, null);
        return extract.rows().stream()
                .filter(other -> !other.deleted())
                .findFirst()
                .map(other -> row.changingPicks(
                        picks -> picks.keySet().retainAll(other.picks().keySet())))
                .orElse(row)
                .fittedTo(extract.format());
    }
}
