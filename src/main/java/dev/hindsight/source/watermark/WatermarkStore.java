package dev.hindsight.source.watermark;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.MembersErased;
import dev.hindsight.catalog.StoredJson;
import dev.hindsight.catalog.loads.Ledgers;
import dev.hindsight.catalog.loads.Load;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.source.read.Run;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sharding;
import dev.hindsight.store.erasure.ErasedMembers;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import javax.sql.DataSource;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * How far each run with a watermark has read. A run's row commits with its load and counts while that is active, so a
 * crash cannot move a watermark past a row that was not loaded, and a revert takes it back.
 */
@Component
public class WatermarkStore {

    /** The runs whose positions can be compared with this run's: those of its feed, from one table or query, by one column. */
    record Scale(Dimension dimension, Run run, UUID id) {}

    /** The stored form of {@link WatermarkProgress#openTransactions}. */
    private record OpenTransactions(Map<String, BigDecimal> floors) {}

    /** The remembered rows of this many runs are kept, for when the latest ones are reverted. */
    private static final int RUNS_WITH_KNOWN_ROWS = 3;

    /** The remembered rows are gone through once for so many erased members. */
    private static final int ERASED_AT_ONCE = 50_000;

    private final JdbcClient jdbc;
    private final Ledgers ledgers;
    private final DataSource dataSource;
    private final Sharding sharding;

    WatermarkStore(JdbcClient jdbc, Ledgers ledgers, DataSource dataSource, Sharding sharding) {
        this.jdbc = jdbc;
        this.ledgers = ledgers;
        this.dataSource = dataSource;
        this.sharding = sharding;
    }

    Optional<WatermarkProgress> progress(Scale scale) {
        return latestLoad(scale).map(this::read);
    }

    /** The erased members, whose values no watermark may hold. */
    ErasedMembers erasedFrom(Dimension dimension) {
        return new ErasedMembers(dimension.tables(DimensionTables.onTransaction(dataSource), sharding));
    }

    void add(Scale scale, Load load, WatermarkProgress progress) {
        with(progress, statement(scale, """
                        insert into hindsight.watermark (dimension_id, feed_id, scale, revision, load_id,
                                                         reached, reached_at, held, open_transactions, known_rows)
                        values (:dimension, :feed, :scale, :revision, :load,
                                :reached, :reachedAt, :held, cast(:open as jsonb), :knownRows)
                        """))
                .param("revision", load.revision())
                .param("load", load.id())
                .update();
        statement(scale, """
                        update hindsight.watermark set known_rows = null
                        where dimension_id = :dimension and feed_id = :feed and known_rows is not null and revision in (
                            select revision from hindsight.watermark
                            where dimension_id = :dimension and feed_id = :feed and known_rows is not null
                            order by revision desc offset :kept)
                        """).param("kept", RUNS_WITH_KNOWN_ROWS).update();
    }

    /**
     * Stores the progress of a run that made no load with the latest load, since the active loads have all that the run
     * read.
     */
    void replaceLatest(Scale scale, WatermarkProgress progress) {
        latestLoad(scale).ifPresent(loadId -> write(loadId, progress));
    }

    /**
     * Takes erased members' positions out. Only remembered rows tell whose a position is, so runs that no longer
     * have theirs are deleted.
     */
    @EventListener
    void forget(MembersErased erased) {
        long dimension = erased.dimensionId();
        jdbc.sql("delete from hindsight.watermark where dimension_id = ? and known_rows is null")
                .param(dimension)
                .update();
        jdbc.sql("""
                select load_id, (select mode = 'MERGE' from hindsight.load where id = load_id)
                from hindsight.watermark where dimension_id = ?
                """)
                .param(dimension)
                .query((row, number) -> Map.entry(row.getLong(1), row.getBoolean(2)))
                .list()
                .forEach(load -> forget(
                        load.getKey(),
                        MemberCursor.merge(
                                erased.members().get(),
                                load.getValue() ? erased.mergedIntoThem().get() : MemberCursor.empty())));
    }

    private void forget(long loadId, MemberCursor members) {
        WatermarkProgress progress = read(loadId);
        while (members.peek() != null) {
            progress = progress.without(members.nextMembers(ERASED_AT_ONCE));
        }
        write(loadId, progress);
    }

    private Optional<Long> latestLoad(Scale scale) {
        return statement(scale, """
                        select load_id from hindsight.watermark mark join hindsight.load on load.id = mark.load_id
                        where mark.dimension_id = :dimension and mark.feed_id = :feed and scale = :scale
                          and load.status = 'APPLIED' and mark.revision > :lastReload
                        order by mark.revision desc limit 1
                        """)
                .param("lastReload", scale.run().lastReload(ledgers.of(scale.dimension())))
                .query((row, number) -> row.getLong(1))
                .optional();
    }

    WatermarkProgress read(long loadId) {
        return jdbc.sql(
                        "select reached, reached_at, held, open_transactions, known_rows from hindsight.watermark where load_id = ?")
                .param(loadId)
                .query((row, number) -> new WatermarkProgress(
                        row.getBigDecimal(1),
                        row.getObject(2, OffsetDateTime.class).toInstant(),
                        Optional.ofNullable(row.getBigDecimal(3)),
                        Optional.ofNullable(row.getString(4))
                                .map(json -> StoredJson.read(json, OpenTransactions.class)
                                        .floors()),
                        RememberedRows.decode(Objects.requireNonNullElse(row.getBytes(5), new byte[0]))))
                .single();
    }

    /**
     * Remembered rows that have not changed keep their stored value, so that a quiet source's polls write next to
     * nothing.
     */
    void write(long loadId, WatermarkProgress progress) {
        with(progress, jdbc.sql("""
                        update hindsight.watermark
                        set reached = :reached, reached_at = :reachedAt, held = :held, open_transactions = cast(:open as jsonb),
                            known_rows = case when known_rows = :knownRows then known_rows else :knownRows end
                        where load_id = :load
                        """)).param("load", loadId).update();
    }

    private static JdbcClient.StatementSpec with(WatermarkProgress progress, JdbcClient.StatementSpec statement) {
        return statement
                .param("reached", progress.reached())
                .param("reachedAt", progress.reachedAt().atOffset(ZoneOffset.UTC))
                .param("held", progress.held().orElse(null))
                .param(
                        "open",
                        progress.openTransactions()
                                .map(OpenTransactions::new)
                                .map(StoredJson::write)
                                .orElse(null))
                .param("knownRows", progress.remembered().encode());
    }

    private JdbcClient.StatementSpec statement(Scale scale, String sql) {
        return jdbc.sql(sql)
                .param("dimension", scale.dimension().id())
                .param("feed", scale.run().feed().id())
                .param("scale", scale.id());
    }
}
