package dev.hindsight.delivery;

import dev.hindsight.catalog.Dimension;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Tells other packages how the targets stand. */
@Component
public class TargetStandings {

    public record Named(
            String target,
            TargetReport.Status status,
            @Nullable String detail) {}

    private final Targets targets;

    TargetStandings(Targets targets) {
        this.targets = targets;
    }

    /** Each dimension's targets in the order of their names, by the dimension's id. */
    public Map<Long, List<Named>> of(List<Dimension> dimensions, Instant now) {
        return targets.findOf(dimensions.stream().map(Dimension::id).toList()).stream()
                .collect(Collectors.groupingBy(
                        each -> each.target().dimensionId(),
                        Collectors.mapping(
                                each -> {
                                    TargetReport.Standing standing = each.standing(now);
                                    return new Named(each.target().name(), standing.status(), standing.detail());
                                },
                                Collectors.toList())));
    }
}
