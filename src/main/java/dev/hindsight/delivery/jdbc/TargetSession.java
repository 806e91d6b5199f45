package dev.hindsight.delivery.jdbc;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.platform.Failures;
import dev.hindsight.remote.ConnectionSettings;
import dev.hindsight.remote.DriverMessages;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.support.JdbcUtils;

/**
 * One connection to a target's database. Its failures are problems, with no secret in them. Closing it rolls back what
 * was not committed, and frees its locks and its staging table.
 */
public final class TargetSession implements AutoCloseable {

    interface Work {
        void doOn(Connection connection) throws SQLException;
    }

    /** The classes of SQLSTATE that blame the statement, so that waiting cannot help. S00 is SQL Server's. */
    private static final Pattern STATEMENT_FAULT = Pattern.compile("(0A|2[1235B]|3[DF]|4[24]|54|P0|S00).*");

    /** SQL Server reports a lock that it waited too long for, and a deadlock, in the state of a faulty statement. */
    private static final Set<Integer> LOST_TO_ANOTHER_USER = Set.of(1222, 1205);

    /** MariaDB reports too many columns, and a row that is too large, in the state of a syntax error. */
    private static final Set<Integer> PAST_INNODB = Set.of(1117, 1118);

    private final String id;
    private final ConnectionSettings login;
    private final TargetSettings settings;
    private final Connection connection;
    private @Nullable TargetDialect dialect;

    TargetSession(String id, ConnectionSettings login, TargetSettings settings) {
        this.id = id;
        this.login = login;
        this.settings = settings;
        try {
            connection = login.connect(settings.connectTimeout());
        } catch (SQLException | RuntimeException failure) {
            // Not kept as a cause, since a log would show its message as it is.
            throw ErrorCode.UNAVAILABLE.problem(
                    "Connection " + id + " cannot be opened: " + DriverMessages.of(failure, login)
                            + " Check that its database is up, and hindsight.connections." + id + ".");
        }
    }

    TargetDialect dialect() {
        if (dialect == null) {
            use(open -> dialect = TargetDialect.of(login.url(), open));
        }
        return Objects.requireNonNull(dialect);
    }

    /** Starts a transaction, which sees what others commit while it waits for a lock. */
    void begin() {
        waitAtMost(settings.stallTimeout());
        use(open -> {
            open.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            open.setAutoCommit(false);
        });
        execute(dialect().sessionSettings(settings));
    }

    void commit() {
        use(Connection::commit);
    }

    /** For statements that may take as long as the table is large. */
    void execute(List<String> statements) {
        waitAtMost(settings.statementTimeout());
        use(open -> {
            try (Statement statement = open.createStatement()) {
                for (String sql : statements) {
                    statement.execute(sql);
                }
            }
        });
        waitAtMost(settings.stallTimeout());
    }

    void update(String sql, Object... arguments) {
        use(open -> jdbc(open).update(sql, arguments));
    }

    <T> List<T> list(String sql, RowMapper<T> mapper, Object... arguments) {
        List<T> rows = new ArrayList<>();
        use(open -> rows.addAll(jdbc(open).query(sql, mapper, arguments)));
        return rows;
    }

    Optional<String> text(String sql, Object... arguments) {
        return list(sql, (row, number) -> Optional.ofNullable(row.getString(1)), arguments).stream()
                .flatMap(Optional::stream)
                .findFirst();
    }

    void use(Work work) {
        try {
            work.doOn(connection);
        } catch (SQLException | DataAccessException failure) {
            throw Failures.cause(failure, SQLException.class)
                    .map(this::problem)
                    .orElseThrow(() -> new IllegalStateException(failure));
        }
    }

    public static JdbcTemplate jdbc(Connection connection) {
        return new JdbcTemplate(new SingleConnectionDataSource(connection, true));
    }

    @Override
    public void close() {
        JdbcUtils.closeConnection(connection);
    }

    private void waitAtMost(Duration timeout) {
        use(open -> open.setNetworkTimeout(Runnable::run, Math.toIntExact(timeout.toMillis())));
    }

    private Problem problem(SQLException failure) {
        String state = Objects.requireNonNullElse(failure.getSQLState(), "");
        if (state.startsWith("54") || (state.equals("42000") && PAST_INNODB.contains(failure.getErrorCode()))) {
            return ErrorCode.LIMIT_EXCEEDED.problem(
                    "Connection " + id + " cannot hold rows so wide: " + DriverMessages.of(failure, login)
                            + " A row may take about 8,000 bytes, and short texts are kept within it. Split the dimension, or"
                            + " choose another database.");
        }
        if (!STATEMENT_FAULT.matcher(state).matches() || LOST_TO_ANOTHER_USER.contains(failure.getErrorCode())) {
            return ErrorCode.UNAVAILABLE.problem("Connection " + id + " failed: " + DriverMessages.of(failure, login));
        }
        return ErrorCode.INVALID_DEFINITION.problem("Connection " + id + " refused a statement: "
                + DriverMessages.of(failure, login) + " " + advice(state));
    }

    private static String advice(String state) {
        if (state.startsWith("23")) {
            return "A constraint on the table is in the way. A foreign key belongs on a target whose relation is keys,"
                    + " since only that never loses a row.";
        }
        if (state.equals("42701") || state.equals("42S21")) {
            return "Rename or drop your own column of that name.";
        }
        if (state.startsWith("22")) {
            return "That database cannot hold one of the values. Mend it with a load or a revert, or choose another database.";
        }
        return state.startsWith("0A")
                ? "If a view uses a column whose type has changed, drop the view, run the target, and make the view again."
                : "Check that the table's schema exists, and the account's rights in it.";
    }
}
