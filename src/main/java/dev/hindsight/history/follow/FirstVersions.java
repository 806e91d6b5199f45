package dev.hindsight.history.follow;

import dev.hindsight.history.merge.GroupTimeline;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.model.value.Values;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** At each time, the first of some members' versions that is valid then, with its values. */
public final class FirstVersions {

    private final GroupTimeline timeline = new GroupTimeline();
    private final Map<SurrogateKey, Values> values = new HashMap<>();

    /** Adds versions that count wherever none of the earlier ones is valid. */
    public FirstVersions add(List<ParentVersion> versions) {
        for (ParentVersion version : versions) {
            if (timeline.add(version.span())) {
                values.put(version.span().key(), version.values());
            }
        }
        return this;
    }

    public List<ParentVersion> inTimeOrder() {
        return timeline.spans().stream()
                .map(span -> new ParentVersion(span, Objects.requireNonNull(values.get(span.key()))))
                .toList();
    }
}
