package dev.hindsight.remote;

import dev.hindsight.store.Sql;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The products that Hindsight connects to, with what reading and writing them both need to know. */
public enum DatabaseKind {
    POSTGRESQL("jdbc:postgresql:"),
    /** Also stands for MySQL, which MariaDB's driver speaks to. */
    MARIADB("jdbc:mariadb:", "jdbc:mysql:"),
    SQL_SERVER("jdbc:sqlserver:");

    /**
     * The SQLSTATEs that blame a statement. Of class 25, only a write in a read-only transaction does: PostgreSQL's
     * 25P03, for one, is a timeout.
     */
    private static final Pattern STATEMENT_FAULT = Pattern.compile("(0[27A]|2[123BF]|25006|3[89DF]|4[24]|P0).*");

    /** An account's quota of queries or connections is used up. These have the state of a syntax error. */
    private static final Set<Integer> MARIADB_PASSING_ERRORS = Set.of(1203, 1226);

    /** Errors that pass by themselves. The driver gives them the same states as it gives a syntax error. */
    private static final List<Set<Integer>> SQL_SERVER_PASSING_ERRORS = List.of(
            // Locks, and scans that another session's change upset.
            Set.of(601, 1204, 1205, 1222, 3960, 3961),
            // Memory and disk space.
            Set.of(701, 802, 1101, 1105, 3958, 8645, 8651, 9002),
            // A session that was ended, or a database that is starting, stopping or failing over.
            Set.of(64, 233, 596, 921, 922, 927, 942, 952, 976, 978, 983, 4060, 4221, 6005, 10053, 10054, 10060),
            // Azure's throttling and reconfiguration.
            Set.of(
                    10928, 10929, 10936, 40020, 40143, 40166, 40197, 40501, 40540, 40549, 40551, 40553, 40613, 42108,
                    42109, 49918, 49919, 49920));

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> urlPrefixes;

    DatabaseKind(String... urlPrefixes) {
        this.urlPrefixes = List.of(urlPrefixes);
    }

    static Optional<DatabaseKind> of(String url) {
        return Stream.of(values())
                .filter(kind -> kind.urlPrefixes.stream().anyMatch(url::startsWith))
                .findFirst();
    }

    /** The failure's SQLSTATE, or an empty string if it has none. */
    public static String stateOf(SQLException failure) {
        return Objects.requireNonNullElse(failure.getSQLState(), "");
    }

    public String quote(String name) {
        return switch (this) {
            case POSTGRESQL -> Sql.identifier(name);
            case MARIADB -> '`' + name.replace("`", "``") + '`';
            case SQL_SERVER -> '[' + name.replace("]", "]]") + ']';
        };
    }

    /** Whether the statement is at fault, so that trying again cannot help. */
    boolean blamesStatement(SQLException failure) {
        int number = failure.getErrorCode();
        // SQL Server's own errors have a number and no standard state. Those of its driver have no number.
        if (this == SQL_SERVER && number != 0) {
            return SQL_SERVER_PASSING_ERRORS.stream().noneMatch(errors -> errors.contains(number));
        }
        return STATEMENT_FAULT.matcher(stateOf(failure)).matches()
                && !(this == MARIADB && MARIADB_PASSING_ERRORS.contains(number));
    }

    Map<String, String> driverProperties(Duration connectTimeout) {
        String seconds = String.valueOf(connectTimeout.toSeconds());
        String millis = String.valueOf(connectTimeout.toMillis());
        return switch (this) {
            case POSTGRESQL ->
                Map.of(
                        "connectTimeout", seconds,
                        "socketTimeout", seconds,
                        "ApplicationName", "hindsight source",
                        // Prepared statements with a name do not survive a transaction pooler.
                        "prepareThreshold", "0",
                        // A row far past the limit then fails the load, and not the service.
                        "maxResultBuffer", "20percent");
            case MARIADB ->
                Map.of(
                        "connectTimeout", millis,
                        // The text protocol would cut a FLOAT down to six digits.
                        "useServerPrepStmts", "true",
                        "tinyInt1isBit", "false",
                        "yearIsDateType", "false",
                        "forceConnectionTimeZoneToSession", "false",
                        "allowLocalInfile", "false");
            case SQL_SERVER ->
                Map.of(
                        "loginTimeout",
                        seconds,
                        "socketTimeout",
                        millis,
                        "applicationName",
                        "hindsight source",
                        // The driver then takes rows from the socket one by one, whatever the fetch size.
                        "responseBuffering",
                        "adaptive");
        };
    }
}
