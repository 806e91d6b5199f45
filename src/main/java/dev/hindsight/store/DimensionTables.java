package dev.hindsight.store;

import dev.hindsight.model.definition.CellSet;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.MemberKey;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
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
    private final VersionLayout layout;
    private final HugeValues hugeValues = new HugeValues();

    /**
     * @param widestRow the bytes of the largest version, overwrite or journal entry that the tables have had, by which reads are sized
     * @param everSharedCells the cells that were shared under any earlier definition
     */
    public DimensionTables(
            JdbcTemplate jdbc,
            Sharding sharding,
            long dimensionId,
            VersionLayout layout,
            long widestRow,
            CellSet everSharedCells) {
        this.jdbc = jdbc;
        this.sharding = sharding;
        this.dimensionId = dimensionId;
        this.layout = layout;
        this.widestRow = Math.max(widestRow, 1);
        this.everSharedCells = everSharedCells.with(layout.definition().sharedCells());
    }

    /** A template that fetches large results bit by bit, when it is used within a transaction. */
    public static JdbcTemplate connect(DataSource dataSource) {
        var jdbc = new JdbcTemplate(dataSource);
        jdbc.setFetchSize(MAX_FETCH_ROWS);
        return jdbc;
    }

    /** A template on the connection of this thread's transaction, whichever thread then uses it. */
    public static JdbcTemplate onTransaction(DataSource dataSource) {
        return connect(new SingleConnectionDataSource(DataSourceUtils.getConnection(dataSource), true));
    }

    /** These tables through another connection. */
    public DimensionTables through(JdbcTemplate other) {
        return new DimensionTables(other, sharding, dimensionId, layout, widestRow, everSharedCells);
    }

    /** These tables as they are laid out once the dimension has this definition. */
    public DimensionTables under(Definition definition) {
        return definition.equals(definition())
                ? this
                : new DimensionTables(
                        jdbc, sharding, dimensionId, new VersionLayout(definition), widestRow, everSharedCells);
    }

    /** How the version rows are stored. Every reader and writer of these tables takes it from here. */
    public VersionLayout layout() {
        return layout;
    }

    /** The definition whose columns the tables have. */
    public Definition definition() {
        return layout.definition();
    }

    public TimeScale scale() {
        return layout.scale();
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

    /** The table of all that the loads said. */
    public String journal() {
        return name("journal");
    }

    /** The table of the dimension's versions. */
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

    /** Runs a statement about some members, once for each of their shards. It is given their keys as an array. */
    public void update(Collection<MemberKey> members, UnaryOperator<SqlFragment> statement) {
        byShard(members).forEach(keys -> update(statement.apply(SqlFragment.value(keys))));
    }

    /** Runs a query for one number, and gives 0 for a null. */
    public long number(SqlFragment query) {
        return list(query, (row, number) -> row.getLong(1)).get(0);
    }

    /** Whether a query has any row. */
    public boolean exists(SqlFragment query) {
        return Sharding.holds(jdbc, query.sql(), query.arguments().toArray());
    }

    /** Runs a query whose result is small, whatever the dimension holds. */
    public <T> List<T> list(SqlFragment query, RowMapper<T> mapper) {
        return jdbc.query(query.sql(), mapper, query.arguments().toArray());
    }

    /** Streams any number of rows that hold none of the users' values but keys. */
    public void forEachNarrowRow(SqlFragment query, RowCallbackHandler rows) {
        takeNarrowRows(query, row -> {
            rows.processRow(row);
            return true;
        });
    }

    /** Streams such rows for as long as they are wanted, and says whether the taker took them all. */
    public boolean takeNarrowRows(SqlFragment query, RowTaker taker) {
        return stream(query, Long.MAX_VALUE, MAX_FETCH_ROWS, taker);
    }

    /**
     * Streams rows of any width.
     *
     * @param maxRows the most rows that the query can give
     * @return whether the taker took them all
     */
    public boolean takeRows(SqlFragment query, long maxRows, RowTaker taker) {
        return stream(query, maxRows, (int) Math.max(1, Math.min(FETCH_BYTES / widestRow, MAX_FETCH_ROWS)), taker);
    }

    /** Streams the rows of a query about some members, which is given their keys as an array. */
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

    private String name(String table) {
        return "hindsight_store.d" + dimensionId + "_" + table;
    }
}
