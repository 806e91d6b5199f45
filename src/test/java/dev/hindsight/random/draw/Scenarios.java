package dev.hindsight.random.draw;

import dev.hindsight.random.scenario.Definition;
import dev.hindsight.random.scenario.Scenario;
import dev.hindsight.random.scenario.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Draws scenarios of one dimension. */
public final class Scenarios {

    /** The chance, in percent, that a scenario has horizons. The first comes in its middle, and it is then a quarter longer. */
    static final int FORGETTING = Integer.getInteger("random.forgetting", 50);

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
        int length = (nightly ? 13 : 8) + dice.below(10);
        int firstHorizon = dice.percent(FORGETTING) ? length / 2 : length;
        for (int index = 0; index < length + (length - firstHorizon) / 2; index++) {
            Step step = index == firstHorizon || (index > firstHorizon && dice.percent(25))
                    ? drawn.forget()
                    : drawn.next(definition);
            if (step instanceof Step.Redefine redefine) {
                definition = redefine.edit().apply(definition);
            }
            steps.add(step);
        }
        return Scenario.of(first, steps);
    }
}
