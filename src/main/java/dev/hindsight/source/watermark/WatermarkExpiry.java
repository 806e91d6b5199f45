package dev.hindsight.source.watermark;

import dev.hindsight.catalog.HorizonMoved;
import dev.hindsight.platform.sort.MemberRecord;
import java.time.ZoneOffset;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Takes the positions of forgotten rows out of a dimension's watermarks, since their column may be one of the dimension's. */
@Component
record WatermarkExpiry(WatermarkStore watermarks, JdbcClient jdbc) {

    /** A merge holds no values, so its runs are left alone. */
    @EventListener
    void forget(HorizonMoved moved) {
        deleteOldRuns(moved);
        for (long loadId : jdbc.sql("""
        select load_id from hindsight.watermark mark join hindsight.load on load.id = load_id
        where mark.dimension_id = ? and known_rows is not null and mode <> 'MERGE'
        """)
                .param(moved.dimensionId())
                .query((row, number) -> row.getLong(1))
                .list()) {
            WatermarkProgress progress = watermarks.read(loadId);
            RememberedRows kept = progress.remembered()
                    .forgetting(moved.gone().get().stream().map(MemberRecord::member), moved.horizon());
            watermarks.write(loadId, progress.losingPositionsBut(kept));
        }
    }

    /**
     * No revert can lead back past the last run that said anything before the horizon. That one stays only if it has its remembered rows,
     * which alone tell whose its position is.
     */
    private void deleteOldRuns(HorizonMoved moved) {
        jdbc.sql("""
        with old as (
            select load_id, known_rows is not null and status = 'APPLIED'
                   and mark.revision = max(mark.revision) over (partition by mark.feed_id, scale, status) as stays
            from hindsight.watermark mark join hindsight.load on load.id = load_id
            where mark.dimension_id = ? and mode <> 'MERGE' and least(earliest_time, effective_at) < ?)
        delete from hindsight.watermark where load_id in (select load_id from old where not stays)
        """)
                .params(moved.dimensionId(), moved.horizon().atOffset(ZoneOffset.UTC))
                .update();
    }
}
