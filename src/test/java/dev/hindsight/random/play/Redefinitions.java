package dev.hindsight.random.play;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.random.model.Counts;
import dev.hindsight.random.model.Model;
import dev.hindsight.random.model.Table;
import dev.hindsight.random.scenario.Definition;
import dev.hindsight.random.scenario.Field;
import dev.hindsight.random.scenario.Star;
import dev.hindsight.random.scenario.Step;
import dev.hindsight.random.scenario.Values;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Changes a definition on both sides. The service must ask for {@code allowLoss} where the rules do, and only there. */
record Redefinitions(Model model, Remote remote, Revisions revisions, Followers followers) {

    void send(Step.Redefine redefine) {
        Star star = model.star().changing(model.place(), redefine.edit());
        Definition changed = star.get(model.place());
        String declaration = new Declaration(changed, remote).json();
        List<Integer> losingColumns = IntStream.range(0, star.size())
                .filter(dimension -> star.get(dimension).columns().size()
                        < model.star().get(dimension).columns().size())
                .boxed()
                .toList();
        if (model.needsAFeedRemovedBy(changed)) {
            remote.send("PUT", "?allowLoss=true", declaration).refused(ErrorCode.INCOMPATIBLE_DEFINITION, "until");
        } else if (losingColumns.stream().anyMatch(dimension -> dimension != model.place())) {
            remote.send("PUT", "?allowLoss=true", declaration)
                    .refused(ErrorCode.INCOMPATIBLE_DEFINITION, "follows the column");
        } else {
            apply(star, declaration, !losingColumns.isEmpty());
        }
    }

    private void apply(Star star, String declaration, boolean drops) {
        boolean repeats = declaration.equals(new Declaration(model.definition(), remote).json());
        List<Field> versioned = Stream.concat(
                        model.definition().versioned().stream(), star.get(model.place()).versioned().stream())
                .filter(model.definition()::has)
                .toList();
        Map<Integer, Integer> resolved = new HashMap<>();
        IntStream.rangeClosed(1, model.keys().issued())
                .forEach(key -> model.keys()
                        .resolve(key, model.table())
                        .ifPresent(version -> resolved.put(key, version.key())));
        model.redefine(star);
        Table before = model.tables().get(model.tables().size() - 2);
        boolean repointsAKey = resolved.entrySet().stream().anyMatch(was -> {
            Values shown = before.withKey(was.getValue()).orElseThrow().attributes();
            return model.keys()
                    .resolve(was.getKey(), model.table())
                    .filter(now -> !now.attributes().agreesWith(shown, versioned))
                    .isPresent();
        });
        boolean losesKeys =
                repointsAKey || !new Counts(before, model.table()).removed().isEmpty() || followers.loseKeys();
        followers.areListedIn(followers
                .unmovedBy(() -> remote.send("PUT", "?dryRun=true", declaration))
                .ok());
        if (losesKeys || (drops && !before.versions().isEmpty())) {
            remote.send("PUT", "", declaration).refused(ErrorCode.INCOMPATIBLE_DEFINITION, "allowLoss");
        }
        followers.areListedIn(remote.send("PUT", drops || losesKeys ? "?allowLoss=true" : "", declaration)
                .ok());
        if (repeats) {
            revisions.expectSame();
        } else {
            revisions.expectNewIfChanged();
        }
    }
}
