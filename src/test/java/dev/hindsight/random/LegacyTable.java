package dev.hindsight.random;

import dev.hindsight.random.draw.Dice;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A Type 2 table as a hand-written merge leaves it, and what each of its keys showed to a fact. */
final class LegacyTable {
    static final int MEMBERS = 40;

    enum Convention {
        EXCLUSIVE("toInclusive=false"),
        INCLUSIVE("toInclusive=true"),
        /** Some rows end after the next one starts, or were never closed. */
        OVERLAPPING("overlaps=trim"),
        /** Some rows come twice, and some versions were opened though nothing changed. */
        REPEATED_ROWS(""),
        /** A second run within one tick closed the row that the first had opened. */
        EMPTY_ROWS("");

        final String parameters;

        Convention(String parameters) {
            this.parameters = parameters;
        }
    }

    private static final Instant EPOCH = Instant.parse("2020-01-01T00:00:00Z");
    private static final List<String> CITIES = List.of("Oslo", "Bern", "Rome", "");

    private final Dice dice;
    private final Convention convention;
    private final ChronoUnit tick;
    private final List<Long> unusedKeys = new ArrayList<>();
    private final List<String> lines = new ArrayList<>();
    private final SortedMap<Long, String> shown = new TreeMap<>();

    /** @param tick a day or a second */
    LegacyTable(Dice dice, Convention convention, ChronoUnit tick) {
        this.dice = dice;
        this.convention = convention;
        this.tick = tick;
        LongStream.range(-5, MEMBERS * 10).filter(key -> key != -1).forEach(unusedKeys::add);
        Collections.shuffle(unusedKeys, dice.random());
        IntStream.range(0, MEMBERS).forEach(this::addHistory);
        lines.add("-1,,Unknown,,");
        shown.put(-1L, "null null");
        Collections.shuffle(lines, dice.random());
        lines.add(0, "sk,id,city,start_date,end_date");
    }

    String[] csv() {
        return lines.toArray(String[]::new);
    }

    /** By surrogate key, the member's id and city. */
    SortedMap<Long, String> shown() {
        return shown;
    }

    private void addHistory(int id) {
        int start = dice.below(100);
        String city = dice.oneOf(CITIES);
        for (int left = dice.below(5); left >= 0; left--) {
            int end = start + 1 + dice.below(3) * 20;
            boolean deleted = dice.percent(15);
            if (convention == Convention.EMPTY_ROWS && dice.percent(40)) {
                // Nothing was ever valid under this key, so it shows the row that took its place.
                addRow(id, "Atlantis", start, time(start), city);
            }
            addRow(id, city, start, left == 0 && !deleted ? openEnd() : end(end, deleted), city);
            start = deleted ? end + 5 : end;
            city = nextCity(city);
        }
    }

    private String nextCity(String city) {
        return convention == Convention.REPEATED_ROWS && dice.percent(40)
                ? city
                : CITIES.get((CITIES.indexOf(city) + 1 + dice.below(CITIES.size() - 1)) % CITIES.size());
    }

    private void addRow(int id, String city, int start, String end, String shownCity) {
        long key = unusedKeys.remove(unusedKeys.size() - 1);
        int copies = convention == Convention.REPEATED_ROWS && dice.percent(20) ? 2 : 1;
        lines.addAll(Collections.nCopies(copies, "%d,%d,%s,%s,%s".formatted(key, id, city, time(start), end)));
        shown.put(key, id + " " + (shownCity.isEmpty() ? "null" : shownCity));
    }

    private String end(int end, boolean deleted) {
        if (convention == Convention.OVERLAPPING && !deleted && dice.percent(50)) {
            return dice.percent(30) ? openEnd() : time(end + 1 + dice.below(30));
        }
        return time(convention == Convention.INCLUSIVE ? end - 1 : end);
    }

    private String openEnd() {
        return dice.oneOf(List.of("", "9999-12-31", "2079-06-06"));
    }

    private String time(int ticks) {
        // An inclusive end at midnight would cover its whole day.
        Instant time = EPOCH.plus(Duration.ofHours(1)).plus(ticks, tick);
        return tick == ChronoUnit.DAYS
                ? LocalDate.ofInstant(time, ZoneOffset.UTC).toString()
                : time.toString();
    }
}
