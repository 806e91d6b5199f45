package dev.hindsight.history.origin;

import dev.hindsight.history.fold.Timeline;
import dev.hindsight.history.fold.Version;
import dev.hindsight.history.follow.ParentTimeline;
import dev.hindsight.history.follow.Parents;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.definition.Reference;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a member's parents gave its followed columns while it lived. */
final class ParentValues {

    private final Definition definition;
    private final @Nullable Tick horizon;
    private final NavigableMap<Tick, Version> versionsByStart = new TreeMap<>();
    private final Map<Column, NavigableMap<Tick, @Nullable Object>> given = new HashMap<>();
    private final List<ParentChange> changes = new ArrayList<>();

    /** Takes the timeline of the member's feeds, and the versions that it makes with these parents. Before the horizon, a parent counts as it is then. */
    ParentValues(Definition definition, Timeline own, List<Version> versions, Parents parents, @Nullable Tick horizon) {
        this.horizon = horizon;
        this.definition = definition;
        versions.stream()
                .filter(version -> !version.isInferred())
                .forEach(version -> versionsByStart.put(Objects.requireNonNull(version.livingFrom()), version));
        definition.followedReferences().forEach(reference -> follow(reference, own.entries(), parents));
    }

    /** The changes by reference, and then in time order. A move to another parent is not among them. */
    List<ParentChange> changes() {
        return changes;
    }

    /** The times at which a parent may have begun or ceased to give the column a value. */
    Set<Tick> timesOf(Column column) {
        return valuesOf(column).keySet();
    }

    boolean give(Column column, Tick at) {
        Map.Entry<Tick, @Nullable Object> last = valuesOf(column).floorEntry(at);
        return last != null && last.getValue() != null;
    }

    private void follow(Reference reference, List<Timeline.Entry> entries, Parents parents) {
        List<Column> columns = definition.following(reference);
        List<Object> keyBefore = List.of();
        for (int index = 0; index < entries.size(); index++) {
            Tick from = entries.get(index).at();
            Tick to = index + 1 < entries.size() ? entries.get(index + 1).at() : Tick.OPEN;
            List<Object> key = entries.get(index).state() == null ? List.of() : keyShownAt(from, reference);
            ParentTimeline parent = key.isEmpty() ? ParentTimeline.EMPTY : parents.of(reference, key);
            for (Tick at : Stream.concat(
                            Stream.of(from), parent.changesBetween(Tick.earlier(fromHorizonOn(from), to), to).stream())
                    .toList()) {
                for (int place = 0; place < columns.size(); place++) {
                    Object value = parent.valueAt(fromHorizonOn(at), place);
                    valuesOf(columns.get(place)).put(at, value);
                    if (key.equals(keyBefore)
                            && !Objects.equals(value, parent.valueAt(fromHorizonOn(at.justBefore()), place))) {
                        changes.add(new ParentChange(reference, key, at, columns.get(place), value));
                    }
                }
                keyBefore = key;
            }
        }
    }

    private Tick fromHorizonOn(Tick time) {
        return horizon != null && time.isBefore(horizon) ? horizon : time;
    }

    /** The parent's key, which is empty if any part of it is blank. */
    private List<Object> keyShownAt(Tick at, Reference reference) {
        Values cells = Objects.requireNonNull(versionsByStart.floorEntry(at))
                .getValue()
                .cells();
        List<Object> key = new ArrayList<>();
        for (int position : definition.positionsOf(definition.columnsOf(reference))) {
            Object value = cells.get(position);
            if (value == null || KeyCodec.isBlank(value)) {
                return List.of();
            }
            key.add(value);
        }
        return key;
    }

    private NavigableMap<Tick, @Nullable Object> valuesOf(Column column) {
        return given.computeIfAbsent(column, any -> new TreeMap<>());
    }
}
