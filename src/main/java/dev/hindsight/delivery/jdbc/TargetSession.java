package dev.hindsight.delivery.jdbc;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.platform.Failures;
import dev.hindsight.remote.DatabaseKind;
import dev.hindsight.remote.RemoteDatabase;
import dev.hindsight.remote.TableName;
import dev.hindsight.remote.TargetTimeouts;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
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

    /** MariaDB reports too many columns, and a row that is too large, in the state of a syntax error. */
    private static final Set<Integer> PAST_INNODB = Set.of(1117, 1118);

    private final RemoteDatabase database;
    private final TargetTimeouts timeouts;
    private final Connection connection;
    private @Nullable TargetDialect dialect;

    public TargetSession(RemoteDatabase database, TargetTimeouts timeouts) {
        this.database = database;
        this.timeouts = timeouts;
        connection = database.connect(timeouts.connectTimeout(), TargetTimeouts.PREFIX);
    }

    public DatabaseKind kind() {
        return database.kind();
    }

    /** The collation of a target's text, as SQL. */
    public String textCollation() {
        return dialect().textCollation();
    }

    public String quote(QualifiedName table) {
        return dialect().quote(table);
    }

    /** A table that names no schema is in the connection's own. */
    public QualifiedName qualify(TableName table) {
        String schema = table.qualifier(1)
                .or(() -> text(dialect().defaultSchema()))
                .orElseThrow(() ->
                        ErrorCode.INVALID_DEFINITION.problem("The connection has no default schema. Give the table "
                                + Excerpt.quoted(table.name()) + " as schema.table."));
        return new QualifiedName(schema, table.name());
    }

    TargetDialect dialect() {
        if (dialect == null) {
            dialect = switch (database.kind()) {
                case POSTGRESQL -> new PostgresTarget();
                case MARIADB -> MariaDbTarget.on(this);
                case SQL_SERVER -> new SqlServerTarget();
            };
        }
        return dialect;
    }

    /** Starts a transaction, which sees what others commit while it waits for a lock. */
    public void begin() {
        waitAtMost(timeouts.stallTimeout());
        use(open -> {
            open.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            open.setAutoCommit(false);
        });
        execute(dialect().sessionSettings(timeouts));
    }

    void commit() {
        use(Connection::commit);
    }

    /** Runs statements that may take as long as the table is large. */
    void execute(List<String> statements) {
        execute(statements, TargetSession::advice);
    }

    /** Runs such statements, with other advice for each SQLSTATE that the database may refuse them with. */
    public void execute(List<String> statements, UnaryOperator<String> advice) {
        waitAtMost(timeouts.statementTimeout());
        use(advice, open -> {
            try (Statement statement = open.createStatement()) {
                for (String sql : statements) {
                    statement.execute(sql);
                }
            }
        });
        waitAtMost(timeouts.stallTimeout());
    }

    void update(String sql, Object... arguments) {
        use(open -> jdbc(open).update(sql, arguments));
    }

    public <T> List<T> list(String sql, RowMapper<T> mapper, Object... arguments) {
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
        use(TargetSession::advice, work);
    }

    private void use(UnaryOperator<String> advice, Work work) {
        try {
            work.doOn(connection);
        } catch (SQLException | DataAccessException failure) {
            throw Failures.cause(failure, SQLException.class)
                    .map(cause -> problem(cause, advice))
                    .orElseThrow(() -> new IllegalStateException(failure));
        }
    }

    static JdbcTemplate jdbc(Connection connection) {
        return new JdbcTemplate(new SingleConnectionDataSource(connection, true));
    }

    @Override
    public void close() {
        JdbcUtils.closeConnection(connection);
    }

    private void waitAtMost(Duration timeout) {
        use(open -> open.setNetworkTimeout(Runnable::run, Math.toIntExact(timeout.toMillis())));
    }

    private Problem problem(SQLException failure, UnaryOperator<String> advice) {
        String state = DatabaseKind.stateOf(failure);
        if (state.startsWith("54") || (state.equals("42000") && PAST_INNODB.contains(failure.getErrorCode()))) {
            return ErrorCode.LIMIT_EXCEEDED.problem(
                    "Connection " + database.id() + " cannot hold rows so wide: " + database.reasonFor(failure)
                            + " A row may take about 8,000 bytes, and short texts are kept within it. Split the dimension, or"
                            + " choose another database.");
        }
        return database.problem(failure, advice.apply(state));
    }

    private static String advice(String state) {
        if (state.startsWith("23")) {
            return "A constraint on the table is in the way. A foreign key belongs on a target whose relation is keys or latest,"
                    + " since only those never lose a row.";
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
