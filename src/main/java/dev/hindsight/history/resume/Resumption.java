package dev.hindsight.history.resume;

import dev.hindsight.history.evidence.Observation;
import dev.hindsight.history.fold.FeedTimelines;
import dev.hindsight.history.fold.History;
import dev.hindsight.history.fold.Timeline;
import dev.hindsight.history.fold.Version;
import dev.hindsight.history.fold.Versioning;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.ScdType;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.Patch;
import dev.hindsight.model.value.Values;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Carries a member on from its last versions, at a cost that does not grow with the member's past. */
public final class Resumption {
    private final TimeScale scale;
    private final FeedTimelines timelines;
    private final Versioning versioning;
    private final boolean backfills;

    /** Whether every entry of a timeline shows as the start or the deletion of a version, as with Type 2 alone. */
    private final boolean versionsShowEveryEntry;

    /** Whether a version shows a first or a previous value, which the last state does not tell. */
    private final boolean showsEarlierStates;

    public Resumption(Definition definition, FeedTimelines timelines, Versioning versioning) {
        this.timelines = timelines;
        this.versioning = versioning;
        scale = definition.timeScale();
        backfills = definition.attributes().stream().anyMatch(Column::backfill);
        versionsShowEveryEntry = definition.versioned()
                && definition.attributesWhere(type -> !type.opensVersions()).isEmpty();
        showsEarlierStates = !definition
                .attributesWhere(type -> type == ScdType.TYPE_0 || type.showsPrevious())
                .isEmpty();
    }

    /** As {@link History#resume}, for a tail that is not empty. Unless it gives the tail back, its first version starts where it began to live. */
    public Optional<List<Version>> after(List<Version> tail, Appended appended, Values blank) {
        Version oldest = tail.get(0);
        Version last = tail.get(tail.size() - 1);
        if (last.isInferred()) {
            return Optional.empty();
        }
        if (!last.isDeleted() && appended.observations().stream().allMatch(observation -> repeats(observation, last))) {
            return Optional.of(tail);
        }
        // A change at the very start of the oldest version could merge that into the version before it.
        boolean reachesFurtherBack = oldest.number() > 1
                && !oldest.validFrom()
                        .isBefore(scale.cut(appended.observations().get(0).date()));
        if (backfills
                || reachesFurtherBack
                || mayUncoverAnEarlierState(appended)
                || mayReplaceAnEarlierEntry(appended)) {
            return Optional.empty();
        }
        Timeline timeline = timelines.start(appended.feedId(), blank);
        for (Version version : tail) {
            timeline.record(
                    Objects.requireNonNull(version.livingFrom()),
                    new Values(version.cells().toArray(blank.size())));
            if (version.deletedAt() != null) {
                timeline.record(version.deletedAt(), null);
            }
        }
        appended.observations().forEach(timeline::observe);
        List<Version> versions = versioning.versionsFrom(oldest, timeline);
        // If a member's first version goes, only its journal tells how far the next one reaches back.
        boolean keepsItsStart =
                !versions.isEmpty() && Objects.equals(versions.get(0).livingFrom(), oldest.livingFrom());
        return keepsItsStart && !(versions.size() > tail.size() && hasDoubtfulHint(appended))
                ? Optional.of(versions)
                : Optional.empty();
    }

    /** Whether two versions can be enough where one is not. */
    public boolean gainsByASecondVersion() {
        return !backfills && !showsEarlierStates;
    }

    /**
     * An observation in the tick of the timeline's last entry replaces that entry. If a phone number went from 555 to 777
     * today, and the member is deleted today, its versions show 555 again. Only the journal still has that.
     */
    private boolean mayUncoverAnEarlierState(Appended appended) {
        for (Observation observation : appended.observations()) {
            boolean isDelete = !(observation.change() instanceof Patch);
            if ((showsEarlierStates || (isDelete && !versionsShowEveryEntry))
                    && !appended.isAfterAllEntries(scale.cut(observation.date()))) {
                return true;
            }
        }
        return false;
    }

    /** A row's own time counts only if it is after the timeline's last entry, which may have changed a Type 1 column alone. */
    private boolean hasDoubtfulHint(Appended appended) {
        return !versionsShowEveryEntry
                && appended.observations().stream().anyMatch(observation -> mayBeHintedBack(observation, appended));
    }

    /** Whether a current row replaces the entry of its own time's tick depends on what made that entry. */
    private boolean mayReplaceAnEarlierEntry(Appended appended) {
        return appended.observations().stream()
                .anyMatch(observation ->
                        observation.kind() == Observation.Kind.CURRENT && mayBeHintedBack(observation, appended));
    }

    private boolean mayBeHintedBack(Observation observation, Appended appended) {
        Instant hint = observation.hint();
        return hint != null
                && scale.cut(hint).isBefore(scale.cut(observation.date()))
                && !appended.isAfterAllEntries(scale.cut(hint));
    }

    private static boolean repeats(Observation observation, Version version) {
        return observation.change() instanceof Patch values && values.changesNothingIn(version.cells());
    }
}
