package dev.hindsight.store.facts;

import dev.hindsight.history.merge.GroupTimeline;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.store.merge.Groups;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gives a fact whose member has no version at its time to the first of its group that has one. */
public record GroupFallback(Groups groups) implements UnaryOperator<List<Fact>> {

    /** A fact that its whole group misses is left out. That group has a real version, so nothing is to be inferred for it. */
    @Override
    public List<Fact> apply(List<Fact> facts) {
        Map<MemberKey, MemberKey> survivors =
                groups.survivorsOf(facts.stream().map(Fact::member).collect(Collectors.toSet()));
        Set<MemberKey> tried = new HashSet<>(survivors.keySet());
        tried.addAll(survivors.values());
        Map<MemberKey, GroupTimeline> own = groups.ownTimelinesOf(tried);

        List<Fact> found = new ArrayList<>();
        List<Fact> missed = new ArrayList<>();
        for (Fact fact : facts) {
            MemberKey survivor = survivors.get(fact.member());
            if (survivor == null || covers(own.get(fact.member()), fact)) {
                found.add(fact);
            } else if (covers(own.get(survivor), fact)) {
                found.add(fact.of(survivor));
            } else {
                missed.add(fact.of(survivor));
            }
        }

        Map<MemberKey, GroupTimeline> whole =
                groups.timelinesOf(missed.stream().map(Fact::member).collect(Collectors.toSet()));
        for (Fact fact : missed) {
            Optional.ofNullable(fact.time())
                    .flatMap(Objects.requireNonNull(whole.get(fact.member()))::at)
                    .ifPresent(span -> found.add(fact.of(span.member())));
        }
        return found;
    }

    /** A fact with no time takes any version, if it is looked up at all. */
    private static boolean covers(@Nullable GroupTimeline versions, Fact fact) {
        Tick time = fact.time();
        return versions != null
                && (time == null
                        ? !versions.spans().isEmpty()
                        : versions.at(time).isPresent());
    }
}
