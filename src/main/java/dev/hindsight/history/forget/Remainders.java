package dev.hindsight.history.forget;

import dev.hindsight.history.evidence.MemberEvidence;
import dev.hindsight.history.evidence.Remainder;
import dev.hindsight.history.fold.History;
import dev.hindsight.history.fold.Timeline;
import dev.hindsight.history.fold.Version;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.ScdType;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.Patch;
import dev.hindsight.model.value.Values;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out what a member's remaining versions owe to the past that is to be forgotten. */
final class Remainders {

    private final Definition definition;
    private final @Nullable Tick earlierHorizon;
    private final Tick horizon;
    private final History history;
    private final List<Column> lookingBack;
    private final List<Column> followedAndVersioned;

    Remainders(Definition definition, @Nullable Tick earlierHorizon, Tick horizon, History history) {
        this.earlierHorizon = earlierHorizon;
        this.definition = definition;
        this.horizon = horizon;
        this.history = history;
        lookingBack = definition.attributes().stream()
                .filter(column -> column.backfill() || definition.scdTypeOf(column) == ScdType.TYPE_0)
                .toList();
        followedAndVersioned = definition.attributesWhere(ScdType::opensVersions).stream()
                .filter(column -> column.from() != null)
                .toList();
    }

    /** Whether a version ended, or was deleted, by the horizon. */
    boolean expires(Version version) {
        return !horizon.isBefore(Objects.requireNonNullElse(version.deletedAt(), version.validTo()));
    }

    /** @param stored the member's versions, whose values matter only in followed columns, since no journal has those */
    Remainder of(MemberKey member, MemberEvidence evidence, List<Version> stored) {
        var firstValues = new Patch(definition.columns().size());
        Version first =
                stored.stream().filter(version -> !expires(version)).findFirst().orElse(null);
        Remainder earlier =
                evidence.forgotten() == null ? null : evidence.forgotten().remainder();
        boolean hadLostVersions = earlier != null && earlier.lostVersions();
        if (first == null || first.livingFrom() == null) {
            return new Remainder(null, 1, first != null && hadLostVersions, firstValues, Map.of());
        }
        if (!lookingBack.isEmpty()) {
            Timeline own = history.ownTimeline(member, evidence);
            lookingBack.forEach(column -> addFirstValue(column, own, stored, first, earlier, firstValues));
        }
        // A column that came after the last horizon shows its value of then from the version's start, whatever the
        // parent did in between.
        boolean isFollowedSinceStart =
                earlierHorizon == null || !first.livingFrom().isBefore(earlierHorizon);
        Map<Integer, Boolean> wereNull = followedAndVersioned.stream()
                .filter(column -> isFollowedSinceStart
                        || (earlier != null && earlier.followedWereNull().containsKey(column.id())))
                .collect(Collectors.toMap(Column::id, column -> first.cells().get(positionOf(column)) == null));
        // A member that is absent at the horizon counts from 1 again, so that any first version has that number or has
        // started.
        return new Remainder(
                first.livingFrom().isBefore(horizon) ? first.livingFrom() : null,
                horizon.isBefore(first.livingFrom()) ? 1 : first.number(),
                expires(stored.get(0)) || hadLostVersions,
                firstValues,
                wereNull);
    }

    private void addFirstValue(
            Column column,
            Timeline own,
            List<Version> stored,
            Version first,
            @Nullable Remainder earlier,
            Patch firstValues) {
        int position = positionOf(column);
        boolean isType0 = definition.scdTypeOf(column) == ScdType.TYPE_0;
        Stream<@Nullable Values> past = column.from() == null
                ? own.entries().stream()
                        .filter(entry -> entry.at().isBefore(horizon))
                        .map(Timeline.Entry::state)
                // Versions do not tell a backfilled value from a real one, but only a null that is not leading stays
                // null.
                : stored.stream()
                        .filter(version -> !horizon.isBefore(Objects.requireNonNull(version.livingFrom()))
                                && (isType0 || first.cells().get(position) == null))
                        .map(Version::cells);
        if ((earlier != null && earlier.firstValues().says(position))
                || past.anyMatch(state -> state != null && state.get(position) != null)) {
            if (isType0) {
                firstValues.say(
                        position,
                        column.from() == null
                                ? own.firstValue(position)
                                : first.cells().get(position));
            } else {
                firstValues.say(position, null);
            }
        }
    }

    private int positionOf(Column column) {
        return definition.columns().indexOf(column);
    }
}
