package dev.hindsight.upgrade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.hindsight.testing.Api;
import dev.hindsight.testing.ServiceProcess;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestService;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The upgrade of a database in stored format 1, when its start does not go smoothly. */
@Slow
class UpgradeAtStartupTest {

    /** The upgrade reaches it after the definitions are rewritten. */
    private static final String CATALOG_TABLE = "hindsight.load";

    /** The upgrade reaches it after other dimensions are done, and after this one's journal is altered. */
    private static final String DIMENSION_TABLE = "hindsight_store.d3_past";

    private final TestDatabase database = Release.FORMAT_1.restore();

    @Test
    void anUpgradeThatIsKilledFinishesAtTheNextStart(@TempDir Path folder) throws SQLException {
        killWhenItReaches(CATALOG_TABLE, folder);
        killWhenItReaches(DIMENSION_TABLE, folder);
        assertThat(tableFormats()).containsExactly(1, 2);

        try (TestService service = TestService.start(database)) {
            assertUpgraded(service.api());
        }
    }

    @Test
    void twoInstancesCanStartAtOnce(@TempDir Path folder) throws SQLException {
        try (Connection catalog = lock(CATALOG_TABLE);
                Connection dimension = lock(DIMENSION_TABLE);
                ServiceProcess first = ServiceProcess.launch(folder.resolve("first"), database.settings());
                ServiceProcess second = ServiceProcess.launch(folder.resolve("second"), database.settings())) {
            await().until(() -> List.of(first, second).stream()
                    .allMatch(service -> service.log().contains("Successfully validated")));
            catalog.rollback();
            awaitWaiting(2);
            dimension.rollback();

            assertUpgraded(first.awaitServing().api());
            assertUpgraded(second.awaitServing().api());
        }
    }

    @Test
    void aDatabaseOfALaterFormatIsRefused() {
        database.jdbc().sql("""
                insert into hindsight.flyway_schema_history
                    (installed_rank, version, description, type, script, checksum, installed_by, execution_time, success)
                values (99, '99', 'later', 'SQL', 'V99__later.sql', 1, 'hindsight', 1, true)
                """).update();

        assertThatThrownBy(() -> TestService.start(database))
                .rootCause()
                .hasMessageContaining("A newer Hindsight has upgraded this database to stored format 99");
    }

    private void killWhenItReaches(String table, Path folder) throws SQLException {
        try (Connection holder = lock(table);
                ServiceProcess service = ServiceProcess.launch(folder, database.settings())) {
            awaitWaiting(1);
            service.kill();
            holder.rollback();
        }
    }

    private Connection lock(String table) throws SQLException {
        Connection connection = database.connect();
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            statement.execute("lock table " + table);
        }
        return connection;
    }

    private void awaitWaiting(int sessions) {
        await().until(() -> database.sessionsWaitingForLocks() == sessions);
    }

    private List<Integer> tableFormats() {
        return database.jdbc()
                .sql("select distinct table_format from hindsight.dimension order by 1")
                .query(Integer.class)
                .list();
    }

    private void assertUpgraded(Api service) {
        List<Exchange> histories = Release.FORMAT_1.reads().stream()
                .filter(read -> read.path().matches("/\\w+/versions\\?.*|/account/.*observations.*"))
                .toList();
        assertThat(histories).isNotEmpty();
        assertThat(Replay.differences(service, histories)).isEmpty();
        assertThat(tableFormats()).containsExactly(3);
    }
}
