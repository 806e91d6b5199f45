package dev.hindsight.random;

import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestService;
import java.util.HashMap;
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
 * <pre>./mvnw test -Dtest=RandomScenariosTest -Drandom.scenarios=1000 -Drandom.seed=7</pre>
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

    @Property(shrinking = ShrinkingMode.FULL)
    void theServiceFollowsTheRules(@ForAll("scenarios") Scenario scenario) {
        Play.against(Plain.SERVICE, scenario);
    }

    @Property(shrinking = ShrinkingMode.FULL)
    void soDoItsPathsForLargeData(@ForAll("scenarios") Scenario scenario) {
        Play.against(Tiny.SERVICE, scenario);
    }

    @Provide
    Arbitrary<Scenario> scenarios() {
        return Arbitraries.fromGenerator(random -> new Shrinking(Scenarios.draw(random), 0));
    }

    private static TestService start(Map<String, String> tuning) {
        TestDatabase database = TestService.shared().database();
        String connection = "hindsight.connections." + Requests.CONNECTION;
        var settings = new HashMap<>(tuning);
        settings.put(connection + ".url", database.url());
        settings.put(connection + ".username", database.username());
        settings.put(connection + ".password", database.password());
        return TestService.start(database, settings);
    }

    private static final class Plain {
        static final TestService SERVICE = start(Map.of());
    }

    private static final class Tiny {
        static final TestService SERVICE = start(TINY_THRESHOLDS);
    }

    /** Annotations cannot read system properties. Each test gets scenarios of its own from the one seed. */
    static final class Seeded implements AroundPropertyHook {
        @Override
        public PropertyExecutionResult aroundProperty(PropertyLifecycleContext context, PropertyExecutor property) {
            long seed = Long.getLong("random.seed", 1)
                    + context.targetMethod().getName().hashCode();
            context.attributes().setSeed(Long.toString(seed));
            context.attributes().setTries(Integer.getInteger("random.scenarios", 12));
            context.attributes().setAfterFailure(AfterFailureMode.RANDOM_SEED);
            return property.execute();
        }
    }
}
