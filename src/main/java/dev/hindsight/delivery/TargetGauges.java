package dev.hindsight.delivery;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/** The metrics of targets. They follow the catalog, so every instance tells the same. */
@Component
class TargetGauges {

    private record Lag(long behind, long revisions) {}

    private final MultiGauge behind;
    private final MultiGauge revisionsBehind;
    private volatile Map<Tags, Lag> lags = Map.of();

    TargetGauges(MeterRegistry meters) {
        behind = MultiGauge.builder("hindsight.target.behind")
                .description("1 while the target is behind or has failed, and 0 while it is current")
                .register(meters);
        revisionsBehind = MultiGauge.builder("hindsight.target.lag")
                .description("How many of its dimension's revisions the target lacks")
                .baseUnit("revisions")
                .register(meters);
    }

    void show(List<DeclaredTarget> all, Instant now) {
        lags = all.stream()
                .collect(Collectors.toMap(
                        each -> Tags.of(
                                "dimension",
                                each.dimension(),
                                "target",
                                each.target().name()),
                        each -> new Lag(
                                each.standing(now).status() == TargetReport.Status.CURRENT ? 0 : 1,
                                each.target().revisionsBehind(each.latestRevision()))));
        register(behind, Lag::behind);
        register(revisionsBehind, Lag::revisions);
    }

    /** A gauge that is there already stays, so that no scrape misses it. */
    private void register(MultiGauge gauge, ToLongFunction<Lag> value) {
        gauge.register(lags.keySet().stream()
                .map(tags -> MultiGauge.Row.of(tags, () -> value.applyAsLong(lags.getOrDefault(tags, new Lag(0, 0)))))
                .toList());
    }
}
