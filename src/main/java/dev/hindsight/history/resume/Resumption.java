package dev.hindsight.history.resume;

import dev.hindsight.history.evidence.JournalEntry;
import dev.hindsight.history.evidence.MemberEvidence;
import dev.hindsight.history.evidence.Observation;
import dev.hindsight.history.evidence.RowOrder;
import dev.hindsight.history.evidence.Statement;
import dev.hindsight.history.fold.FeedTimelines;
import dev.hindsight.history.fold.History;
import dev.hindsight.history.fold.Timeline;
import dev.hindsight.history.fold.Version;
import dev.hindsight.history.follow.Parents;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.history.ledger.LoadRecord;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.definition.Cell;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Reference;
import dev.hindsight.model.definition.ScdType;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.Patch;
import dev.hindsight.model.value.Values;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Gives what {@link History} would, from a member's last versions and one load's statements. The load must come after all
 * that its feed has said of the member, who must have no correction and no other feed. Not for several threads at once.
 */
public final class Resumption {

    private final LoadRecord load;
    private final TimeScale scale;
    private final History history;

    private final Tick lastEarlierTick;
    private final @Nullable Tick horizon;
    private final int[] sharedCells;
    private final int[] backfilled;

    /** Whether a new first version may cover the start of an imported row, and so take its key. */
    private final boolean mayReachBackOverImports;

    /** Whether every entry of a timeline shows as the start or the deletion of a version, as with Type 2 alone. */
    private final boolean versionsShowEveryEntry;

    /** Whether a version shows a first, a backfilled or a previous value, which the last state does not tell. */
    private final boolean showsEarlierStates;

    private final boolean follows;

    /** @param latestEarlier no observation of an earlier load is after this time */
    public Resumption(Definition definition, Ledger ledger, LoadRecord load, Instant latestEarlier) {
        this.load = load;
        scale = definition.timeScale();
        history = new History(definition);

        lastEarlierTick = scale.cut(latestEarlier);
        horizon = ledger.horizon();
        sharedCells = definition.sharedCells().stream()
                .mapToInt(definition.cells()::indexOf)
                .toArray();
        follows = !definition.followedReferences().isEmpty();
        backfilled = definition.positionsOf(
                definition.attributes().stream().filter(Column::backfill).toList());
        mayReachBackOverImports =
                definition.firstVersionsReachBackTo() != null && ledger.mayHaveActive(LoadMode.IMPORT);
        versionsShowEveryEntry = backfilled.length == 0
                && definition.versioned()
                && definition.attributesWhere(type -> !type.opensVersions()).isEmpty();
        showsEarlierStates = backfilled.length > 0
                || !definition
                        .attributesWhere(type -> type == ScdType.TYPE_0 || type.showsPrevious())
                        .isEmpty();
    }

    /** Only a feed whose timeline is the member's own can be read back from the member's versions. */
    public static boolean isPossibleIn(int feedId, Definition definition) {
        return new FeedTimelines(definition).standsAlone(feedId)
                && definition.followedReferences().stream()
                        .allMatch(reference -> canBeFollowedAnew(reference, definition));
    }

    /**
     * Whether the reference's values can be taken out of a member's last versions and laid over them again. A change of the member
     * must then leave its earlier parents as they were, and the load must change no parent.
     */
    private static boolean canBeFollowedAnew(Reference reference, Definition definition) {
        return !reference.leadsToItself()
                && definition.columnsOf(reference).stream()
                        .noneMatch(column -> definition.isShared(new Cell(column, Cell.Aspect.VALUE)))
                && definition.following(reference).stream()
                        .allMatch(column -> column.feeds().isEmpty()
                                && !column.backfill()
                                && (definition.scdTypeOf(column).opensVersions()
                                        || definition.scdTypeOf(column) == ScdType.TYPE_1));
    }

    /**
     * Gives the versions that replace the tail, or nothing if that takes a longer tail or the whole journal. The member's
     * earlier versions stay as they are, but for the cells that all versions share.
     *
     * @param tail the member's last versions, which are none for a new member
     * @param entries what the load says of the member
     */
    public Optional<List<Version>> after(
            MemberKey member, List<Version> tail, List<JournalEntry> entries, Parents parents) {
        List<Observation> added = observations(entries);
        if (added.isEmpty() || (tail.isEmpty() && (mayReachBackOverImports || horizon != null))) {
            return Optional.empty();
        }
        if (tail.isEmpty()) {
            var evidence = new MemberEvidence.OfFeed(load.feedId(), added, List.of());
            return Optional.of(history.versions(
                    member, new MemberEvidence(List.of(evidence), List.of(), List.of(), null, null), parents));
        }
        Version last = tail.get(tail.size() - 1);
        if (last.isInferred()) {
            return Optional.empty();
        }
        if (!last.isDeleted() && added.stream().allMatch(observation -> repeats(observation, last))) {
            return Optional.of(tail);
        }
        return needsMoreThan(tail.get(0), added) ? Optional.empty() : replay(member, tail, added, parents);
    }

    /**
     * Whether two versions can be enough where one is not. A second change within one tick replaces the last version, which
     * may then merge into the one before it.
     */
    public boolean gainsByASecondVersion() {
        return !showsEarlierStates;
    }

    private List<Observation> observations(List<JournalEntry> entries) {
        return !entries.isEmpty() && entries.get(0).statement() instanceof Statement.Listing listing
                ? Observation.ofListing(listing, load).map(List::of).orElse(List.of())
                : RowOrder.observations(entries);
    }

    private boolean needsMoreThan(Version oldest, List<Observation> added) {
        // A change at the very start of the oldest version could merge that into the version before it.
        boolean reachesFurtherBack = oldest.number() > 1
                && !oldest.validFrom().isBefore(scale.cut(added.get(0).date()));
        // A parent may have opened that version, and then the member's own last entry is earlier than it seems.
        boolean mayBeHintedBefore = follows
                && oldest.number() > 1
                && added.stream()
                        .map(Observation::hint)
                        .anyMatch(hint -> hint != null && !oldest.validFrom().isBefore(scale.cut(hint)));
        return added.stream().anyMatch(observation -> mayGiveAFirstValue(observation, oldest))
                || reachesFurtherBack
                || mayBeHintedBefore
                || added.stream()
                        .anyMatch(observation ->
                                mayUncoverAnEarlierState(observation) || mayReplaceAnEarlierEntry(observation));
    }

    /** A backfilled column's first value goes into all earlier versions too. */
    private boolean mayGiveAFirstValue(Observation observation, Version version) {
        for (int position : backfilled) {
            if (version.cells().get(position) == null
                    && observation.change() instanceof Patch values
                    && values.get(position) != null) {
                return true;
            }
        }
        return false;
    }

    /** Makes the end of the member's timeline from the tail, and goes on from there. */
    private Optional<List<Version>> replay(
            MemberKey member, List<Version> tail, List<Observation> added, Parents parents) {
        Values blank = history.blank(member);
        Timeline timeline = history.timelines().start(load.feedId(), blank);
        for (Version version : tail) {
            timeline.record(
                    Objects.requireNonNull(version.livingFrom()),
                    history.following().ownState(version));
            if (version.deletedAt() != null) {
                timeline.record(version.deletedAt(), null);
            }
        }
        added.forEach(timeline::observe);
        history.following().follow(timeline, parents, horizon);
        Version oldest = tail.get(0);
        List<Version> versions = history.versioning().versionsFrom(oldest, timeline);
        // If a member's first version goes, only its journal tells how far the next one reaches back.
        boolean keepsItsStart =
                !versions.isEmpty() && Objects.equals(versions.get(0).livingFrom(), oldest.livingFrom());
        // A row's own time counts only if it is after the timeline's last entry, which may have changed a Type 1 column
        // alone.
        boolean startIsInDoubt = (follows || versions.size() > tail.size())
                && !versionsShowEveryEntry
                && added.stream().anyMatch(this::mayBeHintedBack);
        // An overwrite changes every version, and once some are forgotten their numbers no longer tell how many there
        // are.
        boolean overwritesUnknownVersions =
                horizon != null && keepsItsStart && !versions.get(0).cells().agreesWith(oldest.cells(), sharedCells);
        return keepsItsStart && !startIsInDoubt && !overwritesUnknownVersions
                ? Optional.of(History.startingBy(oldest.validFrom(), versions))
                : Optional.empty();
    }

    /**
     * An observation in the tick of the timeline's last entry replaces that entry. If a phone number went from 555 to 777
     * today, and the member is deleted today, its versions show 555 again. Only the journal still has that.
     */
    private boolean mayUncoverAnEarlierState(Observation observation) {
        boolean isDelete = !(observation.change() instanceof Patch);
        return (showsEarlierStates || (isDelete && !versionsShowEveryEntry))
                && !lastEarlierTick.isBefore(scale.cut(observation.date()));
    }

    /** Whether a current row replaces the entry of its own time's tick depends on what made that entry. */
    private boolean mayReplaceAnEarlierEntry(Observation observation) {
        return observation.kind() == Observation.Kind.CURRENT && mayBeHintedBack(observation);
    }

    private boolean mayBeHintedBack(Observation observation) {
        Instant hint = observation.hint();
        return hint != null
                && scale.cut(hint).isBefore(scale.cut(observation.date()))
                && !lastEarlierTick.isBefore(scale.cut(hint));
    }

    private static boolean repeats(Observation observation, Version version) {
        return observation.change() instanceof Patch values && values.changesNothingIn(version.cells());
    }
}
