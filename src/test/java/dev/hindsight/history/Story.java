package dev.hindsight.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.history.evidence.ImportedKey;
import dev.hindsight.history.evidence.JournalEdit;
import dev.hindsight.history.evidence.JournalEntry;
import dev.hindsight.history.evidence.Listings;
import dev.hindsight.history.evidence.MemberEvidence;
import dev.hindsight.history.evidence.MemberJournal;
import dev.hindsight.history.evidence.Statement;
import dev.hindsight.history.fold.History;
import dev.hindsight.history.fold.Version;
import dev.hindsight.history.follow.Parents;
import dev.hindsight.history.forget.Compaction;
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
import dev.hindsight.model.value.SurrogateKey;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One member's loads as text, in order of arrival and with semicolons between them, and its versions likewise. A time is a
 * day of January 2024, or a day and an hour as in {@code 3T14}. {@code 3T24} is that day's last instant, which is the time
 * of a load that gives only its date.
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
 * import 2 Oslo       a row with a surrogate key, which is its load's number
 * revert 2            takes back the second load
 * forget 3            moves the horizon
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

    private final Set<Long> fixedLoads = new HashSet<>();
    private boolean forgets = true;
    private @Nullable Instant horizon;
    private @Nullable Tick forgottenAt;

    public Story(Definition definition, String text) {
        this(definition);
        for (String line : text.split("; ", -1)) {
            assertThat(take(line)).as("whether '%s' is allowed", line).isTrue();
        }
    }

    public Story(Definition definition) {
        this.definition = definition;
    }

    /** A copy that forgets nothing more. To it, a horizon only refuses steps and moves hints up. */
    public Story remembering() {
        var copy = new Story(definition);
        copy.forgets = false;
        copy.loads.addAll(loads);
        copy.entries.addAll(entries);
        copy.horizon = horizon;
        copy.forgottenAt = forgottenAt;
        return copy;
    }

    /** Takes one more step, and says false if the service would refuse it. */
    public boolean take(String text) {
        Matcher line = LOAD.matcher(text);
        assertThat(line.matches()).as("whether '%s' is a load", text).isTrue();
        if (line.group("verb").equals("revert")) {
            return revert(Integer.parseInt(line.group("time")) - 1);
        }
        Instant time = time(line.group("time"));
        if (isBeforeHorizon(time)) {
            return false;
        }
        if (line.group("verb").equals("forget")) {
            forget(time);
        } else {
            add(line);
        }
        return true;
    }

    public List<JournalEntry> entries() {
        return entries;
    }

    /** The arrivals of the loads whose work a horizon has made final. */
    public Set<Long> fixedLoads() {
        return fixedLoads;
    }

    public MemberEvidence evidence() {
        return new MemberJournal(ledger(), entries).evidence();
    }

    public List<LoadRecord> loads() {
        return loads;
    }

    public Ledger ledger() {
        return new Ledger(definition.timeScale(), forgottenAt, new ListedLoads(List.copyOf(loads)));
    }

    public List<Version> versions() {
        return new History(definition).versions(MEMBER, evidence(), Parents.NONE);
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

    private boolean isBeforeHorizon(Instant time) {
        return horizon != null && time.isBefore(horizon);
    }

    private boolean revert(int index) {
        if (index >= loads.size()
                || fixedLoads.contains(index + 1L)
                || isBeforeHorizon(loads.get(index).position().time())) {
            return false;
        }
        loads.set(index, loads.get(index).asReverted());
        return true;
    }

    private void forget(Instant before) {
        if (before.equals(horizon)) {
            return;
        }
        List<Version> stored = versions();
        horizon = before;
        if (forgets) {
            forgottenAt = definition.timeScale().cut(before);
            new Compaction(definition, null, ledger())
                    .of(MEMBER, List.copyOf(entries), stored)
                    .ifPresent(compacted -> {
                        entries.clear();
                        entries.addAll(compacted.entries());
                        fixedLoads.addAll(compacted.fixedLoads());
                    });
        }
    }

    private void add(Matcher line) {
        String verb = line.group("verb");
        int feed = verb.equals("fact") ? JournalEntry.NO_FEED : feedId(line.group("feed"));
        long arrival = loads.size() + 1L;
        LoadMode mode = switch (verb) {
            case "full", "partial" -> LoadMode.FULL;
            case "reload" -> LoadMode.RELOAD;
            case "fix" -> LoadMode.CORRECTION;
            case "import" -> LoadMode.IMPORT;
            default -> LoadMode.INCREMENTAL;
        };
        LoadRecord load = LoadRecord.of(feed, mode, new Position(time(line.group("time")), arrival))
                .under(horizon);
        loads.add(verb.equals("partial") ? load.holdingDeletes() : load);
        if (mode == LoadMode.FULL) {
            addDifference(new JournalEntry(feed, arrival, 0, statement(line)), load.position());
        } else if (!line.group("says").equals("absent")) {
            entries.add(new JournalEntry(feed, arrival, 1, statement(line)));
        }
        if (mode == LoadMode.IMPORT) {
            var key = new ImportedKey(
                    new SurrogateKey(arrival),
                    definition.timeScale().cut(load.position().time()),
                    false);
            entries.add(new JournalEntry(feed, arrival, 2, new Statement.ImportedKeys(List.of(key))));
        }
    }

    /** The journal has a listing only where it differs from the one before. */
    private void addDifference(JournalEntry listing, Position load) {
        var stored = new Listings(ledger().chainOf(listing.feedId()));
        entries.stream()
                .filter(entry -> entry.feedId() == listing.feedId() && entry.statement() instanceof Statement.Listing)
                .forEach(stored::addStored);
        if (stored.at(load).equals(listing.statement())) {
            return;
        }
        JournalEdit repair = new MemberJournal(ledger(), entries).add(listing).orElse(null);
        entries.add(listing);
        if (repair instanceof JournalEdit.Add added) {
            entries.add(added.entry());
        } else if (repair instanceof JournalEdit.Remove removed) {
            entries.remove(removed.entry());
        }
    }

    private Statement statement(Matcher line) {
        Instant time = time(line.group("time"));
        String otherTime = line.group("otherTime");
        String says = line.group("says");
        return switch (line.group("verb")) {
            case "row", "reload", "import" -> row(line, Statement.TimeSource.ROW);
            case "undated" -> row(line, Statement.TimeSource.LOAD);
            case "end" -> new Statement.End(time);
            case "read" ->
                new Statement.CurrentRow(
                        time,
                        isBeforeHorizon(time(otherTime)) ? Objects.requireNonNull(horizon) : time(otherTime),
                        change(says));
            case "fix" -> new Statement.Correction(time, tick(otherTime), change(says));
            case "fact" -> new Statement.Inferred(tick(line.group("time")));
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

    private Tick tick(String text) {
        return definition.timeScale().cut(time(text));
    }

    private static Instant time(String text) {
        String[] dayAndHour = text.split("T", -1);
        int hour = dayAndHour.length > 1 ? Integer.parseInt(dayAndHour[1]) : 0;
        return Micros.toInstant(day(dayAndHour[0]).micros() - (hour == 24 ? 1 : 0))
                .plus(Duration.ofHours(hour));
    }

    public static String show(Version version) {
        var text = new StringJoiner(" ").add(show(version.validFrom()) + ".." + show(version.validTo()));
        for (int cell = 1; cell < version.cells().size(); cell++) {
            text.add(Objects.toString(version.cells().get(cell), "-"));
        }
        return text
                + (version.isDeleted() ? " deleted " + show(version.deletedAt()) : "")
                + (version.isInferred() ? " inferred" : "");
    }

    public static String show(Tick tick) {
        if (tick.isOpen()) {
            return "";
        }
        OffsetDateTime time = Micros.toInstant(tick.micros()).atOffset(ZoneOffset.UTC);
        return (time.getYear() == 2024 ? time.getDayOfMonth() : time.getYear())
                + (time.getHour() == 0 ? "" : "T" + time.getHour());
    }
}
