package dev.hindsight.history;

import dev.hindsight.history.evidence.JournalEntry;
import dev.hindsight.history.evidence.MemberJournal;
import dev.hindsight.history.evidence.Statement;
import dev.hindsight.history.fold.History;
import dev.hindsight.history.fold.Version;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.history.ledger.LoadRecord;
import dev.hindsight.history.ledger.Position;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.time.Micros;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.Patch;
import dev.hindsight.model.value.StateChange;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;

/**
 * One member's loads as lines of text, in order of arrival, and its versions likewise. Numbers are days of January.
 *
 * <pre>
 * row 3 Oslo gold     values; "-" is null and "?" says nothing
 * row 5 deleted
 * full 4 Oslo gold    "full 4@2" has the own time 2
 * full 6 absent
 * fix 2..4 Bern ?
 * fact 1
 * </pre>
 */
final class Story {

    static final MemberKey MEMBER = KeyCodec.encode(List.of("m"));

    private Story() {}

    static List<Version> versions(Definition definition, String... lines) {
        List<LoadRecord> loads = new ArrayList<>();
        List<JournalEntry> entries = new ArrayList<>();
        for (String line : lines) {
            long arrival = entries.size() + 1L;
            String[] words = line.split(" ", -1);
            String[] days = words[1].split("@|\\.\\.", -1);
            Instant time = Micros.toInstant(day(days[0]).micros());
            Tick second = days.length > 1 ? day(days[1]) : null;
            StateChange values = line.endsWith("deleted") ? StateChange.DELETE : patch(definition, words);
            if (words[0].equals("full")) {
                loads.add(LoadRecord.of(1, LoadMode.FULL, new Position(time, arrival)));
            }
            entries.add(new JournalEntry(
                    1,
                    arrival,
                    1,
                    switch (words[0]) {
                        case "row" -> new Statement.Row(time, Statement.TimeSource.ROW, values);
                        case "full" ->
                            line.endsWith("absent")
                                    ? new Statement.Unlisted()
                                    : new Statement.Listed(
                                            second == null
                                                    ? null
                                                    : definition.timeScale().closeOf(second.date()),
                                            values);
                        case "fix" -> new Statement.Correction(time, second, values);
                        default -> new Statement.Inferred(day(days[0]));
                    }));
        }
        var journal = new MemberJournal(new Ledger(definition.timeScale(), List.of(), feed -> loads), entries);
        return new History(definition).versions(MEMBER, journal.evidence());
    }

    /** As {@code 1..3 Oslo gold}, with every cell but the key, and then any delete. */
    static String show(Version version) {
        var text = new StringJoiner(" ").add(show(version.validFrom()) + ".." + show(version.validTo()));
        for (int cell = 1; cell < version.cells().size(); cell++) {
            text.add(Objects.toString(version.cells().get(cell), "-"));
        }
        return text
                + (version.isDeleted() ? " deleted " + show(version.deletedAt()) : "")
                + (version.isInferred() ? " inferred" : "");
    }

    static Tick day(String day) {
        return Tick.of(LocalDate.of(2024, 1, Integer.parseInt(day)));
    }

    private static String show(Tick tick) {
        if (tick.isOpen()) {
            return "";
        }
        return String.valueOf(
                tick.date().getYear() == 2024
                        ? tick.date().getDayOfMonth()
                        : tick.date().getYear());
    }

    private static Patch patch(Definition definition, String[] words) {
        var patch = new Patch(definition.columns().size());
        for (int word = 2; word < words.length; word++) {
            if (!words[word].equals("?")) {
                patch.say(word - 1, words[word].equals("-") ? null : words[word]);
            }
        }
        return patch;
    }
}
