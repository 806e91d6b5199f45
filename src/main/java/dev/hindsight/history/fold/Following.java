package dev.hindsight.history.fold;

import dev.hindsight.history.follow.ParentTimeline;
import dev.hindsight.history.follow.Parents;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.definition.Reference;
import dev.hindsight.model.definition.ScdType;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Lays the values of a member's parents over its own timeline. */
public final class Following {

    /**
     * @param keyPositions where a state has the parent's key
     * @param followed where it has each column that follows the reference
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Link(Reference reference, int[] keyPositions, int[] followed) {}

    private final Definition definition;
    private final List<Link> links;

    Following(Definition definition) {
        this.definition = definition;
        links = definition.followedReferences().stream()
                .map(reference -> new Link(
                        reference,
                        definition.positionsOf(definition.columnsOf(reference)),
                        definition.positionsOf(definition.following(reference))))
                .toList();
    }

    /**
     * Gives each followed column its parent's value wherever the member lives. What the feeds said stays where that is null.
     *
     * @param horizon before which a parent counts as it is then
     */
    public void follow(Timeline timeline, Parents parents, @Nullable Tick horizon) {
        if (links.isEmpty() || timeline.entries().isEmpty()) {
            return;
        }
        List<Timeline.Entry> own = timeline.entries();
        Map<Integer, Optional<Object>> shared = sharedKeyValues(timeline);
        List<Timeline.Entry> followed = new ArrayList<>();
        for (int index = 0; index < own.size(); index++) {
            Timeline.Entry entry = own.get(index);
            Values state = entry.state();
            if (state == null) {
                followed.add(entry);
                continue;
            }
            Tick end = index + 1 < own.size() ? own.get(index + 1).at() : Tick.OPEN;
            Tick from = horizon != null && entry.at().isBefore(horizon) ? horizon : entry.at();
            List<ParentTimeline> shown = new ArrayList<>(links.size());
            Set<Tick> changes = new TreeSet<>();
            for (Link link : links) {
                ParentTimeline parent = parentOf(link, state, shared, parents);
                shown.add(parent);
                changes.addAll(parent.changesBetween(Tick.earlier(from, end), end));
            }
            followed.add(new Timeline.Entry(entry.at(), over(state, shown, from)));
            changes.forEach(at -> followed.add(new Timeline.Entry(at, over(state, shown, at))));
        }
        timeline.rewrite(followed);
    }

    /**
     * Whether a parent now shows that the first state of a followed timeline cannot have held since a time, as after a late rename. A
     * value that the parent has lost, as by an erasure or a horizon of its own, shows nothing of the kind.
     */
    boolean changedSince(Tick since, Tick horizon, Map<Integer, Boolean> wereNull, Timeline timeline, Parents parents) {
        Values state = Objects.requireNonNull(timeline.entries().get(0).state());
        Map<Integer, Optional<Object>> shared = sharedKeyValues(timeline);
        for (Link link : links) {
            ParentTimeline parent = parentOf(link, state, shared, parents);
            for (int place = 0; place < link.followed().length; place++) {
                Column column = definition.columns().get(link.followed()[place]);
                Object value = state.get(link.followed()[place]);
                Boolean wasNull = wereNull.get(column.id());
                boolean appeared = Boolean.TRUE.equals(wasNull)
                        && !column.backfill()
                        && parent.valueAt(since, place) == null
                        && parent.valueAt(horizon, place) != null;
                if (appeared || (wasNull != null && parent.showsOtherThan(value, place, since, horizon))) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The state behind a version's cells. No feed may say a followed column. */
    public Values ownState(Version version) {
        @Nullable Object[] values = version.cells().toArray(definition.columns().size());
        for (Link link : links) {
            for (int position : link.followed()) {
                values[position] = null;
            }
        }
        return new Values(values);
    }

    /** A reference goes by what its columns show. For one that opens no versions, that is one value for all time. */
    private Map<Integer, Optional<Object>> sharedKeyValues(Timeline timeline) {
        Map<Integer, Optional<Object>> shared = new HashMap<>();
        for (Link link : links) {
            for (int position : link.keyPositions()) {
                ScdType type = definition.scdTypeOf(definition.columns().get(position));
                if (!type.opensVersions()) {
                    shared.put(
                            position,
                            Optional.ofNullable(
                                    type.showsLatest()
                                            ? timeline.latestValue(position)
                                            : timeline.firstValue(position)));
                }
            }
        }
        return shared;
    }

    private static ParentTimeline parentOf(
            Link link, Values state, Map<Integer, Optional<Object>> shared, Parents parents) {
        List<Object> key = new ArrayList<>(link.keyPositions().length);
        for (int position : link.keyPositions()) {
            Object value = shared.getOrDefault(position, Optional.ofNullable(state.get(position)))
                    .orElse(null);
            if (value == null || KeyCodec.isBlank(value)) {
                return ParentTimeline.EMPTY;
            }
            key.add(value);
        }
        return parents.of(link.reference(), key);
    }

    private Values over(Values state, List<ParentTimeline> shown, Tick at) {
        @Nullable Object[] values = state.toArray(state.size());
        for (int link = 0; link < links.size(); link++) {
            int[] followed = links.get(link).followed();
            for (int place = 0; place < followed.length; place++) {
                Object value = shown.get(link).valueAt(at, place);
                if (value != null) {
                    values[followed[place]] = value;
                }
            }
        }
        return new Values(values);
    }
}
