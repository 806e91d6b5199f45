package dev.hindsight.random.play;

import dev.hindsight.random.model.Horizon;
import dev.hindsight.random.model.Model;
import dev.hindsight.random.model.Table;
import dev.hindsight.random.scenario.Scenario;
import dev.hindsight.random.scenario.Star;
import dev.hindsight.random.scenario.Step;
import dev.hindsight.testing.TestService;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Plays a scenario. A step is taken in one dimension, and then all of them are compared with their models. */
public final class StarPlay {

    private final List<TestService> instances;
    private final Remote first;
    private final List<Play> plays;

    private StarPlay(Star star, List<TestService> instances) {
        this.instances = instances;
        first = new Remote(instances.get(0));
        plays = Model.of(star).stream()
                .map(model -> new Play(
                        model, first.at(model.place()), instances.get(0).jdbc()))
                .toList();
    }

    /** Each step, with the reads that follow it, goes to one of the instances. */
    public static void against(List<TestService> instances, Scenario scenario) {
        StarPlay star = new StarPlay(scenario.star(), instances);
        try {
            star.all(scenario.moves());
        } catch (AssertionError | RuntimeException failure) {
            throw new AssertionError("After\n\n" + star.first.transcript() + "\n" + failure.getMessage(), failure);
        }
    }

    private void all(List<Scenario.Move> moves) {
        plays.forEach(Play::declare);
        List<Table> beforeLastMove = List.of();
        List<Scenario.Move> remembered = moves.stream()
                .takeWhile(move -> !(move.step() instanceof Step.Forget))
                .toList();
        for (int index = 0; index < remembered.size(); index++) {
            List<Table> before =
                    plays.stream().map(play -> play.model().table()).toList();
            take(moves.get(index));
            if (index > 0 && takesBack(moves.get(index), moves.get(index - 1))) {
                for (Play play : plays) {
                    play.expectRestored(beforeLastMove.get(play.model().place()));
                }
            }
            beforeLastMove = before;
        }
        plays.get(
                        remembered.isEmpty()
                                ? 0
                                : remembered.get(remembered.size() - 1).dimension())
                .readEverything(new Remote(instances.get(0)));
        if (remembered.size() < moves.size()) {
            fromFirstHorizon(moves.subList(remembered.size(), moves.size()));
        }
        for (int dimension = plays.size() - 1; dimension >= 0; dimension--) {
            plays.get(dimension).remote().drop();
        }
    }

    private void fromFirstHorizon(List<Scenario.Move> moves) {
        List<Horizon> horizons = new ArrayList<>();
        plays.forEach(play -> horizons.add(new Horizon(play.model(), horizons)));
        List<HorizonSteps> steps = plays.stream()
                .map(play -> new HorizonSteps(play, horizons.get(play.model().place())))
                .toList();
        for (Scenario.Move move : moves) {
            pickInstance(plays.get(move.dimension()));
            steps.get(move.dimension()).take(move.step());
            Instant last = horizons.stream()
                    .map(Horizon::time)
                    .max(Comparator.naturalOrder())
                    .orElseThrow();
            steps.stream()
                    .skip(move.dimension())
                    .forEach(each -> each.remaining().check(last));
        }
    }

    private void pickInstance(Play acting) {
        if (instances.size() > 1) {
            int instance = acting.pickInstance(instances.size());
            first.note("On instance " + instance);
            plays.forEach(play -> play.remote().use(instances.get(instance)));
        }
    }

    private void take(Scenario.Move move) {
        Play acting = plays.get(move.dimension());
        pickInstance(acting);
        Followers followers = new Followers(plays, acting);
        acting.take(move.step(), followers);
        acting.readSome();
        followers.expectRevisions();
    }

    private static boolean takesBack(Scenario.Move move, Scenario.Move last) {
        return move.dimension() == last.dimension()
                && (last.step() instanceof Step.Send || last.step() instanceof Step.SendMerges)
                && move.step() instanceof Step.Revert revert
                && revert.loadsAgo() == 0;
    }
}
