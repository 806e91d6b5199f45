package dev.hindsight.store;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.value.MemberKey;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** Everything that differs between one PostgreSQL server and a Citus cluster. */
@Component
@DependsOnDatabaseInitialization
public class Sharding {

    private static final Duration COMMIT_TIMEOUT = Duration.ofSeconds(5);

    private final boolean sharded;
    private final Map<Long, Long> visibleRevisions = new ConcurrentHashMap<>();

    Sharding(JdbcTemplate jdbc) {
        sharded = holds(jdbc, "select from pg_extension where extname = 'citus'")
                && holds(jdbc, "select from pg_dist_node where groupid <> 0 and isactive");
    }

    public boolean isSharded() {
        return sharded;
    }

    /**
     * The language and body of a function that returns a query's rows, or none unless its arguments meet a condition. The query must
     * end in its {@code where} clause. PostgreSQL inlines an SQL function into its caller's query, which is faster, but Citus cannot
     * plan the result.
     */
    public String queryFunction(String query, String condition) {
        return sharded
                ? "language plpgsql stable as $body$ begin if " + condition + " then return query " + query
                        + "; end if; end $body$"
                : "language sql stable parallel safe as $body$ " + query + " and " + condition + " $body$";
    }

    /** Citus cannot create a function in a transaction that has used several connections to one worker. */
    public void prepareForDdl(JdbcTemplate jdbc) {
        if (sharded) {
            jdbc.execute("set local citus.multi_shard_modify_mode = 'sequential'");
        }
    }

    public boolean needsDistributing(JdbcTemplate jdbc, String table) {
        return sharded && !holds(jdbc, "select from pg_dist_partition where logicalrelid = ?::regclass", table);
    }

    /**
     * Shards a table by member key, rows and all. A partition is sharded with its parent and the other partitions.
     * Tables that are sharded alike are co-located by default.
     */
    public void distribute(JdbcTemplate jdbc, String table) {
        if (needsDistributing(jdbc, table)) {
            String root = "coalesce(pg_partition_root(?::regclass), ?::regclass)";
            jdbc.queryForList("select create_distributed_table(" + root + ", 'member_key')", table, table);
            jdbc.queryForList("select truncate_local_data_after_distributing_table(" + root + ")", table, table);
        }
    }

    /** Shards an empty table so that a member's rows are on the same worker as in another table. */
    public void distributeLike(JdbcTemplate jdbc, String table, String other) {
        jdbc.queryForList(
                "select create_distributed_table(?::regclass, 'member_key', colocate_with => ?)", table, other);
    }

    /** Whether a lateral join can search a large table once for each row of a list. Citus cannot. */
    public boolean canProbeRowByRow() {
        return !sharded;
    }

    /** Splits members by shard, since a statement's parameters are sent whole to every shard that it touches. */
    Collection<byte[][]> byShard(JdbcTemplate jdbc, String table, Collection<MemberKey> members) {
        byte[][] keys = members.stream().map(MemberKey::bytes).toArray(byte[][]::new);
        if (!sharded || keys.length <= 1) {
            return keys.length == 0 ? List.of() : Collections.singleton(keys);
        }
        return jdbc.query("""
                select array_agg(member_key) from unnest(?::bytea[]) as member_key
                group by get_shard_id_for_distribution_column(?::regclass, member_key)
                """, (row, number) -> (byte[][]) row.getArray(1).getArray(), keys, table);
    }

    /**
     * Waits until every shard shows the dimension's revision. The coordinator commits before its workers do, and in
     * between their parts are prepared transactions.
     */
    public void awaitVisible(JdbcTemplate jdbc, long dimensionId, long revision) {
        if (!sharded || visibleRevisions.getOrDefault(dimensionId, 0L) >= revision) {
            return;
        }
        long deadline = System.nanoTime() + COMMIT_TIMEOUT.toNanos();
        for (Set<String> pending = prepared(jdbc); !pending.isEmpty(); pending.retainAll(prepared(jdbc))) {
            if (System.nanoTime() > deadline) {
                throw ErrorCode.UNAVAILABLE.problem("A worker has not finished a commit yet. Try again shortly.");
            }
            LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
        }
        visibleRevisions.merge(dimensionId, revision, Math::max);
    }

    private static Set<String> prepared(JdbcTemplate jdbc) {
        Set<String> transactions = new HashSet<>();
        jdbc.query("""
                select success, result from run_command_on_workers($$
                    select coalesce(string_agg(gid, ' '), '') from pg_prepared_xacts
                    where database = current_database() and starts_with(gid, 'citus_') $$)
                """, row -> {
            if (!row.getBoolean(1)) {
                throw ErrorCode.UNAVAILABLE.problem("A worker cannot be reached. Try again shortly.");
            }
            transactions.addAll(List.of(row.getString(2).split(" ", -1)));
        });
        transactions.remove("");
        return transactions;
    }

    public static boolean holds(JdbcTemplate jdbc, String query, Object... arguments) {
        return Boolean.TRUE.equals(jdbc.queryForObject("select exists (" + query + ")", Boolean.class, arguments));
    }
}
