package dev.hindsight.delivery;

import static dev.hindsight.delivery.RightKeys.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.hindsight.delivery.RandomSales.Fact;
import dev.hindsight.delivery.RightKeys.Question;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.random.draw.Dice;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.Reply;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Changes a dimension, inserts facts and runs the target, in a random order, and checks the facts after each run. */
final class SalesStory {

    private static final int RUNS = 10;

    /** About as many as a run sends to its database. */
    private static final int MOST_MESSAGES = 80;

    private final Dice dice;
    private final RandomDimension dimension;
    private final TestTarget target;
    private final TestTarget otherTarget;
    private final RandomSales sales;
    private final List<String> story;

    /** The facts that were right after the last run. A background run answers for those, and for null keys. */
    private final Set<Fact> settled = new HashSet<>();

    SalesStory(Dice dice, RandomDimension dimension, TestTarget target, RandomSales sales, List<String> story) {
        this.dice = dice;
        this.dimension = dimension;
        this.target = target;
        otherTarget = TestTarget.declare(
                target.dimension(),
                target.destination(),
                dice.oneOf(List.of("history", "current", "latest", "latest")));
        this.sales = sales;
        this.story = story;
    }

    void play() {
        dimension.loadFirst();
        request("").ok();
        sales.create();
        insertFacts();
        passTime();
        listFacts();
        for (int run = 0; run < RUNS; run++) {
            passTime();
            if (dice.percent(25)) {
                killedRun();
            } else if (dice.percent(50)) {
                backgroundRun();
            } else {
                requestedRun(dice.percent(15) ? "rebuild=true" : "");
            }
            otherTarget.assertFollows();
        }
        requestedRun("");
        target.assertFollows();
    }

    private void passTime() {
        for (int steps = 1 + dice.below(4); steps > 0; steps--) {
            if (dice.percent(35)) {
                insertFacts();
            } else {
                dimension.change();
            }
        }
    }

    /** A fact's key is from a lookup at this revision or an earlier one, or else null, -1 or one that was never issued. */
    private void insertFacts() {
        long revision = Math.max(1, dimension.revision() - dice.oneOf(List.of(0, 0, 1, 2, 5)));
        List<Question> questions = sales.draw().stream()
                .map(fact -> new Question(fact, fact.member()))
                .toList();
        Map<Question, JsonNode> versions = RightKeys.lookUp(dimension, questions, revision);
        Map<Fact, @Nullable Long> keys = new LinkedHashMap<>();
        for (Question question : questions) {
            JsonNode version = versions.get(question);
            Long key = version == null
                    ? UNKNOWN
                    : Long.valueOf(version.required("surrogateKey").longValue());
            boolean mayLackKey = question.fact().role().link() != RandomSales.Link.SURROGATE_KEY;
            keys.put(
                    question.fact(),
                    dice.percent(mayLackKey ? 50 : 5) ? null : dice.percent(5) ? Long.valueOf(999) : key);
        }
        sales.insert(keys);
    }

    private void listFacts() {
        Map<String, Object> definition = new TreeMap<>(target.definition());
        definition.put("facts", sales.definition());
        story.add("PUT " + target.path() + " " + Api.JSON.writeValueAsString(definition));
        target.dimension().api().put(target.path(), definition).ok();
        Before before = before();
        if (before.count(before::isRekeyed) > 0) {
            request("").refused(ErrorCode.INCOMPATIBLE_DEFINITION);
            before.assertFactsUnchanged();
        }
        requestedRun(before.count(before::isRekeyed) > 0 ? "allowLoss=true" : "");
    }

    private void requestedRun(String parameters) {
        Before before = before();
        if (dice.percent(40)) {
            JsonNode answer = request("dryRun=true&" + parameters).ok();
            before.assertUnchanged();
            before.assertCounts(answer);
        }
        JsonNode answer = request(parameters).ok();
        before.assertMended(fact -> true);
        before.assertCounts(answer);
    }

    private void backgroundRun() {
        Before before = before();
        runAsTheFollowerDoes();
        before.assertMended(before::isDueInTheBackground);
    }

    /** To the target's database, a service that is killed is a connection that ends. */
    private void killedRun() {
        Before before = before();
        boolean requested = dice.percent(50);
        int messages = dice.below(MOST_MESSAGES);
        story.add("The next run is cut off after " + messages + " messages.");
        Relay relay = target.destination().relay();
        relay.breakAfter(messages);
        try {
            if (requested) {
                request("");
            } else {
                runAsTheFollowerDoes();
            }
        } catch (Problem cutOff) {
            story.add(cutOff.detail());
        } finally {
            relay.mend();
        }
        // A commit that was sent may still land. A dry run waits for that, as it needs the same lock.
        request("dryRun=true").ok();
        if (!before.keys.equals(sales.keys()) || !before.revision.equals(target.recordedRevision())) {
            before.assertMended(fact -> requested || before.isDueInTheBackground(fact));
        } else {
            before.assertUnchanged();
        }
    }

    private Reply request(String parameters) {
        String path = target.path() + "/runs?" + parameters;
        story.add("POST " + path);
        return target.dimension().api().post(path);
    }

    private void runAsTheFollowerDoes() {
        if (story.size() % 4 == 0) {
            story.add("A run in the background, without the shortcut");
            new TestFacts(target).followWithoutTheShortcut();
        } else {
            story.add("A run in the background");
            new TestFacts(target).follow();
        }
    }

    /** Facts whose code several groups have must fail a run, and are then deleted, so that the story can go on. */
    private Before before() {
        var before = new Before();
        if (before.right.ambiguous().isEmpty()) {
            return before;
        }
        request("allowLoss=true").refused(ErrorCode.AMBIGUOUS_MATCH);
        before.assertFactsUnchanged();
        before.right.ambiguous().stream().map(Fact::sale).distinct().forEach(sales::delete);
        return new Before();
    }

    /** The target's database just before a run. */
    private final class Before {
        private final Map<Fact, @Nullable Long> keys = sales.keys();
        private final List<Map<String, @Nullable Object>> otherColumns = sales.rowsWithoutKeys();
        private final List<String> revision = target.recordedRevision();
        private final RightKeys right = RightKeys.of(dimension, keys);

        boolean isDueInTheBackground(Fact fact) {
            return keys.get(fact) == null || settled.contains(fact);
        }

        boolean isFilled(Fact fact) {
            return !isKey(keys.get(fact)) && isKey(right.keys().get(fact));
        }

        boolean isRekeyed(Fact fact) {
            return isKey(keys.get(fact))
                    && !Objects.equals(keys.get(fact), right.keys().get(fact));
        }

        long count(Predicate<Fact> wanted) {
            return keys.keySet().stream().filter(wanted).count();
        }

        void assertCounts(JsonNode answer) {
            for (int at = 0; at < sales.roles().size(); at++) {
                RandomSales.Role role = sales.roles().get(at);
                Predicate<Fact> inRole = fact -> fact.role().equals(role);
                JsonNode counts = answer.required("facts").required(at);
                assertThat(Stream.of("filled", "rekeyed", "unknown")
                                .map(name -> counts.required(name).longValue()))
                        .as("filled, rekeyed and unknown of %s%n%s", role.name(), table(inRole, sales.keys()))
                        .containsExactly(
                                count(inRole.and(this::isFilled)),
                                count(inRole.and(this::isRekeyed)),
                                count(inRole.and(right.misses()::contains)));
            }
        }

        /** A refused run may still take an erasure to the table. */
        void assertFactsUnchanged() {
            Map<Fact, @Nullable Long> after = sales.keys();
            assertNone("changed", fact -> !Objects.equals(after.get(fact), keys.get(fact)), after);
        }

        void assertUnchanged() {
            assertFactsUnchanged();
            assertThat(target.recordedRevision()).as("the table's revision").isEqualTo(revision);
        }

        /** A fact that is not due may keep a wrong key, but never get another. */
        void assertMended(Predicate<Fact> due) {
            Map<Fact, @Nullable Long> after = sales.keys();
            Predicate<Fact> isRight =
                    fact -> Objects.equals(after.get(fact), right.keys().get(fact));
            Predicate<Fact> changed = fact -> !Objects.equals(after.get(fact), keys.get(fact));
            assertNone("have wrong keys", due.or(changed).and(isRight.negate()), after);
            assertThat(target.recordedRevision())
                    .as("the table's revision")
                    .containsExactly(Long.toString(dimension.revision()));
            assertThat(target.rows()).as("the table").isEqualTo(target.relationRows());
            settled.clear();
            after.keySet().stream().filter(isRight).forEach(settled::add);
        }

        private void assertNone(String fault, Predicate<Fact> faulty, Map<Fact, @Nullable Long> after) {
            if (count(faulty) > 0) {
                fail("These facts %s:%n%s", fault, table(faulty, after));
            }
            assertThat(sales.rowsWithoutKeys()).as("the other columns").isEqualTo(otherColumns);
        }

        private String table(Predicate<Fact> shown, Map<Fact, @Nullable Long> after) {
            String line = "%-5s %-6s %-29s %-26s %-7s %-7s %-6s %s%n";
            var text = new StringBuilder(
                    line.formatted("sale", "role", "sold", "member", "code", "before", "after", "lookup"));
            keys.keySet().stream()
                    .filter(shown)
                    .forEach(fact -> text.append(line.formatted(
                            fact.sale(),
                            fact.role().name(),
                            fact.time().sql(),
                            Api.JSON.writeValueAsString(dimension.key().fields(fact.member())),
                            fact.code(),
                            keys.get(fact),
                            after.get(fact),
                            right.misses().contains(fact)
                                    ? "a miss"
                                    : right.keys().get(fact))));
            return text.toString();
        }
    }

    private static boolean isKey(@Nullable Long key) {
        return key != null && !key.equals(UNKNOWN);
    }
}
