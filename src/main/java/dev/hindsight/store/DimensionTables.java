package dev.hindsight.store;

import dev.hindsight.model.definition.CellSet;
import dev.hindsight.model.value.MemberKey;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.postgresql.PGStatement;
import org.springframework.jdbc.core.ArgumentPreparedStatementSetter;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** One dimension's large tables, and a connection on which to use them. */
public final class DimensionTables {

    /** The driver holds all the rows of one fetch at once, so a fetch is as many of the widest row as come to this. */
    private static final long FETCH_BYTES = 4 << 20;

    private static final int MAX_FETCH_ROWS = 2000;

    /** Takes one row, and says whether it wants another. */
    public interface RowTaker {
        boolean take(ResultSet row) throws SQLException;
    }

    private final JdbcTemplate jdbc;
    private final Sharding sharding;
    private final long dimensionId;
    private final long widestRow;
    private final CellSet everSharedCells;
    private final HugeValues hugeValues = new HugeValues();

    /** Reads are sized by the widest row: the bytes of the largest version, overwrite or journal entry that the tables have had. */
    public DimensionTables(
            JdbcTemplate jdbc, Sharding sharding, long dimensionId, long widestRow, CellSet everSharedCells) {
        this.everSharedCells = everSharedCells;
        this.jdbc = jdbc;
        this.sharding = sharding;
        this.dimensionId = dimensionId;
        this.widestRow = Math.max(widestRow, 1);
    }

    /** Within a transaction, its results are fetched bit by bit. */
    public static JdbcTemplate connect(DataSource dataSource) {
        var jdbc = new JdbcTemplate(dataSource);
        jdbc.setFetchSize(MAX_FETCH_ROWS);
        return jdbc;
    }

    /** On the connection of this thread's transaction, whichever thread then uses it. */
    public static JdbcTemplate onTransaction(DataSource dataSource) {
        return connect(new SingleConnectionDataSource(DataSourceUtils.getConnection(dataSource), true));
    }

    /** The same tables through another connection. */
    public DimensionTables through(JdbcTemplate other) {
        return new DimensionTables(other, sharding, dimensionId, widestRow, everSharedCells);
    }

    public JdbcTemplate jdbc() {
        return jdbc;
    }

    public Sharding sharding() {
        return sharding;
    }

    public long dimensionId() {
        return dimensionId;
    }

    /** What the loads said. */
    public String journal() {
        return name("journal");
    }

    /** The dimension itself. */
    public String version() {
        return name("version");
    }

    /** Version rows as they were before a revision changed or removed them, unless it merely closed them. */
    public String past() {
        return name("past");
    }

    /** Surrogate keys whose versions went, and when. */
    public String retired() {
        return name("retired");
    }

    /** The values that all of a member's versions share, each time that they changed. Its two partitions follow. */
    public String overwrites() {
        return name("overwrite");
    }

    public String standingOverwrites() {
        return name("overwrite_standing");
    }

    public String replacedOverwrites() {
        return name("overwrite_replaced");
    }

    public CellSet everSharedCells() {
        return everSharedCells;
    }

    public HugeValues hugeValues() {
        return hugeValues;
    }

    public List<String> all() {
        return List.of(journal(), version(), past(), retired(), overwrites());
    }

    public int update(SqlFragment statement) {
        return jdbc.update(statement.sql(), statement.arguments().toArray());
    }

    /** For a result that is small, whatever the dimension holds. */
    public <T> List<T> list(SqlFragment query, RowMapper<T> mapper) {
        return jdbc.query(query.sql(), mapper, query.arguments().toArray());
    }

    /** For any number of rows that hold none of the users' values but keys. */
    public void forEachNarrowRow(SqlFragment query, RowCallbackHandler rows) {
        stream(query, Long.MAX_VALUE, MAX_FETCH_ROWS, row -> {
            rows.processRow(row);
            return true;
        });
    }

    /**
     * For rows of any width.
     *
     * @param maxRows that the query can give
     * @return whether the taker took them all
     */
    public boolean takeRows(SqlFragment query, long maxRows, RowTaker taker) {
        return stream(query, maxRows, (int) Math.max(1, Math.min(FETCH_BYTES / widestRow, MAX_FETCH_ROWS)), taker);
    }

    /** The same for a query about some members, which is given their keys as an array. */
    public boolean takeRows(Collection<MemberKey> members, UnaryOperator<SqlFragment> query, RowTaker taker) {
        return byShard(members).stream()
                .allMatch(keys -> takeRows(query.apply(SqlFragment.value(keys)), Long.MAX_VALUE, taker));
    }

    public void forEachRow(Collection<MemberKey> members, UnaryOperator<SqlFragment> query, RowCallbackHandler rows) {
        takeRows(members, query, row -> {
            rows.processRow(row);
            return true;
        });
    }

    public Collection<byte[][]> byShard(Collection<MemberKey> members) {
        return sharding.byShard(jdbc, version(), members);
    }

    /** The driver fetches bit by bit only within a transaction, so a reader gets one if its result may be large. */
    private boolean stream(SqlFragment query, long maxRows, int fetchRows, RowTaker taker) {
        return Boolean.TRUE.equals(jdbc.execute((ConnectionCallback<Boolean>) connection -> {
            if (!connection.getAutoCommit() || maxRows <= FETCH_BYTES / widestRow) {
                return stream(connection, query, fetchRows, taker);
            }
            connection.setAutoCommit(false);
            try {
                return stream(connection, query, fetchRows, taker);
            } finally {
                if (!connection.isClosed()) {
                    connection.setAutoCommit(true);
                }
            }
        }));
    }

    private static boolean stream(Connection connection, SqlFragment query, int fetchRows, RowTaker taker)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(query.sql())) {
            statement.setFetchSize(fetchRows);
            new ArgumentPreparedStatementSetter(query.arguments().toArray()).setValues(statement);
            if (query.arguments().stream().anyMatch(byte[][].class::isInstance)) {
                askForBinaryRows(statement.unwrap(PGStatement.class));
            }
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    if (!taker.take(rows)) {
                        return false;
                    }
                }
                return true;
            }
        }
    }

    /** That spares both sides the text of dates. It takes a named statement, which a threshold of 0 forbids, as for PgBouncer. */
    private static void askForBinaryRows(PGStatement statement) throws SQLException {
        if (statement.getPrepareThreshold() != 0) {
            statement.setPrepareThreshold(-1);
        }
    }

    private String name(String table) {
        return "hindsight_store.d" + dimensionId + "_" + table;
    }
}
