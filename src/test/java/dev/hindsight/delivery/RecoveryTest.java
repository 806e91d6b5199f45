package dev.hindsight.delivery;

import static dev.hindsight.delivery.TestTarget.SERVICE;
import static dev.hindsight.testing.Concurrently.meanwhile;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hindsight.testing.Api;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.ServiceProcess;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDimension;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.support.JdbcUtils;
import tools.jackson.databind.JsonNode;

/** Targets through kills, races and restores. */
@Slow
class RecoveryTest {

    private final TestDimension cities = TestTarget.cities();

    @ParameterizedTest
    @EnumSource
    void anUpdateThatIsCutOffAtAnyPointLeavesOneWholeRevisionAndItsRecord(TargetDatabase destination) {
        cities.load("2024-01-01", "id,city", "1,Oslo", "2,Rome");
        JsonNode wrong = cities.load("2024-01-01", "id,city", "3,Nice");
        TestTarget target = TestTarget.declare(cities, destination, "history");
        target.assertFollows();
        List<String> before = target.rows();
        cities.revert(wrong);
        JsonNode last = cities.load("2024-02-01", "id,city", "1,Bern");
        Map<List<String>, List<String>> rowsByRevision = Map.of(
                List.of(wrong.get("revision").toString()),
                before,
                List.of(last.get("revision").toString()),
                target.relationRows());

        // A commit that was sent may land between the two reads.
        cutOffAtEachPoint(
                target,
                () -> await().untilAsserted(() ->
                        assertThat(target.rows()).isEqualTo(rowsByRevision.get(target.recordedRevision()))));
    }

    @ParameterizedTest
    @EnumSource
    void aFillOrARedefinitionThatIsCutOffAtAnyPointIsFinishedLater(TargetDatabase destination) {
        cities.load("2024-01-01", "id,city", "1,Oslo", "2,Rome");
        TestTarget target = TestTarget.declare(cities, destination, "keys");
        cutOffAtEachPoint(target, () -> assertThat(target.status()).isEqualTo("failed"));

        cities.redefine("", "id:integer, city>town:text:6", "").ok();

        cutOffAtEachPoint(target, () -> assertThat(target.status()).isEqualTo("failed"));
    }

    /** To the target's database, a service that is killed is a connection that ends. */
    private static void cutOffAtEachPoint(TestTarget target, Runnable check) {
        Relay relay = target.destination().relay();
        int sends = 0;
        try {
            for (relay.breakAfter(sends); target.run().status() != 200; relay.breakAfter(++sends)) {
                assertThat(target.report().get("detail").asString())
                        .matches("Connection \\w+ (cannot be opened|failed): .*");
                check.run();
            }
        } finally {
            relay.mend();
        }
        assertThat(sends).isGreaterThan(20);
        target.assertFollows();
    }

    @ParameterizedTest
    @EnumSource
    void aTargetThatWasRestoredEmptiedOrDroppedIsBroughtUpToDate(TargetDatabase destination) {
        cities.load("2024-01-01", "id,city", "1,Oslo");
        JsonNode wrong = cities.load("2024-01-01", "id,city", "2,Rome");
        TestTarget target = TestTarget.declare(cities, destination, "history");
        target.assertFollows();
        target.execute(
                "create table $table_rows as select * from $table",
                "create table $table_mark as select * from $bookmarks where table_name = '$name'");
        cities.revert(wrong);
        cities.load("2024-02-01", "id,city", "1,Bern");
        target.assertFollows();

        target.execute(
                "delete from $table",
                "delete from $bookmarks where table_name = '$name'",
                "insert into $table select * from $table_rows",
                "insert into $bookmarks select * from $table_mark");
        target.assertFollows();
        for (String loss : List.of(
                "delete from $table",
                "alter table $table drop column city",
                "alter table $table drop column id",
                "drop table $table")) {
            target.execute(loss);
            target.assertFollows();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aKeysTableThatIsAheadOfARestoredHindsightKeepsItsRows(TargetDatabase destination) {
        cities.load("2024-01-01", "id,city", "1,Oslo");
        TestTarget target = TestTarget.declare(cities, destination, "keys");
        target.assertFollows();
        target.execute("insert into $table (issued_key, id, city) values (99, 2, 'Rome')");
        cities.execute("""
                update hindsight.revision set made_at = made_at + interval '1 microsecond'
                where dimension_id = (select id from hindsight.dimension where name = '$name')
                """);

        target.run().ok();

        assertThat(target.column("select coalesce(city, '-') from $table order by issued_key"))
                .containsExactly("-", "Oslo", "-");
    }

    @Test
    void twoInstancesShareTheWorkAndOneFinishesWhatAKillCutShort(@TempDir Path folder) throws SQLException {
        Map<String, String> settings = TestTarget.settings();
        settings.putAll(SERVICE.database().settings());
        List<TestTarget> targets = Stream.of(TargetDatabase.values())
                .filter(destination ->
                        settings.containsKey("hindsight.connections." + destination.connection() + ".url"))
                .map(destination -> TestTarget.declare(
                        cities, destination, destination == TargetDatabase.POSTGRES ? "keys" : "history"))
                .toList();
        // An instance runs every target that is due when it starts, and other tests' targets must stay as they are.
        cities.execute("update hindsight.target set failure = 'Set aside', next_check = now() + interval '1 day'");
        try (ServiceProcess second = ServiceProcess.start(folder, settings)) {
            Api other = second.api().under("/api/v1/dimensions/" + cities.name());
            for (int day = 1; day <= 5; day++) {
                List<CompletableFuture<Reply>> runs = targets.stream()
                        .flatMap(target -> Stream.of(cities.api(), other).map(api -> start(api, target)))
                        .toList();
                cities.load("2024-01-0" + day, "id,city", "1,Oslo " + day, day + 1 + ",Rome");
                runs.forEach(run -> run.join().ok());
            }
            targets.forEach(TestTarget::assertFollows);

            List<List<String>> before = targets.stream().map(TestTarget::rows).toList();
            cities.load("2024-02-01", "id,city", "1,Bern");
            whileRunsWaitToRecordTheirRevision(other, targets, () -> {
                assertThat(targets.stream().map(TestTarget::rows))
                        .as("what readers see of rows that are written")
                        .isEqualTo(before);
                cities.load("2024-03-01", "id,city", "1,Nice");
                second.kill();
            });
            assertThat(targets.stream().map(TestTarget::rows)).isEqualTo(before);
            targets.forEach(TestTarget::assertFollows);
        }
    }

    /** Holds a run of each target just before its commit. The step must end those runs. */
    private static void whileRunsWaitToRecordTheirRevision(Api instance, List<TestTarget> targets, Runnable step)
            throws SQLException {
        List<Connection> blockers = new ArrayList<>();
        try {
            for (TestTarget target : targets) {
                Connection blocker = target.destination().database().connect();
                blockers.add(blocker);
                blocker.setAutoCommit(false);
                blocker.createStatement()
                        .execute(target.expand("select 1 from $bookmarks where table_name = '$name' for update"));
            }
            List<CompletableFuture<Reply>> doomed =
                    targets.stream().map(target -> start(instance, target)).toList();
            await().until(() -> targets.stream().allMatch(RecoveryTest::waitsToRecordItsRevision));
            step.run();
            assertThat(doomed).allSatisfy(run -> assertThat(run).failsWithin(Duration.ofMinutes(1)));
        } finally {
            blockers.forEach(JdbcUtils::closeConnection);
        }
    }

    private static boolean waitsToRecordItsRevision(TestTarget target) {
        String statementsUnderWay = switch (target.destination()) {
            case POSTGRES ->
                "select query from pg_stat_activity where datname = current_database() and state = 'active'";
            case MARIADB -> "select info from information_schema.processlist where info is not null";
        };
        String bookmarkWrite = "(?s)(update|delete|insert).*%s.*%s.*"
                .formatted(target.destination().schema(), "hindsight_targets");
        return target.column(statementsUnderWay).stream().anyMatch(sql -> sql.matches(bookmarkWrite));
    }

    private static CompletableFuture<Reply> start(Api instance, TestTarget target) {
        return meanwhile(() -> instance.post(target.path() + "/runs"));
    }
}
