package dev.hindsight.random.draw;

import dev.hindsight.random.scenario.MergeBatch;
import java.util.ArrayList;
import java.util.List;

/** Draws merge loads among few members, so that chains and circles form by themselves. */
record MergeBatches(Dice dice, int members) {

    MergeBatch next() {
        List<MergeBatch.Line> lines = new ArrayList<>();
        int member = dice.below(members);
        do {
            Integer into = dice.percent(10) ? null : dice.below(members);
            lines.add(new MergeBatch.Line(
                    dice.percent(3) ? null : member, into, dice.percent(5), dice.percent(40) ? dice.anyTime() : null));
            member = into != null && into != member && dice.percent(50) ? into : dice.below(members);
        } while (dice.percent(65));
        if (dice.percent(10)) {
            lines.add(dice.oneOf(lines));
        }
        // On one of two days, loads often have the very same time, and then their arrival decides.
        String time = dice.percent(50) ? dice.timeOn(3 + dice.below(2)) : dice.anyTime();
        return new MergeBatch(time, dice.percent(50), dice.oneOf(List.of(0, 2, 100, 100)), lines);
    }
}
