package dev.hindsight.random;

import dev.hindsight.random.draw.Scenarios;
import dev.hindsight.random.draw.Shrinking;
import dev.hindsight.random.draw.Stars;
import dev.hindsight.random.play.Sender;
import dev.hindsight.random.play.StarPlay;
import dev.hindsight.random.scenario.Scenario;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestService;
import java.util.List;
import java.util.Map;
import net.jqwik.api.AfterFailureMode;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropagationMode;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/**
 * The service does what the model does. For a longer run, or another one:
 *
 * <pre>./mvnw test -Dtest=RandomScenariosTest -Drandom.scenarios=1000 -Drandom.stars=100 -Drandom.seed=7</pre>
 *
 * To see which shortcut a failure is due to, switch it off everywhere, as with {@code -Dhindsight.shortcuts.skipping=false}.
 */
@AddLifecycleHook(value = RandomScenariosTest.Seeded.class, propagateTo = PropagationMode.ALL_DESCENDANTS)
class RandomScenariosTest {

    /** So low that a handful of rows takes the paths that are meant for millions. */
    private static final Map<String, String> TINY_THRESHOLDS = Map.of(
            "hindsight.tuning.sort-buffer",
            "256B",
            "hindsight.tuning.few-rows",
            "1",
            "hindsight.tuning.chunk-members",
            "2",
            "hindsight.tuning.chunk-bytes",
            "3KB",
            "hindsight.tuning.page-bytes",
            "2KB",
            "hindsight.tuning.page-window",
            "2",
            "hindsight.tuning.inline-facts",
            "1");

    private static final Map<String, String> NO_SHORTCUTS = Map.of(
            "hindsight.shortcuts.skipping",
            "false",
            "hindsight.shortcuts.resuming",
            "false",
            "hindsight.shortcuts.trimming",
            "false",
            "hindsight.shortcuts.second-connection",
            "false",
            "hindsight.shortcuts.one-member-read",
            "false");

    @Property(shrinking = ShrinkingMode.FULL)
    void theServiceFollowsTheRules(@ForAll("scenarios") Scenario scenario) {
        StarPlay.against(List.of(Usual.SERVICE), scenario);
    }

    @Slow
    @Property(shrinking = ShrinkingMode.FULL)
    void soDoItsPathsForLargeData(@ForAll("scenarios") Scenario scenario) {
        StarPlay.against(List.of(Tiny.SERVICE), scenario);
    }

    @Slow
    @Property(shrinking = ShrinkingMode.FULL)
    void soDoesItWithoutShortcuts(@ForAll("scenarios") Scenario scenario) {
        StarPlay.against(List.of(WithoutShortcuts.SERVICE), scenario);
    }

    /** What a shortcut keeps between loads must stay right while an instance without that shortcut writes. */
    @Slow
    @Property(shrinking = ShrinkingMode.FULL)
    void soDoInstancesThatTakeTurnsWithAndWithoutShortcuts(@ForAll("scenarios") Scenario scenario) {
        StarPlay.against(List.of(Usual.SERVICE, Tiny.SERVICE, WithoutShortcuts.SERVICE), scenario);
    }

    @Property(shrinking = ShrinkingMode.FULL)
    void aStarFollowsItsParents(@ForAll("stars") Scenario scenario) {
        StarPlay.against(List.of(Usual.SERVICE), scenario);
    }

    @Slow
    @Property(shrinking = ShrinkingMode.FULL)
    void soDoesAStarOnInstancesThatTakeTurns(@ForAll("stars") Scenario scenario) {
        StarPlay.against(List.of(Usual.SERVICE, Tiny.SERVICE, WithoutShortcuts.SERVICE), scenario);
    }

    @Provide
    Arbitrary<Scenario> stars() {
        return Arbitraries.fromGenerator(random -> new Shrinking(Stars.draw(random), 0));
    }

    @Provide
    Arbitrary<Scenario> scenarios() {
        return Arbitraries.fromGenerator(random -> new Shrinking(Scenarios.draw(random), 0));
    }

    private static TestService start(Map<String, String> tuning, Map<String, String> shortcuts) {
        TestDatabase database = TestService.shared().database();
        Map<String, String> settings = database.asConnection(Sender.CONNECTION);
        settings.putAll(tuning);
        settings.putAll(shortcuts);
        return TestService.start(database, settings);
    }

    private static final class Usual {
        static final TestService SERVICE = start(Map.of(), Map.of());
    }

    private static final class Tiny {
        static final TestService SERVICE = start(TINY_THRESHOLDS, Map.of());
    }

    /** Its thresholds are tiny too, since only a large change would use the second connection. */
    private static final class WithoutShortcuts {
        static final TestService SERVICE = start(TINY_THRESHOLDS, NO_SHORTCUTS);
    }

    /** Annotations cannot read system properties. Each test gets scenarios of its own from the one seed. */
    static final class Seeded implements AroundPropertyHook {
        @Override
        public PropertyExecutionResult aroundProperty(PropertyLifecycleContext context, PropertyExecutor property) {
            long seed = Long.getLong("random.seed", 1)
                    + context.targetMethod().getName().hashCode();
            context.attributes().setSeed(Long.toString(seed));
            boolean playsStars = context.targetMethod().getName().contains("Star");
            context.attributes()
                    .setTries(
                            playsStars
                                    ? Integer.getInteger("random.stars", 3)
                                    : Integer.getInteger("random.scenarios", 8));
            context.attributes().setAfterFailure(AfterFailureMode.RANDOM_SEED);
            return property.execute();
        }
    }
}
