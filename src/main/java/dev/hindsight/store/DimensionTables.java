package dev.hindsight.store;

import dev.hindsight.model.MemberKey;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.postgresql.PGStatement;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.ResultSetExtractor;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** One dimension's four large tables, and a connection on which to use them. */
public final class DimensionTables {

    private static final int FETCH_SIZE = 2000;

    /** For rows that may each be as large as a cell may be. */
    private static final int WIDE_FETCH_SIZE = 200;

    private final JdbcTemplate jdbc;
    private final Sharding sharding;
    private final long dimensionId;

    public DimensionTables(JdbcTemplate jdbc, Sharding sharding, long dimensionId) {
        this.jdbc = jdbc;
        this.sharding = sharding;
        this.dimensionId = dimensionId;
    }

    /** Within a transaction, its results are fetched bit by bit. */
    public static JdbcTemplate connect(DataSource dataSource) {
        var jdbc = new JdbcTemplate(dataSource);
        jdbc.setFetchSize(FETCH_SIZE);
        return jdbc;
    }

    /** On the connection of this thread's transaction, whichever thread then uses it. */
    public static JdbcTemplate onTransaction(DataSource dataSource) {
        return connect(new SingleConnectionDataSource(DataSourceUtils.getConnection(dataSource), true));
    }

    public JdbcTemplate jdbc() {
        return jdbc;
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

    /** Version rows as they were before a revision changed or removed them. */
    public String past() {
        return name("past");
    }

    /** Surrogate keys whose versions went, and when. */
    public String retired() {
        return name("retired");
    }

    List<String> all() {
        return List.of(journal(), version(), past(), retired());
    }

    /** The version rows as they stood at a revision, whatever is committed while they are read. */
    public String versionsAt(long revision, String columns) {
        return """
                (select %1$s from %2$s where written_revision <= %4$d
                 union all
                 select %1$s from %3$s where written_revision <= %4$d and replaced_revision > %4$d)
                """.formatted(columns, version(), past(), revision);
    }

    /** Runs a query whose first parameter is an array of member keys. */
    void queryMembers(String sql, Collection<MemberKey> members, RowCallbackHandler rows, Object... more) {
        for (byte[][] keys : byShard(members)) {
            jdbc.query(
                    sql,
                    rows,
                    Stream.concat(Stream.of((Object) keys), Stream.of(more)).toArray());
        }
    }

    /** Takes one row, and says how many bytes of it are kept. */
    interface WeighingHandler {
        long handle(ResultSet row) throws SQLException;
    }

    /** Likewise, but gives up and returns false once more than {@code maxBytes} are kept. */
    boolean queryMembersWithin(long maxBytes, String sql, Collection<MemberKey> members, WeighingHandler handler) {
        var room = new AtomicLong(maxBytes);
        ResultSetExtractor<Boolean> reader = rows -> {
            while (room.get() >= 0 && rows.next()) {
                room.addAndGet(-handler.handle(rows));
            }
            return room.get() >= 0;
        };
        return byShard(members).stream()
                .allMatch(keys -> Boolean.TRUE.equals(jdbc.query(
                        sql,
                        statement -> {
                            statement.setFetchSize(WIDE_FETCH_SIZE);
                            // Asks for binary rows from the first use on, which spares both sides the dates' text.
                            statement.unwrap(PGStatement.class).setPrepareThreshold(-1);
                            statement.setObject(1, keys);
                        },
                        reader)));
    }

    Collection<byte[][]> byShard(Collection<MemberKey> members) {
        return sharding.byShard(jdbc, version(), members);
    }

    public Sharding sharding() {
        return sharding;
    }

    private String name(String table) {
        return "hindsight_store.d" + dimensionId + "_" + table;
    }
}
