package dev.hindsight.query.audit;

import dev.hindsight.api.Page;
import dev.hindsight.api.Paging;
import dev.hindsight.catalog.loads.Load;
import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.history.origin.Author;
import dev.hindsight.history.origin.FeedChange;
import dev.hindsight.history.origin.VersionOrigins;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.Values;
import dev.hindsight.output.VersionPresenter;
import dev.hindsight.query.DimensionAtRevision;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The changes that one member's feeds and parents made, each with the load that made it. */
final class OriginList {

    @Schema(
            name = "Origin",
            description = "What one load changed in one feed's timeline of a member, or in what a parent gives it")
    record OriginJson(
            @Schema(description = "From when it holds") String from,

            @Schema(description = "The load's. Null for a merge, and where a fact made a parent an inferred member.")
            @Nullable
            String feed,

            FeedChange.Kind change,

            @Schema(description = "Null for the member's state at the horizon, and where the feed reached its `until`")
            @Nullable
            Long loadId,

            @Schema(description = "The number of the version that it opened") @Nullable
            Integer opens,

            @Schema(description = "The number of the version that it deleted") @Nullable
            Integer deletes,

            @Schema(description = "The columns that it changed, with their new values")
            Map<String, @Nullable Object> attributes,

            @Schema(description = "The reference through which the change came. Null for one of the member's own.")
            @Nullable
            String reference,

            @Schema(description = "The load's dimension") String dimension) {}

    private final DimensionAtRevision reading;
    private final OriginReader reader;
    private final Loads loads;
    private final List<VersionOrigins.Origin> origins;

    OriginList(DimensionAtRevision reading, OriginReader reader, Loads loads, List<VersionOrigins.Origin> origins) {
        this.reader = reader;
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
                        index -> origins.get(index).values().values().stream()
                                .mapToLong(Values::weightOf)
                                .sum()),
                indexes -> show(indexes.stream().map(origins::get).toList()));
    }

    private List<OriginJson> show(List<VersionOrigins.Origin> page) {
        Map<Author, Long> loadIds = new HashMap<>();
        page.stream()
                .map(VersionOrigins.Origin::author)
                .collect(Collectors.groupingBy(Author::dimension))
                .forEach((dimension, authors) -> {
                    Map<Long, Load> byArrival = loads.byArrival(
                            reader.open(dimension).dimension(),
                            authors.stream()
                                    .map(author -> author.arrival())
                                    .filter(Objects::nonNull)
                                    .distinct()
                                    .toList());
                    authors.forEach(author -> Optional.ofNullable(byArrival.get(author.arrival()))
                            .ifPresent(load -> loadIds.put(author, load.id())));
                });
        return page.stream()
                .map(origin -> show(origin, loadIds.get(origin.author())))
                .toList();
    }

    private OriginJson show(VersionOrigins.Origin origin, @Nullable Long loadId) {
        Map<String, @Nullable Object> attributes = new LinkedHashMap<>();
        origin.values().forEach((column, value) -> attributes.put(column.name(), VersionPresenter.value(value)));
        return new OriginJson(
                reading.scale().show(origin.at()).toString(),
                origin.author().feed(),
                origin.author().kind(),
                loadId,
                origin.opens(),
                origin.deletes(),
                attributes,
                origin.reference() == null ? null : origin.reference().name(),
                origin.author().dimension());
    }
}
