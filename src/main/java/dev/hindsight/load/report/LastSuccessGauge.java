package dev.hindsight.load.report;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** A gauge for each dimension's last successful load, or poll that found nothing new. It follows the database, so every instance tells the same. */
@Component
class LastSuccessGauge {

    private record Tracked(AtomicLong millis, Gauge gauge) {}

    private final JdbcTemplate jdbc;
    private final MeterRegistry meters;
    private final Map<String, Tracked> byDimension = new ConcurrentHashMap<>();

    LastSuccessGauge(JdbcTemplate jdbc, MeterRegistry meters) {
        this.jdbc = jdbc;
        this.meters = meters;
    }

    void note(String dimension, Instant time) {
        byDimension.computeIfAbsent(dimension, this::track).millis().accumulateAndGet(time.toEpochMilli(), Math::max);
    }

    @Scheduled(fixedDelay = 15, timeUnit = TimeUnit.SECONDS)
    void refresh() {
        Set<String> dropped = new HashSet<>(byDimension.keySet());
        try {
            jdbc.query("""
                    select name, greatest(finished_at, (select max(polled_at) from hindsight.source where dimension_id = dimension.id))
                    from hindsight.dimension, lateral (
                        select finished_at from hindsight.load
                        where dimension_id = dimension.id and status in ('APPLIED', 'IGNORED', 'REVERTED')
                        order by id desc limit 1) last
                    """, row -> {
                dropped.remove(row.getString(1));
                note(row.getString(1), row.getObject(2, OffsetDateTime.class).toInstant());
            });
        } catch (DataAccessException outage) {
            // The health check reports an outage. The gauges keep their last values until it is over.
            return;
        }
        dropped.stream()
                .map(byDimension::remove)
                .filter(Objects::nonNull)
                .forEach(tracked -> meters.remove(tracked.gauge()));
    }

    private Tracked track(String dimension) {
        var millis = new AtomicLong();
        return new Tracked(
                millis,
                Gauge.builder("hindsight.load.last.success", millis, value -> value.get() / 1000.0)
                        .description("When the dimension's last successful load finished, since 1970")
                        .baseUnit("seconds")
                        .tag("dimension", dimension)
                        .register(meters));
    }
}
