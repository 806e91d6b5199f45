package dev.hindsight.load.report;

import dev.hindsight.api.Page;
import dev.hindsight.api.Paging;
import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.catalog.loads.Load;
import dev.hindsight.model.value.ByteWriter;
import jakarta.persistence.EntityManager;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Lists loads, newest first: those of one dimension or of all, and of any status or some. */
@Component
public class LoadList {

    private static final int CANDIDATES_AT_ONCE = 100;

    private final EntityManager entities;
    private final Dimensions dimensions;
    private final LoadReports reports;

    LoadList(EntityManager entities, Dimensions dimensions, LoadReports reports) {
        this.entities = entities;
        this.dimensions = dimensions;
        this.reports = reports;
    }

    private record Listed(LoadReport report, long id, long weight) {}

    /** With no statuses, it lists those of any. */
    public Page<LoadReport> page(Optional<Dimension> dimension, Set<LoadReport.Status> statuses, Paging paging) {
        String list = "loads " + dimension.map(Dimension::id).orElse(0L)
                + new TreeSet<>(statuses).stream().map(status -> " " + status).collect(Collectors.joining());
        return paging.page(
                list,
                new Paging.Items<Listed>(
                        (position, limit) -> before(
                                position == null ? Long.MAX_VALUE : position.varint(), limit, dimension, statuses),
                        listed -> new ByteWriter().varint(listed.id()),
                        Listed::weight),
                page -> page.stream().map(Listed::report).toList());
    }

    /** Only the ledger tells an applied load from a superseded one, so this reads on until one has a wanted status. */
    private List<Listed> before(long id, int limit, Optional<Dimension> dimension, Set<LoadReport.Status> statuses) {
        return Stream.iterate(
                        candidates(id, limit, dimension, statuses),
                        some -> !some.isEmpty(),
                        some -> candidates(some.get(some.size() - 1).id(), CANDIDATES_AT_ONCE, dimension, statuses))
                .map(some -> withReports(some)
                        .filter(listed -> statuses.isEmpty()
                                || statuses.contains(listed.report().status()))
                        .toList())
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    private List<Load> candidates(
            long below, int limit, Optional<Dimension> dimension, Set<LoadReport.Status> statuses) {
        String ofStatus = statuses.isEmpty()
                ? "true"
                : statuses.stream().map(LoadList::mayHave).collect(Collectors.joining(" or "));
        String ofDimension = dimension.map(one -> "l.dimensionId = " + one.id()).orElse("true");
        return entities.createQuery(
                        "select l from Load l where l.id < :below and %s and (%s) order by l.id desc"
                                .formatted(ofDimension, ofStatus),
                        Load.class)
                .setParameter("below", below)
                .setMaxResults(limit)
                .getResultList();
    }

    private static String mayHave(LoadReport.Status status) {
        return switch (status) {
            case DRY_RUN -> "false";
            case SUPERSEDED -> """
                (l.status = APPLIED and (l.mode = FULL or l.revision < (
                    select max(reload.revision) from Load reload
                    where reload.dimensionId = l.dimensionId and reload.feedId = l.feedId and reload.journaled and reload.mode = RELOAD)))
                """;
            default -> "l.status = " + status.name();
        };
    }

    private Stream<Listed> withReports(List<Load> loads) {
        Map<Long, List<Load>> byDimension = loads.stream().collect(Collectors.groupingBy(Load::dimensionId));
        return dimensions.findAllById(byDimension.keySet()).stream()
                .flatMap(dimension -> {
                    List<Load> own = Objects.requireNonNull(byDimension.get(dimension.id()));
                    List<LoadReport> made = reports.of(dimension, own);
                    return IntStream.range(0, own.size())
                            .mapToObj(at -> new Listed(
                                    made.get(at), own.get(at).id(), own.get(at).weight()));
                })
                .sorted(Comparator.comparingLong(Listed::id).reversed());
    }
}
