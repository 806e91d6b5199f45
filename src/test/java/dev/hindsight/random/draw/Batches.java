package dev.hindsight.random.draw;

import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.hindsight.random.scenario.Batch;
import dev.hindsight.random.scenario.Batch.Format;
import dev.hindsight.random.scenario.Batch.Mode;
import dev.hindsight.random.scenario.CsvStyle;
import dev.hindsight.random.scenario.Definition;
import dev.hindsight.random.scenario.Field;
import dev.hindsight.random.scenario.Row;
import dev.hindsight.random.scenario.Row.Flaw;
import dev.hindsight.random.scenario.Scenario;
import dev.hindsight.random.scenario.Sequence;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Draws a scenario's batches, day by day. */
final class Batches {
    /** The formats whose rows the service can skip, with the usual one twice. */
    private static final List<Format> SKIPPABLE = List.of(Format.CSV, Format.CSV, Format.TABLE);

    private static final List<Format> UPLOADED =
            List.of(Format.CSV, Format.CSV, Format.JSON, Format.JSON, Format.PARQUET);

    private final Dice dice;
    private final Habits habits;
    private final int members;
    private final Sources sources;
    private final List<Batch> sent = new ArrayList<>();
    private CsvStyle style;
    private int today;
    private int horizon;
    private int logPosition;

    Batches(Dice dice, Habits habits, int members) {
        this.dice = dice;
        this.habits = habits;
        this.members = members;
        sources = new Sources(dice, habits);
        style = style();
    }

    Batch next(Definition definition) {
        today += dice.percent(
                        habits.nightly() < 50 && (definition.feeds().size() > 1 || habits.sequenced() > 0) ? 45 : 80)
                ? 1
                : 0;
        int day = dice.percent(habits.late()) ? horizon + dice.below(Math.max(today + 1, Dice.DAYS) - horizon) : today;
        if (dice.percent(10)) {
            style = style();
        }
        Batch batch = draw(day, definition);
        sent.add(batch);
        return batch;
    }

    /** Moves the horizon on by a day or two. Later batches are mostly dated from then on. */
    LocalDate nextHorizon() {
        horizon += horizon == 0 ? 1 + dice.below(Math.max(today, 3)) : dice.oneOf(List.of(1, 1, 2));
        today = Math.max(today, horizon);
        return Dice.FIRST_DAY.plusDays(horizon);
    }

    private Batch draw(int day, Definition definition) {
        if (dice.percent(habits.nightly())) {
            List<Format> formats = dice.percent(85) ? SKIPPABLE : List.of(Format.JSON, Format.PARQUET);
            List<Batch> extracts = sent.stream()
                    .filter(batch -> batch.mode() == Mode.FULL && formats.contains(batch.format()))
                    .toList();
            return extracts.isEmpty() ? fresh(Mode.FULL, formats, day, definition) : nightly(extracts, day, definition);
        }
        if (!sent.isEmpty() && dice.percent(12)) {
            return rerun(day);
        }
        return pulls() ? pulled(day, definition) : fresh(mode(), UPLOADED, day, definition);
    }

    /** The extract of another night, or of the same night again, in which most rows are byte for byte as before. */
    private Batch nightly(List<Batch> extracts, int day, Definition definition) {
        Batch earlier = dice.percent(80) ? extracts.get(extracts.size() - 1) : dice.oneOf(extracts);
        List<Row> rows = new NextExtract(dice, habits, members)
                .after(earlier, member -> sources.change(earlier.feed(), member, day, definition));
        Map<String, String> parameters = new TreeMap<>(earlier.parameters());
        if (dice.percent(10)) {
            parameters.clear();
            addParameters(Mode.FULL, parameters);
        }
        String time = dice.percent(12) ? dice.oneOf(extracts).effectiveAt() : dice.timeOn(day);
        int feed = dice.percent(8) ? dice.oneOf(definition.feeds()).id() : earlier.feed();
        return new Batch(
                Mode.FULL, feed, time, earlier.format(), dice.percent(90) ? earlier.style() : style, parameters, rows);
    }

    /** A run holds from today, so only another run can follow it in order. */
    private boolean pulls() {
        boolean hasPulled = sent.stream().anyMatch(batch -> batch.format() == Format.WATERMARK);
        return dice.percent(hasPulled ? 50 : habits.ownTime() / 15);
    }

    /** Every row has a time of its own, which none of its member's other rows has. */
    private Batch pulled(int day, Definition definition) {
        int feed = dice.oneOf(definition.feeds()).id();
        Map<List<Object>, Row> rows = new LinkedHashMap<>();
        do {
            int member = dice.below(members);
            String at = definition.calendar().startOf(sources.nearby(day)).toString();
            Row row = dice.percent(15) ? Row.delete(member) : sources.read(feed, member, day, definition);
            rows.put(List.of(member, at), row.during(at, null));
        } while (dice.percent(65));
        return new Batch(
                Mode.INCREMENTAL,
                feed,
                dice.timeOn(day),
                Format.WATERMARK,
                style,
                Map.of(),
                List.copyOf(rows.values()));
    }

    private Batch rerun(int day) {
        Batch earlier = dice.percent(habits.late()) ? dice.oneOf(sent) : sent.get(sent.size() - 1);
        return earlier.mode() == Mode.FULL && dice.percent(50) ? earlier.at(dice.timeOn(day)) : earlier;
    }

    private CsvStyle style() {
        return new CsvStyle(
                dice.percent(50),
                dice.oneOf(List.of(LineDelimiter.LF, LineDelimiter.CRLF)),
                dice.oneOf(Arrays.asList(null, "dmy", "mdy")),
                dice.percent(85));
    }

    private Mode mode() {
        if (dice.percent(habits.odd())) {
            return dice.oneOf(List.of(Mode.CORRECTION, Mode.CORRECTION, Mode.RELOAD));
        }
        return dice.percent(habits.full()) ? Mode.FULL : Mode.INCREMENTAL;
    }

    private Batch fresh(Mode mode, List<Format> formats, int day, Definition definition) {
        int feed = dice.oneOf(definition.feeds()).id();
        Map<String, String> parameters = new TreeMap<>();
        List<Row> rows;
        if (formats.equals(UPLOADED) && dice.percent(habits.historyTables() * (sent.isEmpty() ? 3 : 1))) {
            mode = dice.oneOf(
                    List.of(Mode.IMPORT, Mode.IMPORT, Mode.IMPORT, Mode.IMPORT, Mode.INCREMENTAL, Mode.RELOAD));
            rows = historyTable(mode, feed, day, definition, parameters);
        } else {
            rows = rows(mode, feed, day, definition);
        }
        addParameters(mode, parameters);
        if (mode == Mode.FULL && dice.percent(habits.upheavals())) {
            Field field = dice.fieldOf(definition);
            int pick = dice.oneOf(List.of(0, 0, 2));
            rows.replaceAll(row -> row.changingPicks(picks -> picks.replace(field, pick)));
        }
        if (mode == Mode.FULL && habits.flawed() > 0 && dice.percent(25)) {
            rows.add(sources.read(feed, 0, day, definition).with(Flaw.UNREADABLE_KEY));
        }
        Format format = dice.oneOf(formats);
        fit(rows, mode, format, definition);
        if (dice.percent(50)) {
            Collections.shuffle(rows, dice.random());
        }
        return new Batch(mode, feed, dice.timeOn(day), format, style, parameters, rows);
    }

    private List<Row> rows(Mode mode, int feed, int day, Definition definition) {
        int share = dice.percent(habits.odd() + habits.upheavals() / 4)
                ? 20
                : mode != Mode.FULL ? 55 : members == Scenario.MEMBERS ? 93 : 80;
        int repeats = mode == Mode.FULL
                ? habits.odd() / 2
                : mode == Mode.RELOAD ? 50 : habits.odd() + 10 + habits.sequenced() / 4;
        List<Row> rows = new ArrayList<>();
        for (int member = 0; member < members; member++) {
            for (boolean more = dice.percent(share); more; more = dice.percent(repeats)) {
                Row row = dice.percent(mode == Mode.FULL ? 4 : 15)
                        ? Row.delete(member)
                        : sources.read(feed, member, day, definition);
                rows.add(sequenced(mode == Mode.FULL ? row : timed(row, mode, day), definition));
            }
        }
        return rows;
    }

    private Row timed(Row row, Mode mode, int day) {
        String at = dice.percent(mode == Mode.INCREMENTAL ? habits.ownTime() : 80) ? sources.nearby(day) : null;
        if (mode != Mode.CORRECTION && (row.deleted() || !dice.percent(mode == Mode.RELOAD ? 40 : habits.odd()))) {
            return row.during(at, null);
        }
        int first =
                at == null ? day : (int) ChronoUnit.DAYS.between(Dice.FIRST_DAY, LocalDate.parse(at.substring(0, 10)));
        return row.during(
                at, dice.percent(20) ? "9999-12-31" : dice.timeOn(first + (dice.percent(10) ? 0 : 1 + dice.below(2))));
    }

    /** The log mostly moves on. Now and then a row is overtaken, or the numbers restart. */
    private Row sequenced(Row row, Definition definition) {
        if (!dice.percent(habits.sequenced())) {
            return row;
        }
        logPosition = dice.percent(3) ? 0 : logPosition + 1;
        int commit = dice.percent(habits.late() / 2 + 10) ? dice.below(logPosition + 1) : logPosition;
        if (definition.layout().ownMarkers() || dice.percent(60)) {
            return row.withSequence(Sequence.of(commit));
        }
        int change = dice.percent(50) ? commit + dice.below(4) : Sequence.NO_PART;
        return row.withSequence(new Sequence(commit, change, dice.percent(60) ? dice.below(3) : Sequence.NO_PART));
    }

    private List<Row> historyTable(
            Mode mode, int feed, int day, Definition definition, Map<String, String> parameters) {
        HistoryTables tables = new HistoryTables(dice, definition.calendar());
        HistoryTables.Convention convention = dice.oneOf(List.of(HistoryTables.Convention.values()));
        maybe(85, parameters, "toInclusive", String.valueOf(convention == HistoryTables.Convention.INCLUSIVE));
        boolean hasKeys = mode == Mode.IMPORT && dice.percent(90);
        List<Row> rows = new ArrayList<>();
        for (int member = 0; member < members; member++) {
            int own = member;
            List<Row> history = dice.percent(75)
                    ? tables.rows(
                            () -> dice.percent(8) ? Row.delete(own) : sources.change(feed, own, day, definition),
                            day,
                            convention)
                    : List.of();
            for (Row row : history) {
                Row keyed = hasKeys ? tables.withKey(row, history.indexOf(row)) : row;
                boolean lacksStart = mode == Mode.IMPORT && dice.percent(history.indexOf(row) == 0 ? 12 : 2);
                Row started = lacksStart ? keyed.during(null, row.validTo()) : keyed;
                rows.add(dice.percent(30) ? sequenced(started, definition) : started);
            }
        }
        if (hasKeys && dice.percent(15)) {
            rows.add(Row.of(0, Map.of()).with(Flaw.BLANK_KEY).withSurrogateKey(dice.oneOf(List.of(0L, -2L))));
        }
        return rows;
    }

    private void addParameters(Mode mode, Map<String, String> parameters) {
        maybe(mode == Mode.IMPORT || habits.flawed() > 0 ? 50 : 85, parameters, "duplicates", "last", "last", "first");
        maybe(40, parameters, "allowMassDelete", "true");
        maybe(20, parameters, "allowMassUpdate", "true");
        maybe(
                habits.flawed() > 0 ? 92 : mode == Mode.FULL ? 0 : 60,
                parameters,
                "maxRejects",
                "1",
                "3",
                "100",
                "100",
                "100");
        if (mode == Mode.FULL) {
            maybe(85, parameters, "missing", "keep", "keep", "null");
        } else {
            maybe(15, parameters, "nulls", "keep");
        }
        if (mode != Mode.FULL && mode != Mode.CORRECTION) {
            maybe(50, parameters, "overlaps", "trim");
            maybe(8, parameters, "openEnd", Dice.FIRST_DAY.plusDays(today + 1L).toString());
        }
    }

    private void maybe(int chance, Map<String, String> parameters, String name, String... values) {
        if (dice.percent(chance)) {
            parameters.put(name, dice.oneOf(List.of(values)));
        }
    }

    /** Leaves out what the batch lacks or cannot spell, and spoils some rows. */
    private void fit(List<Row> rows, Mode mode, Format format, Definition definition) {
        if (dice.percent(habits.odd() + 5)) {
            Field lacking = dice.fieldOf(definition);
            rows.replaceAll(row -> row.changingPicks(picks -> picks.remove(lacking)));
        }
        rows.replaceAll(row -> row.fittedTo(format));
        if (format == Format.JSON) {
            rows.replaceAll(row -> dice.percent(mode == Mode.FULL ? habits.odd() / 2 : 30)
                    ? row.changingPicks(picks -> picks.keySet().removeIf(field -> dice.percent(50)))
                    : row);
        }
        List<Flaw> flaws = List.of(
                Flaw.UNREADABLE_TIME, Flaw.UNREADABLE_TIME, Flaw.UNREADABLE_KEY, Flaw.UNREADABLE_KEY, Flaw.BLANK_KEY);
        rows.replaceAll(row -> dice.percent(habits.flawed()) ? row.with(dice.oneOf(flaws)) : row);
        if (definition.layout().ownMarkers()) {
            rows.replaceAll(row -> dice.percent(3) ? row.with(Flaw.BEFORE_IMAGE) : row);
        }
    }
}
