package dev.hindsight.history.fold;

import dev.hindsight.model.definition.Cell;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.HistoryRules;
import dev.hindsight.model.definition.ScdType;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Cuts a timeline into versions, and fills in what each SCD type shows. */
public final class Versioning {

    /** The consecutive entries that make one version. */
    private static final class Span {
        final Tick start;
        final Values state;
        final @Nullable Object[] previous;

        @Nullable
        Tick deletedAt;

        Span(Tick start, Values state, @Nullable Object[] previous) {
            this.start = start;
            this.state = state;
            this.previous = previous;
        }
    }

    private final HistoryRules.OnDelete onDelete;
    private final boolean oneVersionEach;
    private final int[] versioned;
    private final int[] withPrevious;
    private final List<Cell> cells;
    private final int[] positions;
    private final ScdType[] types;
    private final int[] ownCells;

    Versioning(Definition definition) {
        onDelete = definition.rules().onDelete();
        oneVersionEach = !definition.versioned();
        versioned = definition.positionsOf(definition.attributesWhere(ScdType::opensVersions));
        withPrevious = definition.positionsOf(definition.attributesWhere(ScdType::showsPrevious));
        cells = definition.cells();
        positions = definition.positionsOf(cells.stream().map(Cell::column).toList());
        types = cells.stream().map(cell -> definition.scdTypeOf(cell.column())).toArray(ScdType[]::new);
        ownCells = IntStream.range(0, cells.size())
                .filter(cell -> !definition.isShared(cells.get(cell)))
                .toArray();
    }

    List<Version> versions(Timeline timeline, int firstNumber) {
        return versions(timeline, firstNumber, new Object[cells.size()]);
    }

    /** The versions from one that the member has on. The timeline's first entry is that version's. */
    public List<Version> versionsFrom(Version first, Timeline timeline) {
        @Nullable Object[] previous = new Object[cells.size()];
        for (int cell = 0; cell < previous.length; cell++) {
            if (cells.get(cell).aspect() == Cell.Aspect.PREVIOUS) {
                previous[positions[cell]] = first.cells().get(cell);
            }
        }
        return versions(timeline, first.number(), previous);
    }

    private List<Version> versions(Timeline timeline, int firstNumber, @Nullable Object[] firstPrevious) {
        List<Span> spans = new ArrayList<>();
        Span span = null;
        Values latest = null;
        @Nullable Object[] previous = firstPrevious;
        for (Timeline.Entry entry : timeline.entries()) {
            Values state = entry.state();
            if (state == null) {
                Objects.requireNonNull(span, "A timeline starts alive").deletedAt = entry.at();
                continue;
            }
            previous = latest == null ? previous : previousValues(previous, latest, state);
            if (span == null || opensVersion(span, state)) {
                span = new Span(entry.at(), state, previous);
                spans.add(span);
            }
            span.deletedAt = null;
            latest = state;
        }
        return latest == null ? List.of() : show(spans, firstNumber, new Span(Tick.OPEN, latest, previous), timeline);
    }

    Version inferred(Values blank, Tick from) {
        return new Version(1, from, Tick.OPEN, null, null, new Values(blank.toArray(cells.size())));
    }

    private boolean opensVersion(Span span, Values state) {
        return !oneVersionEach && (span.deletedAt != null || !span.state.agreesWith(state, versioned));
    }

    private @Nullable Object[] previousValues(@Nullable Object[] previous, Values before, Values after) {
        if (before.agreesWith(after, withPrevious)) {
            return previous;
        }
        @Nullable Object[] next = previous.clone();
        for (int column : withPrevious) {
            if (!Objects.equals(before.get(column), after.get(column))) {
                next[column] = before.get(column);
            }
        }
        return next;
    }

    private List<Version> show(List<Span> spans, int firstNumber, Span latest, Timeline timeline) {
        @Nullable Object[] shared = ownCells.length == cells.size() ? null : sharedCells(latest, timeline);
        List<Version> versions = new ArrayList<>(spans.size());
        for (int index = 0; index < spans.size(); index++) {
            Span span = spans.get(index);
            Tick next = index + 1 < spans.size() ? spans.get(index + 1).start : Tick.OPEN;
            Tick end = span.deletedAt != null && onDelete == HistoryRules.OnDelete.CLOSE ? span.deletedAt : next;
            Values shown = shared == null ? span.state : withOwnCells(shared, span);
            versions.add(new Version(firstNumber + index, span.start, end, span.deletedAt, span.start, shown));
        }
        return versions;
    }

    /** The cells that are the same in all of a member's versions: first values, latest values, and Type 3's previous one. */
    private @Nullable Object[] sharedCells(Span latest, Timeline timeline) {
        @Nullable Object[] shared = new Object[cells.size()];
        for (int cell = 0; cell < shared.length; cell++) {
            shared[cell] = types[cell] == ScdType.TYPE_0 ? timeline.firstValue(positions[cell]) : cellOf(latest, cell);
        }
        return shared;
    }

    private Values withOwnCells(@Nullable Object[] shared, Span span) {
        @Nullable Object[] shown = shared.clone();
        for (int cell : ownCells) {
            shown[cell] = cellOf(span, cell);
        }
        return new Values(shown);
    }

    private @Nullable Object cellOf(Span span, int cell) {
        int column = positions[cell];
        return cells.get(cell).aspect() == Cell.Aspect.PREVIOUS ? span.previous[column] : span.state.get(column);
    }
}
