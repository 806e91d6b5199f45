package dev.hindsight.status;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.loads.Load;
import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.model.definition.Feed;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** Reads what many feeds have done lately, in a few steps of an index for each, however many loads they have had. */
@Component
record FeedActivities(JdbcTemplate jdbc, Loads loads) {

    private record Wanted(Dimension dimension, Feed feed) {}

    private record Found(long lastLoadId, Optional<Instant> latestTime, Optional<Instant> lastGoodRun) {}

    /** A feed is named as a range where the planner might otherwise walk through all of a busier feed's loads, in order of id. */
    private static final String QUERY = """
            select (select id from hindsight.load
                    where dimension_id = wanted.dimension and feed_id between wanted.feed and wanted.feed
                      and status not in ('QUEUED', 'RUNNING')
                      -- A run's failure ends with its source, and with a poll that finds nothing new.
                      and not (status = 'FAILED' and origin = 'SOURCE' and (
                          source.id is null or id <= source.after_load_id or finished_at < coalesce(source.polled_at, '-infinity')))
                    order by feed_id desc, id desc limit 1),
                   -- A reload sets the feed's earlier loads aside.
                   (select effective_at from hindsight.load
                    where dimension_id = wanted.dimension and feed_id = wanted.feed and status = 'APPLIED' and mode <> 'MERGE'
                      and revision >= coalesce(reload.revision, 0)
                    order by effective_at desc limit 1),
                   greatest(source.polled_at, (
                       select finished_at from hindsight.load
                       where dimension_id = wanted.dimension and feed_id between wanted.feed and wanted.feed and origin = 'SOURCE'
                         and status in ('APPLIED', 'IGNORED') and id > source.after_load_id
                       order by feed_id desc, id desc limit 1))
            from unnest(?::bigint[], ?::integer[]) with ordinality wanted (dimension, feed, place)
            left join hindsight.source on source.dimension_id = wanted.dimension and source.feed_id = wanted.feed
            left join lateral (
                select revision from hindsight.load
                where dimension_id = wanted.dimension and feed_id = wanted.feed and journaled and mode = 'RELOAD' and status = 'APPLIED'
                order by revision desc limit 1) reload on true
            order by place
            """;

    /** Each dimension's feeds in its definition's order, by the dimension's id. */
    Map<Long, List<FeedActivity>> of(List<Dimension> dimensions) {
        List<Wanted> wanted = dimensions.stream()
                .flatMap(dimension -> dimension.definition().feeds().stream().map(feed -> new Wanted(dimension, feed)))
                .toList();
        List<Found> found = jdbc.query(
                QUERY,
                (row, number) -> new Found(row.getLong(1), timeIn(row, 2), timeIn(row, 3)),
                wanted.stream().mapToLong(each -> each.dimension().id()).toArray(),
                wanted.stream().mapToInt(each -> each.feed().id()).toArray());
        Map<Long, Load> lastLoads =
                loads
                        .findAllById(
                                found.stream().map(Found::lastLoadId).distinct().toList())
                        .stream()
                        .collect(Collectors.toMap(Load::id, Function.identity()));
        return IntStream.range(0, wanted.size())
                .mapToObj(place -> new FeedActivity(
                        wanted.get(place).dimension(),
                        wanted.get(place).feed(),
                        Optional.ofNullable(lastLoads.get(found.get(place).lastLoadId())),
                        found.get(place).latestTime(),
                        found.get(place).lastGoodRun()))
                .collect(Collectors.groupingBy(activity -> activity.dimension().id()));
    }

    private static Optional<Instant> timeIn(ResultSet row, int column) throws SQLException {
        return Optional.ofNullable(row.getObject(column, OffsetDateTime.class)).map(OffsetDateTime::toInstant);
    }
}
