package dev.hindsight.random.draw;

import dev.hindsight.random.scenario.Definition;
import dev.hindsight.random.scenario.Field;
import dev.hindsight.random.scenario.Scenario;
import dev.hindsight.random.scenario.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Draws scenarios. Each has only some of the irregularities, so that those that it has collide often. */
public final class Scenarios {

    /** Loads of an orderly scenario mostly come in order. The service takes shortcuts there that a wild one rarely reaches. */
    enum Temper {
        ORDERLY,
        WILD
    }

    private final Dice dice;
    private final boolean orderly;
    private final boolean nightly;
    private final boolean merging;
    private final int members;
    private final Definitions definitions;

    private Scenarios(Random random) {
        dice = new Dice(random);
        orderly = dice.percent(40);
        nightly = dice.percent(50);
        merging = dice.percent(45);
        members = dice.percent(14) ? Scenario.MEMBERS : (nightly ? 6 : 2) + dice.below(3);
        definitions = new Definitions(dice, orderly ? Temper.ORDERLY : Temper.WILD);
    }

    public static Scenario draw(Random random) {
        return new Scenarios(random).scenario();
    }

    private Scenario scenario() {
        Definition first = definitions.first();
        Batches batches = new Batches(dice, habits(), members);
        List<Step> steps = new ArrayList<>();
        while (dice.percent(20)) {
            steps.add(infer());
        }
        Definition definition = first;
        for (int count = (nightly ? 13 : 8) + dice.below(10); count > 0; count--) {
            Step step = merging && dice.percent(38)
                    ? stepAmongMerges()
                    : steps.isEmpty() || dice.percent(orderly || nightly ? 78 : 62)
                            ? new Step.Send(batches.next(definition), dice.percent(25))
                            : otherStep(definition, steps);
            if (step instanceof Step.Redefine redefine) {
                definition = redefine.edit().apply(definition);
            }
            steps.add(step);
        }
        return new Scenario(first, steps);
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

    private Step otherStep(Definition definition, List<Step> earlier) {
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
        return new Step.EraseColumn(member, dice.below(Field.values().length), withMerged());
    }

    private @Nullable Boolean withMerged() {
        return dice.percent(40) ? null : dice.percent(40);
    }

    private Step infer() {
        return new Step.Infer(Stream.generate(() -> new Step.Fact(dice.below(named()), dice.anyTime()))
                .limit(1L + dice.below(4))
                .toList());
    }
}
