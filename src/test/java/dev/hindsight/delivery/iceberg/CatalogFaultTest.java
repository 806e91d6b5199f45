package dev.hindsight.delivery.iceberg;

import static dev.hindsight.delivery.iceberg.TestCatalog.SERVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hindsight.delivery.iceberg.CatalogServer.Answer;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.ServiceProcess;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDimension;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever becomes of a run, the next one leaves the table equal to the dimension. */
@Slow
class CatalogFaultTest {

    private final LakeTarget history = TestCatalog.cities("lake").declare();
    private final TestDimension cities = history.dimension();

    @BeforeEach
    void fallBehind() {
        history.run().ok();
        cities.load("2024-02-01", "id,city", "1,Bern");
    }

    @AfterEach
    void behave() {
        SERVER.behave();
    }

    @Test
    void aCatalogOrItsStorageIsDownAndComesBack() {
        SERVER.stop();
        try {
            history.run().refused(ErrorCode.UNAVAILABLE, "Connection refused");
        } finally {
            SERVER.start();
        }
        SERVER.handOut(Map.of("s3.endpoint", "http://127.0.0.1:" + TestS3.freePort(), "s3.retry.num-retries", "0"));
        history.run().refused(ErrorCode.UNAVAILABLE, "Connection refused");

        SERVER.behave();
        history.assertFollows();
    }

    /** The refusal is what a proxy passes on after it has sent the commit twice. */
    @ParameterizedTest
    @ValueSource(ints = {500, 0, 409})
    void aCommitThatIsAppliedButNotConfirmedKeepsItsFilesAndIsNotRepeated(int status) {
        SERVER.meddleWithCommits((request, catalog) -> {
            apply(catalog);
            return status == 0 ? Answer.NONE : Answer.error(status, "Lost");
        });
        history.run().refused(ErrorCode.UNAVAILABLE);

        history.assertFollows();
        assertThat(history.revisions()).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"never", "before the next run", "during the next run", "after the next run"})
    void aCommitThatIsHeldUpLeavesAWholeTable(String arrival) {
        var held = new AtomicReference<Supplier<Answer>>();
        SERVER.meddleWithCommits((request, catalog) -> {
            held.set(catalog);
            return Answer.error(504, "Timed out");
        });
        history.run().refused(ErrorCode.UNAVAILABLE, "504");
        SERVER.behave();
        cities.load("2024-03-01", "id,city", "1,Rome");

        if (arrival.startsWith("before")) {
            apply(held.get());
        } else if (arrival.startsWith("during")) {
            SERVER.meddleWithCommits((request, catalog) -> {
                apply(held.get());
                return catalog.get();
            });
            history.run().refused(ErrorCode.UNAVAILABLE, "Commit failed");
            assertThat(history.rows()).hasSize(3);
            SERVER.behave();
        }
        history.run().ok();
        if (arrival.startsWith("after")) {
            assertThat(held.get().get().status()).isEqualTo(409);
        }

        history.assertFollows();
        assertThat(history.storedDataFiles()).hasSameSizeAs(history.revisions());
    }

    @ParameterizedTest
    @ValueSource(ints = {403, 409})
    void aCommitThatIsRefusedLeavesNoFile(int status) {
        List<String> before = history.storedFiles();
        SERVER.meddleWithCommits((request, catalog) -> Answer.error(status, "Not today"));

        history.run().refused(ErrorCode.UNAVAILABLE, "Not today");

        assertThat(history.storedFiles()).containsExactlyInAnyOrderElementsOf(before);
    }

    @Test
    void aTargetThatIsRefusedDoesNotEndAnothersRun() {
        LakeTarget forbidden = TestCatalog.target(cities, "current").declare();
        SERVER.meddle((request, catalog) -> {
            if (request.addsSnapshot()) {
                forbidden.run().refused(ErrorCode.UNAVAILABLE, "Forbidden");
            }
            return request.path().endsWith("_current") ? Answer.error(403, "Not yours") : catalog.get();
        });

        history.assertFollows();
    }

    @Test
    void anotherInstanceTakesTurnsAndIsKilledBeforeOneCommitAndAfterAnother(@TempDir Path folder) {
        LakeTarget current = TestCatalog.target(cities, "current").declare();
        try (ServiceProcess other = ServiceProcess.start(
                folder, TestS3.with(cities.service().database().settings(), TestCatalog.settings()))) {
            Api there = other.api().under("/api/v1/dimensions/" + cities.name());
            cities.load("2024-03-01", "id,city", "1,Rome");
            CompletableFuture<Reply> theirs = CompletableFuture.supplyAsync(() -> there.post(history.path() + "/runs"));
            history.assertFollows();
            theirs.join().ok();
            current.assertFollows();
            assertThat(history.revisions()).doesNotHaveDuplicates();

            // S3 tells the age of a file by the second.
            Instant written = Instant.now();
            await().until(() -> Instant.now().getEpochSecond() > written.getEpochSecond());
            cities.api().post("/members/2/erase").ok();
            var arrived = new AtomicInteger();
            var killed = new CompletableFuture<Answer>();
            SERVER.meddleWithCommits((request, catalog) -> {
                if (request.path().endsWith("_history")) {
                    apply(catalog);
                }
                arrived.incrementAndGet();
                return killed.join();
            });
            List<CompletableFuture<Reply>> runs = Stream.of(history, current)
                    .map(target -> CompletableFuture.supplyAsync(() -> there.post(target.path() + "/runs")))
                    .toList();
            await().until(() -> arrived.get() == 2);
            other.kill();
            killed.complete(Answer.NONE);
            runs.forEach(run -> assertThat(run).failsWithin(Duration.ofMinutes(1)));
        }
        SERVER.behave();

        for (LakeTarget target : List.of(history, current)) {
            assertThat(target.storedText()).contains("Hidden");
            target.assertFollows();
            assertThat(target.storedText()).doesNotContain("Hidden");
            assertThat(target.storedDataFiles()).hasSize(1);
        }
    }

    private static void apply(Supplier<Answer> commit) {
        assertThat(commit.get().status()).isEqualTo(200);
    }
}
