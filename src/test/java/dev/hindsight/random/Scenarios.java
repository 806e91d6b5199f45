package dev.hindsight.random;

import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Draws scenarios. One in three is orderly, with Type 2 columns and loads that mostly come in order, because the service
 * takes shortcuts there that a wild scenario rarely reaches.
 */
final class Scenarios {
    private final Dice dice;
    private final boolean orderly;
    private final int members;
    private final List<Field> fields = new ArrayList<>(List.of(Field.values()));

    private Scenarios(Random random) {
        dice = new Dice(random);
        orderly = dice.percent(35);
        members = dice.percent(12) ? Model.MEMBERS : 2 + dice.below(3);
        Collections.shuffle(fields, random);
    }

    static Scenario draw(Random random) {
        return new Scenarios(random).scenario();
    }

    private Scenario scenario() {
        Calendar calendar = new Calendar(
                dice.oneOf(List.of(Calendar.Grain.values())),
                ZoneId.of(dice.oneOf(List.of("UTC", "America/Sao_Paulo"))));
        Definition first = new Definition(
                calendar,
                new Definition.Layout(dice.percent(30), dice.percent(30)),
                settings(),
                fields.subList(0, 1 + dice.below(3)).stream().map(this::column).toList());
        Batches.Habits habits = new Batches.Habits(
                dice.oneOf(List.of(10, 60, 60, 95)),
                orderly ? 8 : 70,
                dice.oneOf(List.of(0, 30, 90)),
                orderly ? 4 : dice.oneOf(List.of(5, 25)));
        Batches batches = new Batches(dice, calendar, habits, members);

        List<Step> steps = new ArrayList<>();
        while (dice.percent(20)) {
            steps.add(infer());
        }
        Definition definition = first;
        for (int count = 8 + dice.below(10); count > 0; count--) {
            List<Field> present =
                    definition.columns().stream().map(Column::field).toList();
            Step step = steps.isEmpty() || dice.percent(orderly ? 78 : 62)
                    ? new Step.Send(batches.next(present), dice.percent(25))
                    : otherStep(present, steps);
            if (step instanceof Step.Redefine redefine) {
                definition = redefine.edit().apply(definition);
            }
            steps.add(step);
        }
        return new Scenario(first, steps);
    }

    private Step otherStep(List<Field> present, List<Step> earlier) {
        List<Step> readmissions = earlier.stream()
                .<Step>flatMap(step ->
                        step instanceof Step.Erase erase ? Stream.of(new Step.Readmit(erase.member())) : Stream.empty())
                .filter(readmission -> !earlier.contains(readmission))
                .toList();
        if (!readmissions.isEmpty() && dice.percent(50)) {
            return dice.oneOf(readmissions);
        }
        int roll = dice.below(100);
        if (roll < 45) {
            return new Step.Revert(dice.percent(40) ? 0 : dice.below(12), dice.percent(25));
        }
        if (roll < 75) {
            return new Step.Redefine(edit(dice.oneOf(present)));
        }
        if (roll < 90) {
            return infer();
        }
        return roll < 97 ? new Step.Erase(dice.below(members)) : new Step.Rebuild();
    }

    private Step infer() {
        return new Step.Infer(Stream.generate(() -> new Step.Fact(dice.below(members), dice.anyTime()))
                .limit(1L + dice.below(4))
                .toList());
    }

    private UnaryOperator<Definition> edit(Field field) {
        Column drawn = column(dice.oneOf(fields.subList(0, 4)));
        Definition.Settings settings = settings();
        return dice.oneOf(List.of(
                definition -> definition.adding(drawn),
                definition -> definition.adding(drawn),
                definition -> definition.dropping(field),
                definition -> definition.changing(field, Column::renamed),
                definition -> definition.changing(field, Column::widened),
                definition -> definition.changing(field, column -> column.trackedAs(drawn)),
                definition -> definition.changing(field, column -> column.trackedAs(drawn)),
                definition -> definition.with(settings)));
    }

    private Column column(Field field) {
        Integer scdType = orderly || dice.percent(35) ? null : dice.oneOf(List.of(0, 1, 2, 2, 3, 6));
        return new Column(field, scdType, dice.percent(orderly ? 3 : 20), 0, 0);
    }

    private Definition.Settings settings() {
        List<LocalDate> firstDays = List.of(LocalDate.of(1900, 1, 1), Dice.FIRST_DAY.plusDays(3));
        List<LocalDate> lastDays = List.of(LocalDate.of(9999, 12, 31), LocalDate.of(2999, 1, 1));
        return new Definition.Settings(
                orderly ? 2 : dice.oneOf(List.of(0, 1, 2, 2, 2, 3, 4, 6)),
                dice.percent(35) ? "flag" : "close",
                dice.percent(25) ? dice.oneOf(firstDays) : null,
                dice.percent(75) ? dice.oneOf(lastDays) : null,
                dice.percent(25) ? "inclusive" : "exclusive",
                dice.percent(25) ? "ignore" : "replace",
                dice.oneOf(List.of(25, 25, 85)));
    }
}
