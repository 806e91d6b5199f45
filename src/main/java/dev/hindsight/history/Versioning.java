package dev.hindsight.history;

import dev.hindsight.model.Cell;
import dev.hindsight.model.Definition;
import dev.hindsight.model.ScdType;
import dev.hindsight.model.Tick;
import dev.hindsight.model.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Cuts a timeline into versions, and fills in what each SCD type shows. */
final class Versioning {

    /** A run of entries that makes one version. */
    private static final class Run {
        final Tick start;
        final Values state;
        final @Nullable Object[] previous;

        @Nullable
        Tick deletedAt;

        Run(Tick start, Values state, @Nullable Object[] previous) {
            this.start = start;
            this.state = state;
            this.previous = previous;
        }
    }

    private final Definition.OnDelete onDelete;
    private final int[] versioned;
    private final int[] withPrevious;
    private final List<Cell> cells;
    private final int[] positions;
    private final ScdType[] types;
    private final boolean showsStatesAsTheyAre;

    Versioning(Definition definition) {
        onDelete = definition.onDelete();
        versioned = definition.positionsOf(definition.attributesWhere(ScdType::opensVersions));
        withPrevious = definition.positionsOf(definition.attributesWhere(ScdType::showsPrevious));
        cells = definition.cells();
        positions = definition.positionsOf(cells.stream().map(Cell::column).toList());
        types = cells.stream().map(cell -> definition.scdTypeOf(cell.column())).toArray(ScdType[]::new);
        showsStatesAsTheyAre = definition
                .attributesWhere(type -> type.showsLatest() || !type.opensVersions())
                .isEmpty();
    }

    /** Whether a version shows nothing but the state of its own time. */
    boolean showsStatesAsTheyAre() {
        return showsStatesAsTheyAre;
    }

    List<Version> versions(Timeline timeline, int firstNumber) {
        List<Run> runs = new ArrayList<>();
        Run run = null;
        Values latest = null;
        @Nullable Object[] previous = new Object[cells.size()];
        for (Timeline.Entry entry : timeline.entries()) {
            Values state = entry.state();
            if (state == null) {
                Objects.requireNonNull(run, "A timeline starts alive").deletedAt = entry.at();
                continue;
            }
            previous = latest == null ? previous : previousValues(previous, latest, state);
            if (run == null || opensVersion(run, state)) {
                run = new Run(entry.at(), state, previous);
                runs.add(run);
            }
            run.deletedAt = null;
            latest = state;
        }
        return latest == null ? List.of() : show(runs, firstNumber, new Run(Tick.OPEN, latest, previous), timeline);
    }

    Version inferred(Values blank, Tick from) {
        return new Version(1, from, Tick.OPEN, null, null, new Values(blank.toArray(cells.size())));
    }

    private boolean opensVersion(Run run, Values state) {
        return versioned.length > 0 && (run.deletedAt != null || !run.state.agreesWith(state, versioned));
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

    private List<Version> show(List<Run> runs, int firstNumber, Run latest, Timeline timeline) {
        @Nullable Object[] shared = showsStatesAsTheyAre ? null : sharedCells(latest, timeline);
        List<Version> versions = new ArrayList<>(runs.size());
        for (int index = 0; index < runs.size(); index++) {
            Run run = runs.get(index);
            Tick next = index + 1 < runs.size() ? runs.get(index + 1).start : Tick.OPEN;
            Tick end = run.deletedAt != null && onDelete == Definition.OnDelete.CLOSE ? run.deletedAt : next;
            Values shown = shared == null ? run.state : withOwnCells(shared, run);
            versions.add(new Version(firstNumber + index, run.start, end, run.deletedAt, run.start, shown));
        }
        return versions;
    }

    /** What is the same in all of a member's versions: first values, latest values, and Type 3's previous one. */
    private @Nullable Object[] sharedCells(Run latest, Timeline timeline) {
        @Nullable Object[] shared = new Object[cells.size()];
        for (int cell = 0; cell < shared.length; cell++) {
            shared[cell] = types[cell] == ScdType.TYPE_0 ? timeline.firstValue(positions[cell]) : cellOf(latest, cell);
        }
        return shared;
    }

    private Values withOwnCells(@Nullable Object[] shared, Run run) {
        @Nullable Object[] shown = shared.clone();
        for (int cell = 0; cell < shown.length; cell++) {
            if (types[cell].opensVersions() && cells.get(cell).aspect() != Cell.Aspect.CURRENT) {
                shown[cell] = cellOf(run, cell);
            }
        }
        return new Values(shown);
    }

    private @Nullable Object cellOf(Run run, int cell) {
        int column = positions[cell];
        return cells.get(cell).aspect() == Cell.Aspect.PREVIOUS ? run.previous[column] : run.state.get(column);
    }
}
