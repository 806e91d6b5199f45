package dev.hindsight.random.draw;

import dev.hindsight.random.scenario.Definition;
import dev.hindsight.random.scenario.Field;
import dev.hindsight.random.scenario.Scenario;
import dev.hindsight.random.scenario.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Draws one dimension's definition and steps. Each has only some of the irregularities, so that those that it has collide often. */
final class Steps {

    /** The service takes shortcuts for loads that come in order, which a wild dimension rarely reaches. */
    enum Temper {
        /** Loads mostly come in order, and all columns are of Type 2. */
        ORDERLY,
        /** Loads mostly come in order, from one feed, and the columns are such that members with parents can be resumed. */
        STEADY,
        WILD
    }

    private final Dice dice;
    private final boolean orderly;
    private final boolean nightly;
    private final boolean merging;
    private final int members;
    private final Definitions definitions;
    private final Batches batches;
    private final List<Step> earlier = new ArrayList<>();

    Steps(Dice dice, Temper temper, boolean nightly, boolean merging, int members) {
        this.dice = dice;
        this.nightly = nightly;
        this.merging = merging;
        this.members = members;
        orderly = temper != Temper.WILD;
        definitions = new Definitions(dice, temper);
        batches = new Batches(dice, habits(), members);
    }

    Definitions definitions() {
        return definitions;
    }

    Step next(Definition definition) {
        Step step = merging && dice.percent(38)
                ? stepAmongMerges()
                : earlier.isEmpty() || dice.percent(orderly || nightly ? 78 : 62)
                        ? load(definition)
                        : otherStep(definition);
        earlier.add(step);
        return step;
    }

    Step forget() {
        return new Step.Forget(batches.nextHorizon());
    }

    Step load(Definition definition) {
        return new Step.Send(batches.next(definition), dice.percent(25));
    }

    /** Only a scenario with many members can reach the guards, which watch full loads. */
    private Habits habits() {
        boolean crowded = members == Scenario.MEMBERS;
        int full = crowded ? 85 : nightly ? 20 : dice.oneOf(List.of(10, 10, 60, 60, 95));
        return new Habits(
                full,
                nightly ? 80 : 10,
                nightly ? 15 : orderly ? 8 : crowded ? 30 : 70,
                dice.oneOf(List.of(0, 30, 90)),
                orderly ? 4 : dice.oneOf(List.of(5, 25)),
                dice.percent(40) ? 45 / members : 0,
                dice.percent(full < 80 ? 55 : 15) ? dice.oneOf(List.of(60, 100)) : 0,
                !crowded && dice.percent(40) ? 25 : 0,
                crowded ? 40 : 0);
    }

    private Step otherStep(Definition definition) {
        List<Step> readmissions = earlier.stream()
                .<Step>flatMap(step -> step instanceof Step.Erase erase
                        ? Stream.of(new Step.Readmit(erase.member()))
                        : step instanceof Step.EraseColumn erase
                                ? Stream.of(new Step.Readmit(erase.member()))
                                : Stream.empty())
                .filter(readmission -> !earlier.contains(readmission))
                .toList();
        if (!readmissions.isEmpty() && dice.percent(50)) {
            return dice.oneOf(readmissions);
        }
        int roll = dice.below(100);
        if (roll < 45) {
            return new Step.Revert(dice.percent(40) ? 0 : dice.below(12), dice.percent(25));
        }
        // After a redefinition nothing is skipped, so nights would hardly ever meet a memo.
        if (roll < (nightly ? 62 : 78)) {
            return new Step.Redefine(definitions.edit(definition));
        }
        if (roll < 87) {
            return infer();
        }
        if (roll < 93) {
            return eraseColumn(dice.below(members));
        }
        return roll < 97 ? new Step.Erase(dice.below(members), withMerged()) : new Step.Rebuild();
    }

    /** A merge load, or one of the steps that merges bear on, which are otherwise too rare to meet them. */
    private Step stepAmongMerges() {
        int roll = dice.below(100);
        if (roll < 62) {
            return new Step.SendMerges(new MergeBatches(dice, named()).next(), dice.percent(25));
        }
        if (roll < 78) {
            return new Step.Revert(dice.below(12), dice.percent(25));
        }
        if (roll < 88) {
            return infer();
        }
        return roll < 97 ? new Step.Erase(dice.below(named()), withMerged()) : eraseColumn(dice.below(named()));
    }

    /** How many members merges and facts name. With merges that is one more than loads bring, which so has no real version. */
    private int named() {
        return merging ? Math.min(members + 1, Scenario.MERGED_MEMBERS) : members;
    }

    private Step eraseColumn(int member) {
        return new Step.EraseColumn(member, dice.below(Field.ATTRIBUTES.size()), withMerged());
    }

    private @Nullable Boolean withMerged() {
        return dice.percent(40) ? null : dice.percent(40);
    }

    Step infer() {
        return new Step.Infer(Stream.generate(() -> new Step.Fact(dice.below(named()), dice.anyTime()))
                .limit(1L + dice.below(4))
                .toList());
    }
}
