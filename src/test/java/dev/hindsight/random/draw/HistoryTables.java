package dev.hindsight.random.draw;

import dev.hindsight.random.scenario.Calendar;
import dev.hindsight.random.scenario.Row;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Draws a member's rows as another system's history table has them: mostly sound, with the usual accidents. */
final class HistoryTables {

    enum Convention {
        EXCLUSIVE,
        INCLUSIVE,
        WITHOUT_ENDS
    }

    private final Dice dice;
    private final Calendar calendar;

    HistoryTables(Dice dice, Calendar calendar) {
        this.dice = dice;
        this.calendar = calendar;
    }

    List<Row> rows(Supplier<Row> changes, int today, Convention convention) {
        List<String> times = Stream.generate(() -> dice.timeOn(today + 1 - dice.below(5)))
                .limit(2L + dice.below(3))
                .sorted(Comparator.comparing((String time) -> calendar.startOf(time)))
                .toList();
        List<Row> rows = new ArrayList<>();
        for (int i = 0; i + 1 < times.size(); i++) {
            String end = dice.percent(25) ? dice.oneOf(times.subList(i, times.size())) : times.get(i + 1);
            if (i + 2 == times.size() && dice.percent(70)) {
                end = dice.percent(50) ? null : dice.oneOf(List.of("9999-12-31", "2079-06-06"));
            } else if (convention == Convention.INCLUSIVE || dice.percent(5)) {
                end = justBefore(end);
            }
            Row row = changes.get().during(times.get(i), convention == Convention.WITHOUT_ENDS ? null : end);
            int copies = dice.percent(8) ? 2 : dice.percent(8) ? 0 : 1;
            rows.addAll(Collections.nCopies(copies, row));
        }
        return rows;
    }

    /** Mostly keys that are the member's alone, and that another import may bring again. Small ones may be issued already. */
    Row withKey(Row row, int index) {
        if (dice.percent(6)) {
            return row.withSurrogateKey(dice.oneOf(List.of(-1L, -1L, 0L, 1L, 2L, 3L)));
        }
        long key = 1000L * (row.member() + 1) + index * 10L + dice.below(2);
        return row.withSurrogateKey(row.member() == 1 ? -key : key);
    }

    private String justBefore(String time) {
        if (time.contains("T") || dice.percent(40)) {
            long micros = dice.oneOf(List.of(1L, 3_000L, 1_000_000L));
            return calendar.startOf(time).minus(micros, ChronoUnit.MICROS).toString();
        }
        return LocalDate.parse(time).minusDays(1).toString();
    }
}
