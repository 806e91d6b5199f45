package dev.hindsight.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.history.evidence.JournalEntry;
import dev.hindsight.history.evidence.MemberJournal;
import dev.hindsight.history.evidence.Statement;
import dev.hindsight.history.fold.History;
import dev.hindsight.history.fold.Version;
import dev.hindsight.history.follow.Parents;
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
import dev.hindsight.model.value.Sequence;
import dev.hindsight.model.value.StateChange;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One member's loads as text, in order of arrival and with semicolons between them, and its versions likewise. A time is a
 * day of January 2024, or a day and an hour as in {@code 3T14}.
 *
 * <pre>
 * row 3 Oslo gold     an incremental row; "-" is null and "?" says nothing
 * row 3#7 Oslo        with the sequence 7
 * undated 3#7 Oslo    a row that takes its time from its load
 * row 5 deleted
 * end 5               the end of a row that no other row met
 * read 5@3 Oslo       a watermark's run on the 5th reads a row whose own time is the 3rd
 * full 4 Oslo gold    "full 4@2" has the own time 2
 * full 6 absent       or "rejected"
 * partial 6 absent    a full load that holds its deletes
 * reload 2 Oslo       or "absent"
 * fix 2..4 Bern ?     a correction
 * fact 1              a lookup that infers the member
 * revert 2            takes back the second load
 * erp: row 1 Oslo     a load of this feed, and not of the first
 * </pre>
 */
public final class Story {

    public static final MemberKey MEMBER = KeyCodec.encode(List.of("m"));

    private static final Pattern LOAD = Pattern.compile(
            "(?:(?<feed>\\w+): )?(?<verb>\\w+) (?<time>\\w+)(?:(?:@|\\.\\.)(?<otherTime>\\w+))?(?:#(?<sequence>\\d+))? ?(?<says>.*)");

    private final Definition definition;
    private final List<LoadRecord> loads = new ArrayList<>();
    private final List<JournalEntry> entries = new ArrayList<>();

    public Story(Definition definition, String text) {
        this.definition = definition;
        for (String line : text.split("; ", -1)) {
            Matcher load = LOAD.matcher(line);
            assertThat(load.matches()).as("whether '%s' is a load", line).isTrue();
            if (load.group("verb").equals("revert")) {
                int index = Integer.parseInt(load.group("time")) - 1;
                loads.set(index, loads.get(index).asReverted());
            } else {
                add(load);
            }
        }
    }

    public List<LoadRecord> loads() {
        return loads;
    }

    public Ledger ledger() {
        return new Ledger(
                definition.timeScale(),
                null,
                loads.stream().filter(load -> load.mode() != LoadMode.FULL).toList(),
                feed -> loads.stream()
                        .filter(load -> load.mode() == LoadMode.FULL && load.feedId() == feed)
                        .toList());
    }

    public List<Version> versions() {
        return new History(definition).versions(MEMBER, new MemberJournal(ledger(), entries).evidence(), Parents.NONE);
    }

    /** Each version as {@code 1..3 Oslo gold}, with every cell but the key, and then any delete. */
    public String history() {
        return versions().isEmpty()
                ? "none"
                : versions().stream().map(Story::show).collect(Collectors.joining("; "));
    }

    public static Tick day(String day) {
        return Tick.of(LocalDate.of(2024, 1, Integer.parseInt(day)));
    }

    private void add(Matcher line) {
        String verb = line.group("verb");
        int feed = verb.equals("fact") ? JournalEntry.NO_FEED : feedId(line.group("feed"));
        long arrival = loads.size() + 1L;
        LoadMode mode = switch (verb) {
            case "full", "partial" -> LoadMode.FULL;
            case "reload" -> LoadMode.RELOAD;
            case "fix" -> LoadMode.CORRECTION;
            default -> LoadMode.INCREMENTAL;
        };
        LoadRecord load = LoadRecord.of(feed, mode, new Position(time(line.group("time")), arrival));
        loads.add(verb.equals("partial") ? load.holdingDeletes() : load);
        if (mode == LoadMode.FULL || !line.group("says").equals("absent")) {
            entries.add(new JournalEntry(feed, arrival, 1, statement(line)));
        }
    }

    private Statement statement(Matcher line) {
        Instant time = time(line.group("time"));
        String otherTime = line.group("otherTime");
        String says = line.group("says");
        return switch (line.group("verb")) {
            case "row", "reload" -> row(line, Statement.TimeSource.ROW);
            case "undated" -> row(line, Statement.TimeSource.LOAD);
            case "end" -> new Statement.End(time);
            case "read" -> new Statement.CurrentRow(time, time(otherTime), change(says));
            case "fix" -> new Statement.Correction(time, day(otherTime), change(says));
            case "fact" -> new Statement.Inferred(day(line.group("time")));
            case "full", "partial" ->
                switch (says) {
                    case "absent" -> new Statement.Unlisted();
                    case "rejected" -> new Statement.Rejected();
                    default -> new Statement.Listed(otherTime == null ? null : time(otherTime), change(says));
                };
            default -> throw new IllegalArgumentException(line.group());
        };
    }

    private Statement row(Matcher line, Statement.TimeSource source) {
        Instant time = time(line.group("time"));
        String sequence = line.group("sequence");
        StateChange change = change(line.group("says"));
        return new Statement.Row(
                time, source, sequence == null ? null : Sequence.of(List.of(new BigInteger(sequence))), change);
    }

    private StateChange change(String says) {
        if (says.equals("deleted")) {
            return StateChange.DELETE;
        }
        var patch = new Patch(definition.columns().size());
        String[] values = says.isEmpty() ? new String[0] : says.split(" ", -1);
        for (int attribute = 0; attribute < values.length; attribute++) {
            if (!values[attribute].equals("?")) {
                patch.say(attribute + 1, values[attribute].equals("-") ? null : values[attribute]);
            }
        }
        return patch;
    }

    private int feedId(@Nullable String name) {
        return definition.feeds().stream()
                .filter(feed -> name == null || feed.name().equals(name))
                .findFirst()
                .orElseThrow()
                .id();
    }

    private static Instant time(String text) {
        String[] dayAndHour = text.split("T", -1);
        return Micros.toInstant(day(dayAndHour[0]).micros())
                .plus(Duration.ofHours(dayAndHour.length > 1 ? Integer.parseInt(dayAndHour[1]) : 0));
    }

    private static String show(Version version) {
        var text = new StringJoiner(" ").add(show(version.validFrom()) + ".." + show(version.validTo()));
        for (int cell = 1; cell < version.cells().size(); cell++) {
            text.add(Objects.toString(version.cells().get(cell), "-"));
        }
        return text
                + (version.isDeleted() ? " deleted " + show(version.deletedAt()) : "")
                + (version.isInferred() ? " inferred" : "");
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
}
