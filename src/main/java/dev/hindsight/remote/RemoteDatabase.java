package dev.hindsight.remote;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.platform.Failures;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.util.Assert;

/** A database that the server's configuration names. It words its driver's failures so that they show no secret. */
public record RemoteDatabase(String id, DatabaseKind kind, ConnectionSettings settings) {

    /**
     * Finds a login as in {@code //user:password@host}. No driver reads that, and each quotes pieces of it when it
     * complains.
     */
    private static final Pattern LOGIN_BEFORE_HOST = Pattern.compile("//[^/?;:\\[]*:(?!\\d+[/?;,])[^@]*@");

    /** Refuses a timeout that no driver could keep. To a driver, zero means for ever. */
    public static void checkTimeouts(String settingsPrefix, Duration... timeouts) {
        Assert.isTrue(
                Stream.of(timeouts).allMatch(timeout -> timeout.toSeconds() >= 1 && timeout.toDays() <= 7),
                "Each timeout under " + settingsPrefix + " must be from 1s to 7d.");
    }

    /** Whether the failure is that the database did not answer in time. */
    public static boolean isSilence(Exception failure) {
        return failure instanceof SQLTimeoutException
                || Failures.cause(failure, SocketTimeoutException.class).isPresent();
    }

    /** The prefix is that of the timeout's setting, which a message names if the time runs out. */
    public Connection connect(Duration timeout, String settingsPrefix) {
        try {
            return open(timeout);
        } catch (SQLException | RuntimeException failure) {
            // The failure is not kept as a cause, since a log would show its message as it is.
            throw ErrorCode.UNAVAILABLE.problem("Connection " + id + " cannot be opened: " + reasonFor(failure)
                    + (isSilence(failure) ? " It timed out (" + settingsPrefix + ".connect-timeout)." : "")
                    + " Check that its database is up, and hindsight.connections." + id + ".");
        }
    }

    /**
     * Gives {@code invalid-definition} with the advice if the database blames the statement. Anything else is
     * {@code unavailable}, since trying again may help.
     */
    public Problem problem(SQLException failure, String advice) {
        return kind.blamesStatement(failure)
                ? ErrorCode.INVALID_DEFINITION.problem(
                        "Connection " + id + " refused a statement: " + reasonFor(failure) + " " + advice)
                : ErrorCode.UNAVAILABLE.problem("Connection " + id + " failed: " + reasonFor(failure));
    }

    /** The driver's message as a sentence. */
    public String reasonFor(Exception failure) {
        String line = settings.firstLineOf(failure.getMessage());
        // A trigger or a function can put a value anywhere in its own error. In quotes, an erasure removes all of that.
        boolean isRaised =
                failure instanceof SQLException sql && DatabaseKind.stateOf(sql).matches("(P0|45)...");
        String said = isRaised ? "'" + line + "'" : line;
        return said.endsWith(".") ? said : said + ".";
    }

    private Connection open(Duration timeout) throws SQLException {
        if (LOGIN_BEFORE_HOST.matcher(settings.url()).find()) {
            throw new SQLException("Its URL has a login before the host. Move that to its username and password.");
        }
        var properties = new Properties();
        properties.putAll(kind.driverProperties(timeout));
        if (settings.username() != null) {
            properties.put("user", settings.username());
        }
        if (settings.password() != null) {
            properties.put("password", settings.password());
        }
        return DriverManager.getConnection(settings.url().replaceFirst("^jdbc:mysql:", "jdbc:mariadb:"), properties);
    }
}
