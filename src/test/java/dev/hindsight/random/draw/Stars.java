package dev.hindsight.random.draw;

import dev.hindsight.random.scenario.Column;
import dev.hindsight.random.scenario.Definition;
import dev.hindsight.random.scenario.Field;
import dev.hindsight.random.scenario.Reference;
import dev.hindsight.random.scenario.Scenario;
import dev.hindsight.random.scenario.Star;
import dev.hindsight.random.scenario.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;

/** Draws scenarios of three dimensions. The middle one follows the top one and itself, and the bottom one follows both. */
public final class Stars {

    private final Dice dice;
    private final boolean steady;
    private final List<Steps> steps = new ArrayList<>();
    private final List<Scenario.Move> moves = new ArrayList<>();
    private Star star;

    private Stars(Random random) {
        dice = new Dice(random);
        steady = dice.percent(50);
        for (int dimension = Star.TOP; dimension <= Star.BOTTOM; dimension++) {
            Steps.Temper temper = steady && dimension == Star.BOTTOM
                    ? Steps.Temper.STEADY
                    : dice.oneOf(List.of(Steps.Temper.values()));
            boolean merging = dice.percent(dimension == Star.BOTTOM ? 20 : 75);
            // A merge shows in children where the member that they name has no version, so some parents are never
            // loaded.
            int members = dimension == Star.BOTTOM ? 4 : dice.oneOf(List.of(2, 2, 3, 4));
            steps.add(new Steps(dice, temper, dice.percent(25), merging, members));
        }
        star = Star.of(steps.stream().map(own -> own.definitions().first()).toList());
    }

    public static Scenario draw(Random random) {
        return new Stars(random).scenario();
    }

    private Scenario scenario() {
        for (int dimension : List.of(Star.MIDDLE, Star.BOTTOM)) {
            for (int column = 0; column < (dimension == Star.MIDDLE ? 2 : 3); column++) {
                if (dice.percent(88)) {
                    star = star.changing(dimension, addingAFollowedColumn(dimension, column));
                }
            }
        }
        Star first = star;
        int count = 24 + dice.below(10);
        int firstHorizon = dice.percent(Scenarios.FORGETTING) ? count / 2 : count;
        while (moves.size() < count + (count - firstHorizon) / 2) {
            if (moves.size() >= firstHorizon && dice.percent(25)) {
                int forgetting = dice.below(star.size());
                add(forgetting, steps.get(forgetting).forget());
                continue;
            }
            // In a steady star the parents run ahead, so that the bottom's loads are dated before their changes.
            int bottom = !steady ? 30 : moves.size() < count / 2 ? 10 : 85;
            int dimension = dice.percent(bottom) ? Star.BOTTOM : dice.percent(45) ? Star.TOP : Star.MIDDLE;
            Step step = step(dimension);
            add(dimension, step);
            if ((step instanceof Step.Send || step instanceof Step.SendMerges) && dice.percent(10)) {
                add(dimension, new Step.Revert(0, dice.percent(25)));
            }
        }
        return new Scenario(first, moves);
    }

    private void add(int dimension, Step step) {
        moves.add(new Scenario.Move(dimension, step));
        if (step instanceof Step.Redefine redefine) {
            star = star.changing(dimension, redefine.edit());
        }
    }

    private Step step(int dimension) {
        int roll = dice.below(100);
        if (roll < 4 && dimension != Star.TOP) {
            return new Step.Redefine(addingAFollowedColumn(dimension, dice.below(Field.FOLLOWED.size())));
        }
        if (roll < 9 && dimension != Star.BOTTOM) {
            Field field = dice.fieldOf(star.get(dimension));
            UnaryOperator<Column> change = dice.percent(40) ? Column::renamed : Column::widened;
            return new Step.Redefine(definition -> definition.changing(field, change));
        }
        Steps own = steps.get(dimension);
        return roll < 30 ? own.load(star.get(dimension)) : own.next(star.get(dimension));
    }

    /** The references take turns. The bottom's first column follows one that the middle follows too, if there is one. */
    private UnaryOperator<Definition> addingAFollowedColumn(int dimension, int place) {
        Reference reference = place % 2 == (dimension == Star.MIDDLE ? 0 : 1) ? Reference.TOP : Reference.MIDDLE;
        Definition parent = star.get(reference.dimension());
        boolean passesOn =
                dimension == Star.BOTTOM && place == 0 && !parent.followed().isEmpty();
        List<Column> sources = parent.columns().stream()
                .filter(column -> (column.from() != null) == passesOn)
                .filter(column -> passesOn || Field.ATTRIBUTES.contains(column.field()) || dice.percent(25))
                .toList();
        Definitions drawn = steps.get(dimension).definitions();
        List<Column> added = new ArrayList<>();
        if (parent.layout().key().hasRegion()) {
            added.add(drawn.column(reference.region()));
        }
        added.add(drawn.column(reference.id()));
        added.add(drawn.column(Field.FOLLOWED.get(place))
                .following(reference, sources.isEmpty() || dice.percent(12) ? Column.ID : dice.oneOf(sources)));
        return definition -> {
            Definition wider = definition;
            for (Column column : added) {
                wider = wider.adding(column);
            }
            return wider;
        };
    }
}
