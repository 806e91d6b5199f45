package dev.hindsight.random.model;

import dev.hindsight.random.model.Load.Said;
import dev.hindsight.random.scenario.Batch;
import dev.hindsight.random.scenario.Batch.Mode;
import dev.hindsight.random.scenario.Definition;
import dev.hindsight.random.scenario.Scenario;
import dev.hindsight.random.scenario.Values;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Whether a load does too much to the members that live in its feed. */
record MassGuards(Definition definition, List<Load> active, Optional<Load> sameSnapshot, Table table) {
    private static final int FEW = 10;

    Set<String> refusals(Batch batch, Reading reading) {
        Set<String> refusals = new TreeSet<>();
        if (IntStream.range(0, Scenario.MEMBERS).anyMatch(member -> isLostToARejection(member, batch, reading))) {
            refusals.add("invalid-value");
        }
        if (!batch.has("allowMassDelete") && isMassDelete(reading.load())) {
            refusals.add("mass-delete");
        }
        if (!batch.has("allowMassUpdate") && batch.mode() == Mode.FULL && isMassUpdate(reading)) {
            refusals.add("mass-update");
        }
        return refusals;
    }

    private boolean isLostToARejection(int member, Batch batch, Reading reading) {
        Load load = reading.load();
        if (load.mode() == Mode.FULL) {
            List<Load> others = new ArrayList<>(active);
            sameSnapshot.ifPresent(others::remove);
            return !load.speaksOf(member)
                    && Timeline.observedBefore(load, member, active, definition).isPresent()
                    && Timeline.observedBefore(load, member, others, definition).isEmpty();
        }
        boolean isLacked = load.lacks(member)
                && (batch.hasRowOfNoKey() || load.rejectedMembers().contains(member));
        return load.mode() == Mode.RELOAD
                && (isLacked || reading.leftDeleted().contains(member))
                && Timeline.inFeed(definition.feed(load.feed()), member, active, definition).entries().values().stream()
                        .anyMatch(Optional::isPresent);
    }

    private boolean isMassDelete(Load load) {
        List<Integer> living = living(load);
        long lacking = living.stream().filter(load::lacks).count();
        return lacking > 0
                && (lacking == living.size()
                        || isTooMany(lacking, living, limits(load).maxDeletePercent()));
    }

    private boolean isMassUpdate(Reading reading) {
        Load load = reading.load();

        List<List<Values>> before = new ArrayList<>();
        int changed = 0;
        for (int member : load.members()) {
            Optional<Values> state = stateInFeed(member, load);
            Optional<Values> row = load.listing(member).map(Said::values);
            Optional<Values> observed = Timeline.observedBefore(load, member, active, definition);
            if (state.isPresent() && observed.isPresent() && row.isPresent()) {
                List<Values> states = List.of(state.get(), observed.get());
                before.add(states);
                changed += states.stream()
                                .anyMatch(was -> was.overlaidWith(row.get()).equals(was))
                        ? 0
                        : 1;
            }
        }
        boolean blanks = reading.blank().stream()
                .anyMatch(field -> before.stream()
                                .filter(states -> states.stream()
                                        .noneMatch(was -> was.get(field).equals(Values.NULL)))
                                .count()
                        >= FEW);
        return blanks || isTooMany(changed, living(load), limits(load).maxUpdatePercent());
    }

    private static boolean isTooMany(long touched, List<Integer> living, int maxPercent) {
        return maxPercent < 100 && touched >= FEW && touched * 100 > (long) living.size() * maxPercent;
    }

    private List<Integer> living(Load load) {
        if (definition.feeds().size() == 1) {
            return table.livingAt(timeOf(load)).stream().map(Version::member).toList();
        }
        return IntStream.range(0, Scenario.MEMBERS)
                .filter(member -> stateInFeed(member, load).isPresent())
                .boxed()
                .toList();
    }

    private Optional<Values> stateInFeed(int member, Load load) {
        return Timeline.inFeed(definition.feed(load.feed()), member, active, definition)
                .stateAt(timeOf(load));
    }

    private static Instant timeOf(Load load) {
        return load.mode() == Mode.FULL ? load.at() : Instant.now();
    }

    private Definition.Guards limits(Load load) {
        return definition.guardsOf(definition.feed(load.feed()));
    }
}
