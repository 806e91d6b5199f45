package dev.hindsight.random.draw;

import dev.hindsight.random.scenario.Definition;
import dev.hindsight.random.scenario.Scenario;
import dev.hindsight.random.scenario.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Shrinkable;
import net.jqwik.api.ShrinkingDistance;

/**
 * A scenario shrinks by losing a step, a column or a row. Each attempt costs a run against the service, so the search
 * goes on from the attempt that last succeeded, and does not start again with those that failed.
 */
public record Shrinking(Scenario value, int resumeAt) implements Shrinkable<Scenario> {

    @Override
    public Stream<Shrinkable<Scenario>> shrink() {
        Definition definition = value.definition();
        List<Scenario> smaller = new ArrayList<>();
        eachWithoutOne(value.steps()).forEach(steps -> smaller.add(new Scenario(definition, steps)));
        definition
                .columns()
                .forEach(column -> smaller.add(new Scenario(definition.dropping(column.field()), value.steps())));
        IntStream.range(0, value.steps().size())
                .forEach(index ->
                        withFewerRows(value.steps().get(index)).forEach(step -> smaller.add(replacing(index, step))));
        return IntStream.range(0, smaller.size())
                .map(attempt -> (resumeAt + attempt) % smaller.size())
                .mapToObj(index -> new Shrinking(smaller.get(index), index));
    }

    private static Stream<Step> withFewerRows(Step step) {
        if (step instanceof Step.Send send) {
            return eachWithoutOne(send.batch().rows())
                    .map(rows -> new Step.Send(send.batch().withRows(rows), send.dryRunFirst()));
        }
        if (step instanceof Step.SendMerges send) {
            return eachWithoutOne(send.batch().lines())
                    .map(lines -> new Step.SendMerges(send.batch().withLines(lines), send.dryRunFirst()));
        }
        return Stream.empty();
    }

    private Scenario replacing(int index, Step step) {
        List<Step> steps = new ArrayList<>(value.steps());
        steps.set(index, step);
        return new Scenario(value.definition(), steps);
    }

    private static <T> Stream<List<T>> eachWithoutOne(List<T> items) {
        return IntStream.range(0, items.size()).mapToObj(fromEnd -> {
            List<T> rest = new ArrayList<>(items);
            rest.remove(items.size() - 1 - fromEnd);
            return rest;
        });
    }

    @Override
    public ShrinkingDistance distance() {
        long rows = value.steps().stream()
                .mapToLong(step -> withFewerRows(step).count())
                .sum();
        return ShrinkingDistance.of(
                value.steps().size(), value.definition().columns().size(), rows);
    }
}
