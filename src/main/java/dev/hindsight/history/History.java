package dev.hindsight.history;

import dev.hindsight.model.Column;
import dev.hindsight.model.Definition;
import dev.hindsight.model.KeyCodec;
import dev.hindsight.model.MemberKey;
import dev.hindsight.model.Tick;
import dev.hindsight.model.TimeScale;
import dev.hindsight.model.Values;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The function at the heart of Hindsight: a definition and a member's evidence give the member's versions. */
public final class History {

    private final TimeScale scale;
    private final KeyCodec keys;
    private final int[] keyPositions;
    private final int width;
    private final int[] backfilled;
    private final Tick firstVersionFrom;
    private final Versioning versioning;
    private final boolean versionsTellTimeline;

    public History(Definition definition) {
        scale = definition.timeScale();
        keys = new KeyCodec(definition);
        keyPositions = definition.positionsOf(definition.keyColumns());
        width = definition.columns().size();
        backfilled = definition.positionsOf(
                definition.attributes().stream().filter(Column::backfill).toList());
        LocalDate back = definition.firstVersionsReachBackTo();
        firstVersionFrom = back == null ? Tick.OPEN : Tick.of(back);
        versioning = new Versioning(definition);
        versionsTellTimeline = definition.versioned() && versioning.showsStatesAsTheyAre() && backfilled.length == 0;
    }

    public List<Version> versions(MemberKey member, MemberEvidence evidence) {
        Values blank = blank(member);
        var timeline = new Timeline(scale, blank);
        evidence.observations().forEach(timeline::observe);
        timeline.correct(evidence.corrections());
        for (int column : backfilled) {
            timeline.backfill(column);
        }
        List<Version> versions = versioning.versions(timeline, 1);
        if (evidence.inferredFrom() == null) {
            return startingBy(firstVersionFrom, versions);
        }
        Tick from = Tick.earlier(firstVersionFrom, evidence.inferredFrom());
        return versions.isEmpty() ? List.of(versioning.inferred(blank, from)) : startingBy(from, versions);
    }

    /**
     * Carries on from a member's last version, at a cost that does not grow with the member's past. That works if the
     * observations repeat it, or if versions tell the whole timeline, as they do when every column is plainly Type 2.
     *
     * @param last of a member that has no corrections
     * @param later in order, and after every observation that the member already has
     * @return the last version and those after it, or nothing if the member must be folded whole
     */
    public Optional<List<Version>> resume(MemberKey member, @Nullable Version last, List<Observation> later) {
        if (last == null) {
            return Optional.of(versions(member, new MemberEvidence(later, List.of(), null)));
        }
        if (!last.isDeleted()
                && !last.isInferred()
                && later.stream().allMatch(observation -> repeats(observation, last))) {
            return Optional.of(List.of(last));
        }
        Tick livingFrom = last.livingFrom();
        Tick first = scale.cut(later.get(0).position().time());
        if (!versionsTellTimeline
                || livingFrom == null
                || !Objects.requireNonNullElse(last.deletedAt(), livingFrom).isBefore(first)) {
            return Optional.empty();
        }
        var timeline = new Timeline(scale, blank(member));
        timeline.record(livingFrom, last.cells());
        if (last.deletedAt() != null) {
            timeline.record(last.deletedAt(), null);
        }
        later.forEach(timeline::observe);
        return Optional.of(startingBy(last.validFrom(), versioning.versions(timeline, last.number())));
    }

    private static boolean repeats(Observation observation, Version version) {
        return observation.values() != null && observation.values().changesNothingIn(version.cells());
    }

    private Values blank(MemberKey member) {
        @Nullable Object[] values = new Object[width];
        List<Object> key = keys.decode(member);
        for (int part = 0; part < keyPositions.length; part++) {
            values[keyPositions[part]] = key.get(part);
        }
        return new Values(values);
    }

    /** Moves the first version's start back, never forward. */
    private static List<Version> startingBy(Tick start, List<Version> versions) {
        if (versions.isEmpty() || !start.isBefore(versions.get(0).validFrom())) {
            return versions;
        }
        List<Version> moved = new ArrayList<>(versions);
        moved.set(0, versions.get(0).startingAt(start));
        return moved;
    }
}
