package dev.hindsight.relations;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.store.schema.TableSchema;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * Runs DDL without holding readers up. A statement that waits for a long query makes every later reader wait behind
 * it, so each attempt gives up quickly and is repeated.
 */
final class RetriedDdl {

    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final Duration ATTEMPT_TIMEOUT = Duration.ofMillis(250);
    private static final Duration PAUSE = Duration.ofMillis(250);
    private static final Set<String> LOCK_NOT_TAKEN = Set.of("55P03", "40P01");
    private static final String HAS_DEPENDENTS = "2BP01";
    private static final Set<String> NAME_TAKEN = Set.of("42P07", "42723", "42710");

    private RetriedDdl() {}

    static void run(JdbcTemplate jdbc, Runnable ddl) {
        run(jdbc, ddl, () -> {});
    }

    /**
     * Runs DDL on tables that autovacuum may be working on, as it is for minutes after a large load. Autovacuum gives way only
     * to a statement that has waited for {@code deadlock_timeout}, which no attempt does. So before each retry, a lock that
     * readers pass is waited for.
     */
    static void runOnTables(JdbcTemplate jdbc, TableSchema schema, Runnable ddl) {
        run(jdbc, ddl, () -> attempt(jdbc, TIMEOUT, schema::lockOutVacuum));
    }

    private static void run(JdbcTemplate jdbc, Runnable ddl, Runnable beforeRetry) {
        long deadline = System.nanoTime() + TIMEOUT.toNanos();
        while (!attempt(jdbc, ATTEMPT_TIMEOUT, ddl)) {
            if (System.nanoTime() > deadline) {
                throw ErrorCode.IN_PROGRESS.problem("A query or an open transaction has held the dimension's SQL"
                        + " relations for " + TIMEOUT.toSeconds() + " seconds. Try again when it has ended.");
            }
            LockSupport.parkNanos(PAUSE.toNanos());
            beforeRetry.run();
        }
    }

    private static boolean attempt(JdbcTemplate jdbc, Duration lockTimeout, Runnable ddl) {
        jdbc.execute("savepoint ddl; set local lock_timeout = " + lockTimeout.toMillis());
        try {
            ddl.run();
            jdbc.execute("set local lock_timeout to default; release savepoint ddl");
            return true;
        } catch (DataAccessException failure) {
            ServerErrorMessage error = NestedExceptionUtils.getRootCause(failure) instanceof PSQLException cause
                    ? cause.getServerErrorMessage()
                    : null;
            String state = error == null ? "" : String.valueOf(error.getSQLState());
            if (error != null && state.equals(HAS_DEPENDENTS)) {
                throw ErrorCode.INCOMPATIBLE_DEFINITION.problem(
                        "The dimension's SQL relations would have to be dropped, but "
                                + String.valueOf(error.getDetail()).replace("\n", "; ")
                                + ". Drop what depends on them first.");
            }
            if (error != null && NAME_TAKEN.contains(state)) {
                throw ErrorCode.INCOMPATIBLE_DEFINITION.problem(
                        "In schema dimensions, " + error.getMessage() + ". Drop that, or choose another name.");
            }
            if (!LOCK_NOT_TAKEN.contains(state)) {
                throw failure;
            }
            jdbc.execute("rollback to savepoint ddl; release savepoint ddl");
            return false;
        }
    }
}
