package dev.hindsight.status;

import dev.hindsight.model.Spelling;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;

/** The status as gauges. It is read at each scrape, so the two never differ. */
@Component
class StatusMetrics implements MultiCollector {

    private final StatusReader reader;

    StatusMetrics(StatusReader reader, Optional<PrometheusRegistry> registry) {
        this.reader = reader;
        registry.ifPresent(present -> present.register(this));
    }

    @Override
    public MetricSnapshots collect() {
        try {
            return gaugesOf(reader.ofAll());
        } catch (DataAccessException | TransactionException outage) {
            // The other metrics must still be served, and old values would pass for health.
            return MetricSnapshots.of();
        }
    }

    private static MetricSnapshots gaugesOf(Status status) {
        return MetricSnapshots.of(
                gauge(
                        "healthy",
                        "1 while the status is healthy",
                        Stream.of(point(status.healthy() ? 1 : 0, Labels.EMPTY))),
                gauge(
                        "feed_state",
                        "1 for the state that the feed is in",
                        states(
                                status,
                                item -> item.feed() != null,
                                Status.State.FAILED,
                                Status.State.STALE,
                                Status.State.OK)),
                gauge(
                        "target_state",
                        "1 for the state that the target is in",
                        states(
                                status,
                                item -> item.target() != null,
                                Status.State.FAILED,
                                Status.State.BEHIND,
                                Status.State.OK)),
                gauge(
                        "feed_last_effective_seconds",
                        "The latest time of the feed's active loads, since 1970",
                        ofFeeds(
                                status,
                                loads -> Optional.ofNullable(loads.lastEffectiveInstant())
                                        .map(Instant::getEpochSecond))),
                gauge(
                        "feed_rejected_rows",
                        "The bad rows that the feed's last load set aside",
                        ofFeeds(status, loads -> Optional.of(loads.rejected()))),
                gauge(
                        "feed_deletes_held",
                        "1 if the feed's last load held its deletes",
                        ofFeeds(status, loads -> Optional.of(loads.deletesHeld() ? 1L : 0L))),
                gauge(
                        "retention_overdue",
                        "1 for each dimension whose retention fails or is on hold",
                        status.overdueRetentions().stream()
                                .map(overdue -> point(1, Labels.of("dimension", overdue.dimension())))),
                gauge(
                        "table_skipped",
                        "1 for each table whose change events no feed follows",
                        status.skippedTables().stream().map(skipped -> point(1, Labels.of("table", skipped.table())))));
    }

    private static Stream<GaugeDataPointSnapshot> states(
            Status status, Predicate<Status.Item> kind, Status.State... states) {
        return status.items().stream()
                .filter(kind)
                .flatMap(item -> Stream.of(states)
                        .map(state -> point(
                                item.state() == state ? 1 : 0, labelsOf(item).add("state", Spelling.of(state)))));
    }

    private static Stream<GaugeDataPointSnapshot> ofFeeds(
            Status status, Function<Status.FeedLoads, Optional<Long>> value) {
        return status.items().stream()
                .flatMap(item ->
                        Optional.ofNullable(item.loads())
                                .flatMap(value)
                                .map(number -> point(number, labelsOf(item)))
                                .stream());
    }

    private static Labels labelsOf(Status.Item item) {
        Labels dimension = Labels.of("dimension", item.dimension());
        return item.feed() != null
                ? dimension.add("feed", item.feed())
                : dimension.add("target", Objects.requireNonNull(item.target()));
    }

    private static GaugeDataPointSnapshot point(long value, Labels labels) {
        return GaugeDataPointSnapshot.builder()
                .value((double) value)
                .labels(labels)
                .build();
    }

    private static GaugeSnapshot gauge(String name, String help, Stream<GaugeDataPointSnapshot> points) {
        GaugeSnapshot.Builder gauge =
                GaugeSnapshot.builder().name("hindsight_" + name).help(help);
        points.forEach(gauge::dataPoint);
        return gauge.build();
    }
}
