package dev.hindsight.random;

import dev.hindsight.random.Batch.Format;
import dev.hindsight.random.Batch.Mode;
import dev.hindsight.random.Batch.Row;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Draws batches from a source that changes slowly, so that most rows repeat what an earlier load said. */
final class Batches {

    /** The chances, in percent, of what makes a scenario's loads irregular. */
    record Habits(int full, int late, int ownTime, int odd) {}

    private final Dice dice;
    private final Calendar calendar;
    private final Habits habits;
    private final int members;
    private final Map<Integer, Row> source = new HashMap<>();
    private final List<Batch> sent = new ArrayList<>();
    private int today;

    Batches(Dice dice, Calendar calendar, Habits habits, int members) {
        this.dice = dice;
        this.calendar = calendar;
        this.habits = habits;
        this.members = members;
    }

    Batch next(List<Field> fields) {
        today += dice.percent(80) ? 1 : 0;
        int day = dice.percent(habits.late()) ? dice.below(Math.max(today, Dice.DAYS)) : today;
        Batch batch = !sent.isEmpty() && dice.percent(12) ? rerun(day) : fresh(day, fields);
        sent.add(batch);
        return batch;
    }

    private Batch rerun(int day) {
        Batch earlier = dice.percent(habits.late()) ? dice.oneOf(sent) : sent.get(sent.size() - 1);
        return earlier.mode() == Mode.FULL && dice.percent(50)
                ? new Batch(Mode.FULL, dice.timeOn(day), earlier.options(), earlier.rows())
                : earlier;
    }

    private Batch fresh(int day, List<Field> fields) {
        Mode mode = dice.percent(habits.full()) ? Mode.FULL : Mode.INCREMENTAL;
        if (dice.percent(habits.odd())) {
            mode = dice.oneOf(List.of(Mode.CORRECTION, Mode.CORRECTION, Mode.RELOAD));
        }
        String effectiveAt = dice.timeOn(day);
        Format format = dice.oneOf(List.of(Format.values()));
        Set<Field> header = EnumSet.allOf(Field.class);
        if (dice.percent(habits.odd() + 5)) {
            header.remove(dice.oneOf(fields));
        }
        int share = dice.percent(habits.odd()) ? 20 : mode == Mode.FULL ? 88 : 55;
        List<Row> rows = new ArrayList<>();
        for (int member = 0; member < members; member++) {
            for (boolean more = dice.percent(share); more; more = mayFollow(rows, mode)) {
                Row row = mode == Mode.FULL ? extracted(member, day, fields) : change(member, mode, day, fields);
                rows.add(fitted(row, effectiveAt, mode, format, header));
            }
        }
        if (dice.percent(50)) {
            Collections.shuffle(rows, dice.random());
        }
        Batch.Options options = new Batch.Options(
                format,
                dice.percent(85) ? dice.oneOf(List.of("last", "last", "first")) : null,
                mode == Mode.FULL && dice.percent(85) ? dice.oneOf(List.of("keep", "keep", "null")) : null,
                dice.percent(40));
        return new Batch(mode, effectiveAt, options, rows);
    }

    /** A row with an end is its member's only one, so that none overlap. */
    private boolean mayFollow(List<Row> rows, Mode mode) {
        Row last = rows.get(rows.size() - 1);
        boolean ends = mode != Mode.CORRECTION && last.validTo() != null;
        if (ends && rows.stream().filter(row -> row.member() == last.member()).count() > 1) {
            rows.remove(rows.size() - 1);
        }
        return !ends && dice.percent(repeatChance(mode));
    }

    private int repeatChance(Mode mode) {
        return mode == Mode.FULL ? habits.odd() / 2 : mode == Mode.RELOAD ? 50 : habits.odd() + 10;
    }

    /** The source's row, whose own time is that of its last change, as an {@code updated_at} column's is. */
    private Row extracted(int member, int day, List<Field> fields) {
        if (dice.percent(4)) {
            return new Row(member, null, null, true, Map.of());
        }
        return source.compute(
                member, (unused, row) -> row == null || dice.percent(35) ? changed(member, row, day, fields) : row);
    }

    private Row changed(int member, @Nullable Row before, int day, List<Field> fields) {
        Map<Field, Integer> picks = new EnumMap<>(Field.class);
        for (Field field : Field.values()) {
            picks.put(field, before == null ? dice.below(2) : before.picks().getOrDefault(field, 0));
        }
        picks.put(dice.oneOf(fields), dice.below(Field.Domain.PICKS));
        String at = dice.percent(habits.ownTime()) ? nearby(day) : null;
        return new Row(member, at, null, false, picks);
    }

    private Row change(int member, Mode mode, int day, List<Field> fields) {
        String at = dice.percent(mode == Mode.INCREMENTAL ? habits.ownTime() : 80) ? nearby(day) : null;
        boolean deleted = dice.percent(15);
        boolean ends = mode == Mode.CORRECTION || (!deleted && dice.percent(mode == Mode.RELOAD ? 60 : habits.odd()));
        Map<Field, Integer> picks =
                deleted ? Map.of() : extracted(member, day, fields).picks();
        return new Row(member, at, ends ? dice.timeOn(day + dice.below(3)) : null, deleted, picks);
    }

    private String nearby(int day) {
        return dice.percent(habits.late()) ? dice.anyTime() : dice.timeOn(day - dice.below(2));
    }

    /** Leaves out what the batch lacks or cannot spell, and keeps an end after its start. */
    private Row fitted(Row row, String effectiveAt, Mode mode, Format format, Set<Field> header) {
        Map<Field, Integer> picks = new EnumMap<>(Field.class);
        picks.putAll(row.picks());
        picks.keySet().retainAll(header);
        if (format == Format.CSV) {
            picks.replace(Field.CITY, 3, 1); // CSV has no empty text.
            if (!row.deleted()) {
                header.forEach(field -> picks.putIfAbsent(field, 0));
            }
        } else if (dice.percent(mode == Mode.FULL ? habits.odd() / 2 : 30)) {
            picks.keySet().removeIf(field -> dice.percent(50));
        }
        String validTo = row.validTo();
        String start = row.at() == null ? effectiveAt : row.at();
        if (validTo != null && !calendar.cut(calendar.ofLoad(validTo)).isAfter(calendar.cut(calendar.ofLoad(start)))) {
            validTo = "9999-12-31";
        }
        return new Row(row.member(), row.at(), validTo, row.deleted(), picks);
    }
}
