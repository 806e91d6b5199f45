package dev.hindsight.history.forget;

import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.HistoryRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Seeded stories of one member, in which horizons move. For more: {@code -Drandom.stories=1000000 -Drandom.seed=7}. */
class RandomHorizonsTest {

    @Test
    void aJournalThatForgetsAgreesWithOneThatDoesNot() {
        var random = new Random(Long.getLong("random.seed", 1));
        for (int left = Integer.getInteger("random.stories", 3_000); left > 0; left--) {
            var draw = new StoryDraw(random);
            Definition definition = draw.definition();
            List<String> lines = draw.lines();
            if (failure(definition, lines).isPresent()) {
                List<String> fewest = shrink(definition, lines);
                throw new AssertionError(
                        describe(definition) + "\n" + String.join("; ", fewest),
                        failure(definition, fewest).orElseThrow());
            }
        }
    }

    private static Optional<Throwable> failure(Definition definition, List<String> lines) {
        try {
            lines.forEach(new Twins(definition)::take);
            return Optional.empty();
        } catch (AssertionError | RuntimeException failure) {
            return Optional.of(failure);
        }
    }

    /** Leaves out lines for as long as the story still fails. Reverts go by number, so they are tried one lower too. */
    private static List<String> shrink(Definition definition, List<String> lines) {
        for (int index = lines.size() - 1; index >= 0; index--) {
            List<String> fewer = new ArrayList<>(lines);
            fewer.remove(index);
            List<String> renumbered = fewer.stream()
                    .map(line -> line.startsWith("revert ") && !line.equals("revert 1")
                            ? "revert " + (Integer.parseInt(line.substring("revert ".length())) - 1)
                            : line)
                    .toList();
            for (List<String> attempt : List.of(fewer, renumbered)) {
                if (failure(definition, attempt).isPresent()) {
                    return shrink(definition, attempt);
                }
            }
        }
        return lines;
    }

    private static String describe(Definition definition) {
        HistoryRules rules = definition.rules();
        return Stream.of(
                        definition.attributes().stream()
                                .map(column -> column.scdType() + (column.backfill() ? "!" : "")),
                        Stream.of(rules.grain() + " " + rules.onDelete() + " from " + rules.firstVersionFrom()),
                        definition.feeds().stream()
                                .map(feed -> feed.name()
                                        + (feed.enriches() ? " enriches" : "")
                                        + (feed.until() == null ? "" : " until " + feed.until())))
                .flatMap(parts -> parts)
                .collect(Collectors.joining(", "));
    }
}
