package dev.hindsight.query.audit;

import dev.hindsight.api.Page;
import dev.hindsight.api.Paging;
import dev.hindsight.catalog.loads.Load;
import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.history.origin.FeedChange;
import dev.hindsight.history.origin.VersionOrigins;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.Values;
import dev.hindsight.output.VersionPresenter;
import dev.hindsight.query.DimensionAtRevision;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The changes in one member's feeds, each with the load that made it. */
final class OriginList {

    @Schema(name = "Origin", description = "What one load changed in one feed's timeline of a member")
    record OriginJson(
            @Schema(description = "From when it holds") String from,
            String feed,
            FeedChange.Kind change,

            @Schema(description = "Null where the feed reached its `until`") @Nullable
            Long loadId,

            @Schema(description = "The number of the version that it opened") @Nullable
            Integer opens,

            @Schema(description = "The number of the version that it deleted") @Nullable
            Integer deletes,

            @Schema(description = "The columns that it changed, with their new values")
            Map<String, @Nullable Object> attributes) {}

    private final DimensionAtRevision reading;
    private final Loads loads;
    private final List<VersionOrigins.Origin> origins;

    OriginList(DimensionAtRevision reading, Loads loads, List<VersionOrigins.Origin> origins) {
        this.reading = reading;
        this.loads = loads;
        this.origins = origins;
    }

    Page<OriginJson> page(Paging paging, String list) {
        return paging.page(
                list,
                new Paging.Items<Integer>(
                        (position, limit) -> IntStream.range(
                                        position == null ? 0 : (int) position.varint() + 1, origins.size())
                                .limit(limit)
                                .boxed()
                                .toList(),
                        index -> new ByteWriter().varint(index),
                        index -> origins.get(index).change().values().values().stream()
                                .mapToLong(Values::weightOf)
                                .sum()),
                indexes -> show(indexes.stream().map(origins::get).toList()));
    }

    private List<OriginJson> show(List<VersionOrigins.Origin> page) {
        Map<Long, Load> byArrival = loads.byArrival(
                reading.dimension(),
                page.stream()
                        .map(origin -> origin.change().arrival())
                        .filter(Objects::nonNull)
                        .distinct()
                        .toList());
        return page.stream().map(origin -> show(origin, byArrival)).toList();
    }

    private OriginJson show(VersionOrigins.Origin origin, Map<Long, Load> byArrival) {
        FeedChange change = origin.change();
        Load load = change.arrival() == null ? null : byArrival.get(change.arrival());
        Map<String, @Nullable Object> attributes = new LinkedHashMap<>();
        change.values().forEach((column, value) -> attributes.put(column.name(), VersionPresenter.value(value)));
        return new OriginJson(
                reading.scale().show(change.at()).toString(),
                change.feed().name(),
                change.kind(),
                load == null ? null : load.id(),
                origin.opens(),
                origin.deletes(),
                attributes);
    }
}
