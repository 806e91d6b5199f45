package dev.hindsight.remote;

import dev.hindsight.model.ErrorCode;
import dev.hindsight.platform.Failures;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.springframework.util.StringUtils;

/** One connection to a source, for one piece of work. Its failures are problems, with no secret in them. */
public final class RemoteSession {

    public interface Work {
        void doIn(RemoteSession session) throws SQLException;
    }

    /** The classes of SQLSTATE that blame the statement, so that trying again cannot help. S00 is SQL Server's. */
    private static final Pattern STATEMENT_FAULT = Pattern.compile("(0[27A]|2[1235F]|3[89DF]|4[24]|P0|S00).*");

    private static final Set<String> TIMED_OUT = Set.of("57014", "70100", "HY008");
    private static final int MAX_MESSAGE = 1000;

    private final Connection connection;
    private final SqlDialect dialect;
    private final long deadline;

    private RemoteSession(Connection connection, SqlDialect dialect, Duration timeout) {
        this.connection = connection;
        this.dialect = dialect;
        this.deadline = System.nanoTime() + timeout.toNanos();
    }

    /** Whatever the work does not commit is rolled back. */
    public static void run(String id, ConnectionSettings login, SourceSettings settings, Work work) {
        try (Connection connection = connect(id, login, settings)) {
            connection.setNetworkTimeout(
                    Runnable::run, Math.toIntExact(settings.stallTimeout().toMillis()));
            connection.setAutoCommit(false);
            work.doIn(new RemoteSession(connection, login.dialect(), settings.queryTimeout()));
        } catch (SQLException failure) {
            String state = Objects.requireNonNullElse(failure.getSQLState(), "");
            String said = said(failure, login);
            if (TIMED_OUT.contains(state) || isSilence(failure)) {
                throw ErrorCode.UNAVAILABLE.problem("Connection " + id + " timed out: " + said
                        + " Look for a lock or a slow query, or raise hindsight.sources.stall-timeout (now %ds) or"
                                .formatted(settings.stallTimeout().toSeconds())
                        + " query-timeout (now %ds)."
                                .formatted(settings.queryTimeout().toSeconds()));
            }
            throw STATEMENT_FAULT.matcher(state).matches()
                    ? ErrorCode.INVALID_DEFINITION.problem("Connection " + id + " refused a statement: " + said
                            + " Check the source's definition, and its account's rights.")
                    : ErrorCode.UNAVAILABLE.problem("Connection " + id + " failed: " + said);
        }
    }

    public Connection connection() {
        return connection;
    }

    public SqlDialect dialect() {
        return dialect;
    }

    /** It ends with the session. Closing it sooner would make some drivers read all rows that are left. */
    public PreparedStatement prepare(String sql) throws SQLException {
        checkTime();
        PreparedStatement statement = connection.prepareStatement(sql);
        statement.setQueryTimeout((int) TimeUnit.NANOSECONDS.toSeconds(deadline - System.nanoTime()) + 1);
        return statement;
    }

    public void checkTime() throws SQLException {
        if (System.nanoTime() - deadline > 0) {
            throw new SQLTimeoutException("It was not done in time.");
        }
    }

    private static Connection connect(String id, ConnectionSettings login, SourceSettings settings) {
        try {
            return login.connect(settings);
        } catch (SQLException | RuntimeException failure) {
            // Not kept as a cause, since a log would show its message as it is.
            throw ErrorCode.UNAVAILABLE.problem("Connection " + id + " cannot be opened: " + said(failure, login)
                    + (isSilence(failure) ? " It timed out (hindsight.sources.connect-timeout)." : "")
                    + " Check that its database is up, and hindsight.connections." + id + ".");
        }
    }

    private static boolean isSilence(Exception failure) {
        return failure instanceof SQLTimeoutException
                || Failures.cause(failure, SocketTimeoutException.class).isPresent();
    }

    /** The first line only: the others can quote a whole row. */
    private static String said(Exception failure, ConnectionSettings login) {
        String line = login.redact(Objects.requireNonNullElse(failure.getMessage(), "No reason was given"))
                .lines()
                .findFirst()
                .orElse("")
                .replace('\0', ' ')
                .strip();
        return StringUtils.truncate(line, MAX_MESSAGE) + (line.endsWith(".") ? "" : ".");
    }
}
