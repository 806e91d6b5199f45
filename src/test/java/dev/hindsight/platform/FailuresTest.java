package dev.hindsight.platform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.zaxxer.hikari.HikariDataSource;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletionException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;
import org.postgresql.copy.PGCopyOutputStream;
import org.springframework.jdbc.core.simple.JdbcClient;

class FailuresTest {

    private static final TestDatabase DATABASE = TestDatabase.fresh();

    @Test
    void findsAProblemAmongTheCauses() {
        Problem problem = ErrorCode.BUSY.problem("Wait.");

        assertThat(Failures.asProblem(new CompletionException(problem))).isSameAs(problem);
    }

    @Test
    void aConnectionLostDuringCopyIsUnavailable() {
        ErrorCode code = codeOf(() -> {
            try (Connection connection = DATABASE.connect()) {
                connection.createStatement().execute("CREATE TEMPORARY TABLE lines (line text)");
                PGConnection postgres = connection.unwrap(PGConnection.class);
                var copy = new PGCopyOutputStream(postgres, "COPY lines FROM STDIN");
                DATABASE.jdbc()
                        .sql("SELECT pg_terminate_backend(?, 60000)")
                        .param(postgres.getBackendPID())
                        .query()
                        .singleValue();
                copy.close();
            }
        });

        assertThat(code).isEqualTo(ErrorCode.UNAVAILABLE);
    }

    @Test
    void anEmptyPoolIsUnavailable() throws SQLException {
        try (var pool = new HikariDataSource()) {
            pool.setDataSource(DATABASE.dataSource());
            pool.setMaximumPoolSize(1);
            pool.setConnectionTimeout(250);
            try (Connection only = pool.getConnection()) {
                assertThat(only.isClosed()).isFalse();
                assertThat(codeOf(() ->
                                JdbcClient.create(pool).sql("SELECT 1").query().singleValue()))
                        .isEqualTo(ErrorCode.UNAVAILABLE);
            }
        }
    }

    @Test
    void aLimitOfPostgresIsALimit() {
        assertThat(codeOf(() -> DATABASE.jdbc()
                        .sql("SELECT 1" + ", 1".repeat(2000))
                        .query()
                        .listOfRows()))
                .isEqualTo(ErrorCode.LIMIT_EXCEEDED);
    }

    @Test
    void anyOtherFailureKeepsItsMessageToItself() {
        Problem problem = Failures.asProblem(catchThrowable(
                () -> DATABASE.jdbc().sql("SELECT swordfish").query().singleValue()));

        assertThat(problem.code()).isEqualTo(ErrorCode.INTERNAL_ERROR);
        assertThat(problem.detail()).doesNotContain("swordfish");
    }

    private static ErrorCode codeOf(ThrowingCallable action) {
        return Failures.asProblem(catchThrowable(action)).code();
    }
}
