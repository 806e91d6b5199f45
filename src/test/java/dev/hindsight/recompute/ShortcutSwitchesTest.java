package dev.hindsight.recompute;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.catalog.Turns;
import dev.hindsight.catalog.loads.Ledgers;
import dev.hindsight.history.ledger.LoadRecord;
import dev.hindsight.history.ledger.Position;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.recompute.work.MemberTask;
import dev.hindsight.recompute.work.RecomputeJob;
import dev.hindsight.recompute.work.StatementReach;
import dev.hindsight.recompute.work.WorkList;
import dev.hindsight.recompute.write.ChangeWriter;
import dev.hindsight.recompute.write.SecondConnection;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sharding;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.journal.StatementCodec;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A shortcut changes no answer, so each test here tampers with the database, or asks it, to see which way was taken. */
@Slow
class ShortcutSwitchesTest {

    private static TestService without;

    @BeforeAll
    static void start() {
        without = TestService.start(
                TestDatabase.fresh(),
                Map.of(
                        "hindsight.shortcuts.resuming",
                        "false",
                        "hindsight.shortcuts.trimming",
                        "false",
                        "hindsight.shortcuts.second-connection",
                        "false",
                        "hindsight.shortcuts.one-member-read",
                        "false"));
    }

    @AfterAll
    static void stop() {
        without.close();
    }

    @Test
    void onlyAResumedMemberKeepsTheVersionsThatItsJournalHasLost() {
        for (String mode : List.of("incremental", "full")) {
            assertThat(movedAfterLosingTheJournal(TestService.shared(), mode))
                    .containsExactly("1 Oslo 2024-01-01 2024-02-01", "1 Bern 2024-02-01 9999-12-31");
            assertThat(movedAfterLosingTheJournal(without, mode)).containsExactly("1 Bern 2024-02-01 9999-12-31");
        }
    }

    @Test
    void aMemberIsResumedOnceItsBackfilledColumnHasAValue() {
        TestDimension cities = TestDimension.declare(
                "id:integer", "'columns': [{'name': 'id', 'type': 'integer'}, {'name': 'city', 'backfill': true}]");
        cities.load("2024-01-01", "id,city", "1,");
        cities.load("2024-02-01", "id,city", "1,Oslo");
        cities.execute("delete from $store_journal");

        cities.load("2024-03-01", "id,city", "1,Bern");

        assertThat(cities.history()).containsExactly("1 Oslo 2024-01-01 2024-03-01", "1 Bern 2024-03-01 9999-12-31");
    }

    @Test
    void aLargeFirstLoadWritesItsJournalInAnotherTransactionOnlyByTheShortcut() {
        assumeFalse(TestService.shared().bean(Sharding.class).isSharded());
        assertThat(transactionsOfAFirstLoad(TestService.shared())).containsExactly("2");
        assertThat(transactionsOfAFirstLoad(without)).containsExactly("1");
    }

    @Test
    void onlyTrimmingDoesNotCompareTheRemainingVersionsWithTheJournal() {
        forgetAfterLosingTheLastVersion(TestService.shared()).ok();
        forgetAfterLosingTheLastVersion(without).refused(ErrorCode.INCOMPATIBLE_DEFINITION, "verify and rebuild");
    }

    @Test
    void onlyTheOneMemberReadDoesNotLookTheNameUpAgain() {
        assumeFalse(TestService.shared().bean(Sharding.class).isSharded());

        readAgainUnderAnOldName(TestService.shared()).ok();
        readAgainUnderAnOldName(without).refused(ErrorCode.NOT_FOUND, "no dimension");
    }

    @Test
    void aBusyWriterReadsOnAnotherConnectionOnlyByTheShortcut() {
        assumeFalse(TestService.shared().bean(Sharding.class).isSharded());

        assertThat(readsOnAnotherConnection(TestService.shared())).isTrue();
        assertThat(readsOnAnotherConnection(without)).isFalse();
    }

    private static List<String> movedAfterLosingTheJournal(TestService service, String mode) {
        TestDimension cities = TestDimension.declare(service, "id:integer, city", "");
        cities.post("effectiveAt=2024-01-01&mode=" + mode, "id,city", "1,Oslo").expect(201);
        cities.execute("delete from $store_journal");
        cities.post("effectiveAt=2024-02-01&mode=" + mode, "id,city", "1,Bern").expect(201);
        return cities.history();
    }

    private static List<String> transactionsOfAFirstLoad(TestService service) {
        TestDimension cities = TestDimension.declare(service, "id:integer, city", "");
        cities.full(
                "2024-01-01",
                IntStream.range(0, 3000)
                        .mapToObj(id -> id + ",Oslo")
                        .collect(Collectors.joining("\n", "id,city\n", "")));
        return cities.query(
                "select count(*) from (select xmin::text from $store_journal union select xmin::text from $store_version) writers");
    }

    private static Reply forgetAfterLosingTheLastVersion(TestService service) {
        TestDimension cities = TestDimension.declare(service, "id:integer, city", "");
        cities.load(
                "2024-01-01", "id,city,_effective_at", "1,Oslo,2024-01-01", "1,Bern,2024-02-01", "1,Rome,2024-04-01");
        cities.execute("delete from $store_version where version_number = 3");
        return cities.api().post("/forget?before=2024-03-01&confirm=" + cities.name());
    }

    private static Reply readAgainUnderAnOldName(TestService service) {
        TestDimension cities = TestDimension.declare(service, "id:integer, city", "");
        cities.load("2024-01-01", "id,city", "1,Oslo");
        cities.api().get("/members/1").ok();
        cities.execute("update hindsight.dimension set name = '$name_hidden' where name = '$name'");
        try {
            return cities.api().get("/members/1");
        } finally {
            service.jdbc()
                    .sql("update hindsight.dimension set name = ? where name = ?")
                    .params(cities.name(), cities.name() + "_hidden")
                    .update();
        }
    }

    /** A lock on the journal keeps the writer busy until the read is done. */
    private static boolean readsOnAnotherConnection(TestService service) {
        TestDimension cities = TestDimension.declare(service, "id:integer, city", "");
        Dimension dimension = service.bean(Dimensions.class).require(cities.name());
        boolean onAnother = service.bean(Turns.class).take(dimension, turn -> {
            long ownProcess = serverProcess(turn.tables());
            LoadRecord load = LoadRecord.of(1, LoadMode.FULL, new Position(turn.time(), turn.nextRevision()));
            try (WorkList work = service.bean(Recomputer.class).newWorkList(turn);
                    var writer = new ChangeWriter(
                            turn,
                            new RecomputeJob(
                                    turn.definition(),
                                    service.bean(Ledgers.class).of(turn.dimension()),
                                    work,
                                    new RecomputeJob.Applying(load, 1, new StatementReach(), 0)),
                            service.bean(SecondConnection.class),
                            member -> {});
                    Connection blocker = service.database().connect();
                    Statement lock = blocker.createStatement()) {
                blocker.setAutoCommit(false);
                lock.execute("lock table " + turn.tables().journal() + " in share mode");
                writer.addStatements(new MemberTask(
                        KeyCodec.encode(List.of(1L)),
                        List.of(new MemberTask.EncodedStatement(0, StatementCodec.unlisted())),
                        MemberTask.Novelty.NEW));
                return writer.read(ShortcutSwitchesTest::serverProcess) != ownProcess;
            } catch (SQLException failure) {
                throw new IllegalStateException(failure);
            }
        });
        // Its journal now has an entry of a load that was never made.
        cities.api().delete("?confirm=" + cities.name()).expect(204);
        return onAnother;
    }

    private static long serverProcess(DimensionTables tables) {
        return tables.number(SqlFragment.of("select pg_backend_pid()"));
    }
}
