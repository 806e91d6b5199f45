package dev.hindsight.random.model;

import dev.hindsight.random.scenario.Batch.Mode;
import dev.hindsight.random.scenario.Calendar;
import dev.hindsight.random.scenario.Column;
import dev.hindsight.random.scenario.Definition;
import dev.hindsight.random.scenario.Reference;
import dev.hindsight.random.scenario.Scenario;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One dimension's horizon. The model forgets nothing, and the service must agree with it from then on. This tells where that cannot
 * be asked, since a step needed what is forgotten.
 */
public final class Horizon {

    private final Model model;
    private final List<Horizon> star;
    private final Set<Integer> unsure = new HashSet<>();
    private final Set<Integer> mayBeFinal = new HashSet<>();
    private Instant time = Instant.MIN;

    /** @param star the horizons of all dimensions, by their places */
    public Horizon(Model model, List<Horizon> star) {
        this.model = model;
        this.star = star;
    }

    /** {@link Instant#MIN} until there is one. */
    public Instant time() {
        return time;
    }

    public boolean exists() {
        return time.isAfter(Instant.MIN);
    }

    public void moveTo(Instant later) {
        time = later;
        // A member that has left comes back as a new one.
        giveUp(member -> model.table().of(member).stream().allMatch(this::hasEnded) && hasLivedIn(member));
        List<Load> active = model.journal().active();
        // A value that a correction hides at the horizon is lost, even if a later step would uncover it.
        giveUp(member -> corrections(member, active)
                        .anyMatch(row -> !calendar().cut(row.at()).isAfter(time)
                                && Objects.requireNonNull(row.correctsUntil()).isAfter(time))
                && hidesAValue(member, active));
        for (int arrival = 0; arrival < model.journal().statuses().size(); arrival++) {
            Load load = model.journal().get(arrival);
            @SuppressWarnings("ReferenceEquality") // Two loads may say just the same.
            List<Load> others = active.stream().filter(other -> other != load).toList();
            if (load.mode() == Mode.RELOAD
                    || load.mode() == Mode.CORRECTION
                    || !unsure.isEmpty()
                    || members().anyMatch(member -> !past(member, active).equals(past(member, others)))) {
                mayBeFinal.add(arrival);
            }
        }
    }

    /** Takes a step in the model, and gives up the members whose past it rewrites. */
    public void watch(Runnable step) {
        if (!exists()) {
            step.run();
            return;
        }
        List<List<Object>> before =
                members().map(member -> past(member, model.journal().active())).toList();
        step.run();
        giveUp(member -> !before.get(member).equals(past(member, model.journal().active())));
    }

    public void giveUp(Predicate<Integer> which) {
        members().filter(which).forEach(unsure::add);
    }

    public boolean isSureOf(int member) {
        return !unsure.contains(member);
    }

    /** Whether the service must show the model's value, in a version that is living at a time from the star's last horizon on. */
    public boolean isSureOf(Version version, Column column, Instant at) {
        if (column.from() == null) {
            return isSureOf(version.member());
        }
        Reference reference = column.from().reference();
        Horizon parent = star.get(reference.dimension());
        boolean looksBack =
                column.tracking().backfill() || !model.definition().versioned().contains(column.field());
        boolean mayBeMerged = parent.model.journal().hasHadMerges();
        Instant close = calendar().lastOf(at);
        return isSureOf(version.member())
                && !looksBack
                && column.feeds().isEmpty()
                && model.parents().named(reference, version.attributes()).stream()
                        .allMatch(named -> mayBeMerged ? parent.unsure.isEmpty() : parent.isSureOf(named))
                && model.parents().find(reference, version.attributes(), close).stream()
                        .allMatch(found -> !parent.hasEnded(found)
                                && parent.model.definition().columns().stream()
                                        .filter(source ->
                                                source.field() == column.from().source())
                                        .allMatch(source -> parent.isSureOf(found, source, close)));
    }

    public boolean mustRefuseToRevert(Load load) {
        return load.mode() == Mode.FULL
                ? load.at().isBefore(time)
                : load.rows().stream().anyMatch(row -> row.at().isBefore(time));
    }

    public boolean mayRefuseToRevert(int arrival) {
        Load load = model.journal().get(arrival);
        return load.mode() != Mode.MERGE
                && (mayBeFinal.contains(arrival)
                        || load.at().isBefore(time)
                        || mustRefuseToRevert(load)
                        || (exists() && load.rows().isEmpty()));
    }

    public boolean hasEnded(Version version) {
        return !Objects.requireNonNullElse(version.deletedAt(), version.end()).isAfter(time);
    }

    private boolean hasLivedIn(int member) {
        return model.definition().feeds().stream()
                .anyMatch(feed -> !feed.enriches()
                        && !Timeline.upTo(time, feed, member, model.journal().active(), model.definition())
                                .isEmpty());
    }

    private boolean hidesAValue(int member, List<Load> active) {
        List<Load> uncorrected =
                active.stream().filter(load -> load.mode() != Mode.CORRECTION).toList();
        Definition definition = model.definition();
        return definition.feeds().stream()
                .anyMatch(feed -> !Timeline.inFeed(feed, member, active, definition)
                        .stateAt(time)
                        .equals(Timeline.inFeed(feed, member, uncorrected, definition)
                                .stateAt(time)));
    }

    private List<Object> past(int member, List<Load> active) {
        Definition definition = model.definition();
        return Stream.<Object>concat(
                        definition.feeds().stream().map(feed -> Timeline.upTo(time, feed, member, active, definition)),
                        corrections(member, active)
                                .filter(row -> !calendar().cut(row.at()).isAfter(time)))
                .toList();
    }

    private static Stream<Load.Said> corrections(int member, List<Load> active) {
        return active.stream()
                .filter(load -> load.mode() == Mode.CORRECTION)
                .flatMap(load -> load.rowsOf(member).stream());
    }

    private static Stream<Integer> members() {
        return IntStream.range(0, Scenario.MEMBERS).boxed();
    }

    private Calendar calendar() {
        return model.definition().calendar();
    }
}
