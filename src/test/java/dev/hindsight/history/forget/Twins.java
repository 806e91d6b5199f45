package dev.hindsight.history.forget;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.history.Story;
import dev.hindsight.history.evidence.JournalEntry;
import dev.hindsight.history.evidence.Listings;
import dev.hindsight.history.evidence.MemberEvidence;
import dev.hindsight.history.evidence.Observation;
import dev.hindsight.history.evidence.Statement;
import dev.hindsight.history.fold.History;
import dev.hindsight.history.fold.Timeline;
import dev.hindsight.history.fold.Version;
import dev.hindsight.history.follow.Parents;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.history.ledger.Position;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.definition.Cell;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.ScdType;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.Values;
import dev.hindsight.testing.Definitions;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells one story twice: to a journal that forgets, and to one that forgets nothing. Where a step needs what is forgotten, they may
 * differ, and the second starts again from a copy of the first.
 */
final class Twins {

    private final Definition definition;
    private final TimeScale scale;
    private final History history;
    private final Values blank;
    private final Story forgetting;
    private Story whole;
    private Tick horizon = Tick.of(LocalDate.of(1, 1, 1));

    Twins(Definition definition) {
        this.definition = definition;
        scale = definition.timeScale();
        history = new History(definition);
        blank = history.blank(Story.MEMBER);
        forgetting = new Story(definition);
        whole = forgetting.remembering();
    }

    void take(String line) {
        if (line.startsWith("forget ")) {
            forget(line);
        } else if (!line.contains("fact ") || whole.versions().stream().allMatch(Version::isInferred)) {
            Set<Object> past = forgottenPast();
            if (forgetting.take(line)) {
                whole.take(line);
                if (!past.equals(forgottenPast())) {
                    whole = forgetting.remembering();
                }
            }
        }
        assertThat(statesFromHorizonOn(forgetting)).as("The feeds' states").isEqualTo(statesFromHorizonOn(whole));
        assertThat(fromHorizonOn(forgetting.versions())).as("The versions").isEqualTo(fromHorizonOn(whole.versions()));
    }

    private void forget(String line) {
        Tick moved = Story.day(line.substring("forget ".length()));
        if (!horizon.isBefore(moved)) {
            return;
        }
        horizon = moved;
        List<String> expected = remainingOf(forgetting);
        Set<Object> allowed = valuesFromHorizonOn(forgetting);
        forgetting.take(line);
        whole.take(line);
        assertThat(forgetting.versions().stream().map(Story::show).toList())
                .as("The versions right after the horizon")
                .isEqualTo(expected);
        assertThat(forgetting.entries().stream()
                        .map(JournalEntry::statement)
                        .flatMap(Twins::valuesOf)
                        .filter(value -> !allowed.contains(value)))
                .as("The values that held only before the horizon")
                .isEmpty();
        boolean hasLeft = expected.isEmpty()
                && (statesFromHorizonOn(whole).isEmpty()
                        || whole.evidence().forgotten() != null
                        || whole.evidence().feeds().stream().anyMatch(this::hadMember));
        boolean lostHiddenValue = forgetting.loads().stream()
                .anyMatch(load -> load.mode() == LoadMode.CORRECTION
                        && forgetting.fixedLoads().contains(load.arrival()));
        if (hasLeft || lostHiddenValue) {
            whole = forgetting.remembering();
        }
    }

    private boolean hadMember(MemberEvidence.OfFeed feed) {
        return !definition.feed(feed.feedId()).orElseThrow().enriches()
                && !absorbed(feed).isEmpty();
    }

    /** The versions that have not ended, where a {@code previous} is null unless the column changed after the horizon. */
    private List<String> remainingOf(Story story) {
        List<Version> states = new History(Definitions.withScdType(definition, ScdType.TYPE_2))
                .versions(Story.MEMBER, story.evidence(), Parents.NONE).stream()
                        .filter(this::remains)
                        .toList();
        return story.versions().stream()
                .filter(this::remains)
                .map(version -> Story.show(withPrevious(
                        version,
                        version.validFrom(),
                        column -> states.stream()
                                        .filter(state -> definition.scdTypeOf(column) == ScdType.TYPE_3
                                                || state.validFrom().isBefore(version.validTo()))
                                        .map(state -> state.cells()
                                                .get(definition.columns().indexOf(column)))
                                        .distinct()
                                        .count()
                                > 1)))
                .toList();
    }

    /** If a later load brings back what ended at the horizon, its start is not known any more. */
    private List<String> fromHorizonOn(List<Version> versions) {
        return versions.stream()
                .filter(this::remains)
                .map(version -> Story.show(withPrevious(
                        version,
                        version.validFrom().isBefore(horizon) ? horizon : version.validFrom(),
                        column -> false)))
                .toList();
    }

    private Version withPrevious(Version version, Tick start, Predicate<Column> keepsIt) {
        @Nullable Object[] cells = version.cells().toArray(version.cells().size());
        for (int place = 0; place < cells.length; place++) {
            Cell cell = definition.cells().get(place);
            cells[place] = cell.aspect() != Cell.Aspect.PREVIOUS || keepsIt.test(cell.column()) ? cells[place] : null;
        }
        return new Version(
                version.number(),
                start,
                version.validTo(),
                version.deletedAt(),
                version.livingFrom(),
                new Values(cells));
    }

    private boolean remains(Version version) {
        return horizon.isBefore(Objects.requireNonNullElse(version.deletedAt(), version.validTo()));
    }

    /** The values that a feed holds, a version shows or a load says, from the horizon on. */
    private Set<Object> valuesFromHorizonOn(Story story) {
        Set<Object> values = new HashSet<>();
        Stream.concat(
                        story.evidence().feeds().stream()
                                .flatMap(this::fromHorizonOn)
                                .flatMap(entry -> Stream.ofNullable(entry.state())),
                        story.versions().stream()
                                .filter(this::remains)
                                .map(version -> withPrevious(version, horizon, column -> false)
                                        .cells()))
                .forEach(state -> values.addAll(Arrays.asList(state.toArray(state.size()))));
        Ledger ledger = story.ledger();
        Map<Integer, Listings> listings = new HashMap<>();
        for (JournalEntry entry : story.entries()) {
            Statement statement = entry.statement();
            if (statement instanceof Statement.Listing) {
                listings.computeIfAbsent(entry.feedId(), feed -> new Listings(ledger.chainOf(feed)))
                        .addStored(entry);
            } else if ((statement instanceof Statement.Correction correction && horizon.isBefore(correction.until()))
                    || (statement instanceof Statement.Timed row
                            && !scale.cut(row.time()).isBefore(horizon))) {
                valuesOf(statement).forEach(values::add);
            }
        }
        listings.forEach((feed, listed) -> ledger.chainOf(feed)
                .stored()
                .tailSet(new Position(scale.startOf(horizon), 0))
                .forEach(load -> valuesOf(listed.at(load)).forEach(values::add)));
        return values;
    }

    private static Stream<Object> valuesOf(Statement statement) {
        return statement.patches().stream()
                .flatMap(patch -> IntStream.range(0, patch.size())
                        .boxed()
                        .flatMap(column -> Stream.ofNullable(patch.get(column))));
    }

    /**
     * What a later step must leave alone for the twins to agree: each feed's observations up to the last that counted by the horizon,
     * and the corrections that began by then.
     */
    private Set<Object> forgottenPast() {
        Set<Object> past = new HashSet<>();
        for (MemberEvidence.OfFeed feed : whole.evidence().feeds()) {
            List<Observation> absorbed = absorbed(feed);
            if (!absorbed.isEmpty()) {
                past.add(absorbed);
                past.addAll(whole.ledger()
                        .chainOf(feed.feedId())
                        .active()
                        .headSet(absorbed.get(absorbed.size() - 1).given()));
            }
            feed.corrections().stream()
                    .filter(correction -> !horizon.isBefore(scale.cut(correction.time())))
                    .forEach(past::add);
        }
        return past;
    }

    private List<Observation> absorbed(MemberEvidence.OfFeed feed) {
        Timeline timeline = history.timelines().start(feed.feedId(), blank);
        List<Observation> observations = feed.observations();
        int count = 0;
        for (int index = 0; index < observations.size(); index++) {
            Tick change = timeline.observe(observations.get(index));
            boolean counted = observations.get(index).kind() == Observation.Kind.AT_HORIZON
                    || (change != null && !horizon.isBefore(change));
            count = counted ? index + 1 : count;
        }
        return observations.subList(0, count);
    }

    private Set<String> statesFromHorizonOn(Story story) {
        return story.evidence().feeds().stream()
                .flatMap(feed -> fromHorizonOn(feed)
                        .map(entry ->
                                "feed " + feed.feedId() + " from " + Story.show(entry.at()) + " " + entry.state()))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private Stream<Timeline.Entry> fromHorizonOn(MemberEvidence.OfFeed feed) {
        return history.timelines().ofFeed(feed, blank).from(horizon).stream().dropWhile(entry -> entry.state() == null);
    }
}
