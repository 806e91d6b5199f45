package dev.hindsight.source;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Ledgers;
import dev.hindsight.catalog.Load;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * How far each run with a watermark has read. A run's row commits with its load and counts while that is active, so a
 * crash cannot move a watermark past a row that was not loaded, and a revert takes it back.
 */
@Component
class Watermarks {

    /** The runs whose positions can be compared: those of one feed, from one table or query, by one column. */
    record Scale(Dimension dimension, int feedId, UUID id) {}

    /**
     * @param highest among the rows that were loaded
     * @param lowestRejected among the rows that the latest run set aside, and which the next must read again
     */
    record Progress(Optional<BigDecimal> highest, Optional<BigDecimal> lowestRejected, KnownRows knownRows) {}

    private static final String OF_ACTIVE_LOADS = """
             from hindsight.watermark mark join hindsight.load on load.id = mark.load_id
            where mark.dimension_id = :dimension and mark.feed_id = :feed and scale = :scale
              and load.status = 'APPLIED' and mark.revision > :lastReload
            """;

    /** The known rows of this many runs are kept, for when the latest ones are reverted. */
    private static final int RUNS_WITH_KNOWN_ROWS = 3;

    private final JdbcClient jdbc;
    private final Ledgers ledgers;

    Watermarks(JdbcClient jdbc, Ledgers ledgers) {
        this.jdbc = jdbc;
        this.ledgers = ledgers;
    }

    Progress progress(Scale scale) {
        return statement(
                        scale,
                        "select (select highest" + OF_ACTIVE_LOADS
                                + "and highest is not null order by highest desc limit 1),"
                                + " lowest_rejected, known_rows" + OF_ACTIVE_LOADS
                                + "order by mark.revision desc limit 1")
                .param("lastReload", ledgers.of(scale.dimension()).lastReload(scale.feedId()))
                .query((row, number) -> new Progress(
                        Optional.ofNullable(row.getBigDecimal(1)),
                        Optional.ofNullable(row.getBigDecimal(2)),
                        KnownRows.decode(Objects.requireNonNullElse(row.getBytes(3), new byte[0]))))
                .optional()
                .orElseGet(() -> new Progress(Optional.empty(), Optional.empty(), new KnownRows()));
    }

    void add(Scale scale, Load load, Progress progress) {
        statement(scale, """
                        insert into hindsight.watermark
                        values (:dimension, :feed, :scale, :revision, :load, :highest, :lowestRejected, :knownRows)
                        """)
                .param("revision", load.revision())
                .param("load", load.id())
                .param("highest", progress.highest().orElse(null))
                .param("lowestRejected", progress.lowestRejected().orElse(null))
                .param("knownRows", progress.knownRows().encode())
                .update();
        statement(scale, """
                        update hindsight.watermark set known_rows = null
                        where dimension_id = :dimension and feed_id = :feed and known_rows is not null and revision in (
                            select revision from hindsight.watermark
                            where dimension_id = :dimension and feed_id = :feed and known_rows is not null
                            order by revision desc offset :kept)
                        """).param("kept", RUNS_WITH_KNOWN_ROWS).update();
    }

    private JdbcClient.StatementSpec statement(Scale scale, String sql) {
        return jdbc.sql(sql)
                .param("dimension", scale.dimension().id())
                .param("feed", scale.feedId())
                .param("scale", scale.id());
    }
}
