package dev.hindsight.faults;

import static dev.hindsight.testing.Concurrently.atOnce;
import static dev.hindsight.testing.Concurrently.meanwhile;
import static dev.hindsight.testing.TestDimension.childOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Two instances change dimensions that refer to each other. */
@Slow
class StarAtOnceTest {

    private static final String PLAIN = "id:integer, parent:integer, name";
    private static final String FOLLOWING = PLAIN + ", label=up.name";
    private static final int DAYS = 6;

    private static TestService other;

    private final TestService service = TestService.shared();

    @BeforeAll
    static void start() {
        other = TestService.start(TestService.shared().database());
    }

    @AfterAll
    static void stop() {
        other.close();
    }

    @Test
    void threeGenerationsAreLoadedAtOnce() {
        assertLoadsAtOnceEndAsOneByOne(() -> {
            TestDimension parent = plain();
            TestDimension child = childOf(parent, "name, label=up.name");
            return List.of(parent, child, childOf(child, "name, label=up.label"));
        });
    }

    @Test
    void twoParentsThatWereDeclaredOnEitherSideOfTheirChildAreLoadedAtOnce() {
        assertLoadsAtOnceEndAsOneByOne(() -> {
            TestDimension earlier = plain();
            TestDimension child = plain();
            TestDimension later = plain();
            String references = """
                    'references': [{'name': 'up', 'dimension': '%s', 'columns': ['parent']},
                                   {'name': 'twin', 'dimension': '%s', 'columns': ['id']}]
                    """.formatted(earlier.name(), later.name());
            child.redefine("", FOLLOWING + ", alias=twin.name", references).ok();
            return List.of(earlier, child, later);
        });
    }

    @Test
    void threeGenerationsThatWereDeclaredYoungestFirstAreLoadedAtOnce() {
        assertLoadsAtOnceEndAsOneByOne(() -> {
            TestDimension grandchild = plain();
            TestDimension child = plain();
            TestDimension parent = plain();
            child.redefine("", FOLLOWING, parent.asParent()).ok();
            grandchild
                    .redefine("", PLAIN + ", label=up.label", child.asParent())
                    .ok();
            return List.of(parent, child, grandchild);
        });
    }

    @Test
    void aReferenceThatIsAddedDuringALoadOfItsParentSeesThatLoad() throws SQLException {
        TestDimension child = loaded(plain(), "Kite");
        TestDimension parent = loaded(plain(), "Toys");

        List<Reply> replies = inLine(parent, () -> rename(parent), () -> follow(service, child, parent));

        replies.get(0).expect(201);
        replies.get(1).ok();
        assertRenamed(child);
    }

    @Test
    void aLoadThatWaitsWhileAGrandchildIsAddedReachesIt() throws SQLException {
        TestDimension parent = loaded(plain(), "Toys");
        TestDimension child = loaded(childOf(parent, "name, label=up.name"), "Kites");
        TestDimension grandchild = loaded(plain(), "Kite");

        List<Reply> replies = inLine(
                grandchild,
                () -> grandchild.redefine("", PLAIN + ", label=up.label", child.asParent()),
                () -> rename(parent));

        replies.get(0).ok();
        assertThat(replies.get(1).expect(201).json().get("followers")).hasSize(2);
        assertRenamed(grandchild);
    }

    @Test
    void aChildThatIsDeclaredDuringALoadOfItsParentSeesThatLoad() throws SQLException {
        TestDimension parent = loaded(plain(), "Toys");
        CompletableFuture<Reply> rename;
        CompletableFuture<TestDimension> child;

        try (var hold = Hold.beforeWriting(service.database(), parent)) {
            rename = meanwhile(() -> rename(parent));
            hold.awaitStopped(1);
            child = meanwhile(() -> loaded(childOf(parent, "name, label=up.name"), "Kite"));
            hold.awaitStopped(2);
        }

        rename.join().expect(201);
        assertRenamed(child.join());
    }

    @Test
    void aLoadThatWaitsWhileAChildIsDroppedReachesTheOthers() throws SQLException {
        TestDimension parent = loaded(plain(), "Toys");
        TestDimension dropped = loaded(childOf(parent, "name, label=up.name"), "Ball");
        TestDimension kept = loaded(childOf(parent, "name, label=up.name"), "Kite");

        List<Reply> replies = inLine(
                dropped,
                () -> dropped.post("", "id,name", "1,Bat"),
                () -> dropped.api(other).delete("?confirm=" + dropped.name()),
                () -> rename(parent));

        replies.get(0).expect(201);
        replies.get(2).expect(201);
        dropped.api().get("").refused(ErrorCode.NOT_FOUND);
        assertRenamed(kept);
    }

    @Test
    void ofTwoRedefinitionsThatWouldCloseACircleTheSecondIsRefused() throws SQLException {
        TestDimension first = loaded(plain(), "First");
        TestDimension belowFirst = loaded(childOf(first, "name"), "Below first");
        TestDimension second = loaded(plain(), "Second");
        TestDimension belowSecond = loaded(childOf(second, "name"), "Below second");

        List<Reply> replies =
                inLine(first, () -> follow(service, first, belowSecond), () -> follow(other, second, belowFirst));

        replies.get(0).ok();
        replies.get(1).refused(ErrorCode.INVALID_DEFINITION, "references[0].dimension", "circle");
    }

    @Test
    void aConnectionThatIsCutWhileAGrandchildIsWrittenLeavesEveryGenerationAsItWas() throws SQLException {
        TestDimension parent = loaded(plain(), "Toys");
        TestDimension child = loaded(childOf(parent, "name, label=up.name"), "Kites");
        TestDimension grandchild = loaded(childOf(child, "name, label=up.label"), "Kite");
        List<TestDimension> star = List.of(parent, child, grandchild);
        Supplier<List<?>> stored = () -> star.stream()
                .map(dimension -> List.of(dimension.items("/versions"), dimension.items("/revisions")))
                .toList();
        List<?> before = stored.get();

        try (var hold = Hold.beforeWriting(service.database(), grandchild)) {
            CompletableFuture<Reply> rename = meanwhile(() -> rename(parent));
            hold.awaitStopped(1);
            assertThat(stored.get()).isEqualTo(before);
            hold.cutStopped();
            rename.join().refused(ErrorCode.UNAVAILABLE);
        }

        assertThat(stored.get()).isEqualTo(before);
        assertThat(star).allMatch(TestDimension::isConsistent);
        rename(parent).expect(201);
        assertRenamed(grandchild);
    }

    private void assertLoadsAtOnceEndAsOneByOne(Supplier<List<TestDimension>> newStar) {
        List<TestDimension> together = newStar.get();
        List<TestDimension> oneByOne = newStar.get();

        atOnce(loadsOf(together), Supplier::get).forEach(reply -> reply.expect(201));
        loadsOf(oneByOne).forEach(load -> load.get().expect(201));

        assertThat(together.stream().map(TestDimension::history))
                .containsExactlyElementsOf(
                        oneByOne.stream().map(TestDimension::history).toList());
        assertThat(together).allMatch(TestDimension::isConsistent);
    }

    /** Each dimension gets a load a day, from the two instances in turn, in which both of its members change. */
    private List<Supplier<Reply>> loadsOf(List<TestDimension> star) {
        return star.stream()
                .flatMap(dimension -> IntStream.range(0, DAYS)
                        .<Supplier<Reply>>mapToObj(day -> () -> dimension
                                .api(day % 2 == 0 ? service : other)
                                .type("text/csv")
                                .post(
                                        "/loads?effectiveAt="
                                                + LocalDate.of(2024, 1 + day, 1 + star.indexOf(dimension)),
                                        "id,parent,name\n0,%d,a%d\n1,%d,b%2$d\n".formatted(day % 2, day, day % 3))))
                .toList();
    }

    /** Stops the first request when it writes a dimension, and lets it go on once the others wait behind it, in their order. */
    @SafeVarargs
    private List<Reply> inLine(TestDimension written, Supplier<Reply>... requests) throws SQLException {
        List<CompletableFuture<Reply>> replies = new ArrayList<>();
        try (var hold = Hold.beforeWriting(service.database(), written)) {
            for (Supplier<Reply> request : requests) {
                replies.add(meanwhile(request));
                hold.awaitStopped(replies.size());
            }
        }
        return replies.stream().map(CompletableFuture::join).toList();
    }

    private static TestDimension plain() {
        return TestDimension.declare(PLAIN, "");
    }

    private static TestDimension loaded(TestDimension dimension, String name) {
        dimension.load("2024-01-01", "id,parent,name", "1,1," + name);
        return dimension;
    }

    private static Reply follow(TestService instance, TestDimension child, TestDimension parent) {
        return child.api(instance).put("", TestDimension.definition(FOLLOWING, parent.asParent()));
    }

    private static Reply rename(TestDimension parent) {
        return parent.api(other).type("text/csv").post("/loads?effectiveAt=2024-02-01", "id,name\n1,Games\n");
    }

    private static void assertRenamed(TestDimension follower) {
        assertThat(follower.history())
                .containsExactly("1 1 Kite Toys 2024-01-01 2024-02-01", "1 1 Kite Games 2024-02-01 9999-12-31");
        assertThat(follower.isConsistent()).isTrue();
    }
}
