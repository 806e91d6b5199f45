package dev.hindsight.random.draw;

import dev.hindsight.random.scenario.Definition;
import dev.hindsight.random.scenario.Scenario;
import dev.hindsight.random.scenario.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Draws scenarios of one dimension. */
public final class Scenarios {

    private Scenarios() {}

    public static Scenario draw(Random random) {
        Dice dice = new Dice(random);
        Steps.Temper temper = dice.percent(40) ? Steps.Temper.ORDERLY : Steps.Temper.WILD;
        boolean nightly = dice.percent(50);
        boolean merging = dice.percent(45);
        int members = dice.percent(14) ? Scenario.MEMBERS : (nightly ? 6 : 2) + dice.below(3);
        Steps drawn = new Steps(dice, temper, nightly, merging, members);
        Definition first = drawn.definitions().first();
        List<Step> steps = new ArrayList<>();
        while (dice.percent(20)) {
            steps.add(drawn.infer());
        }
        Definition definition = first;
        for (int count = (nightly ? 13 : 8) + dice.below(10); count > 0; count--) {
            Step step = drawn.next(definition);
            if (step instanceof Step.Redefine redefine) {
                definition = redefine.edit().apply(definition);
            }
            steps.add(step);
        }
        return Scenario.of(first, steps);
    }
}
