package dev.hindsight.random.draw;

import dev.hindsight.random.scenario.Scenario;
import dev.hindsight.random.scenario.Star;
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
        Star star = value.star();
        List<Scenario> smaller = new ArrayList<>();
        eachWithoutOne(value.moves()).forEach(moves -> smaller.add(new Scenario(star, moves)));
        IntStream.range(0, star.size())
                .forEach(dimension -> star.get(dimension).columns().stream()
                        .map(column -> star.changing(dimension, definition -> definition.dropping(column.field())))
                        .forEach(narrower -> smaller.add(new Scenario(narrower, value.moves()))));
        IntStream.range(0, value.moves().size())
                .forEach(index -> withFewerRows(value.moves().get(index).step())
                        .forEach(step -> smaller.add(replacing(index, step))));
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
        List<Scenario.Move> moves = new ArrayList<>(value.moves());
        moves.set(index, new Scenario.Move(moves.get(index).dimension(), step));
        return new Scenario(value.star(), moves);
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
        long rows = value.moves().stream()
                .mapToLong(move -> withFewerRows(move.step()).count())
                .sum();
        long columns = value.star().definitions().stream()
                .mapToLong(definition -> definition.columns().size())
                .sum();
        return ShrinkingDistance.of(value.moves().size(), columns, rows);
    }
}
