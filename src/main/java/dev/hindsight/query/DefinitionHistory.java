package dev.hindsight.query;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Revision;
import dev.hindsight.catalog.Revisions;
import dev.hindsight.model.Cell;
import dev.hindsight.model.ColumnType;
import dev.hindsight.model.Definition;
import dev.hindsight.model.Presentation;
import dev.hindsight.model.TimeScale;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Tells whether rows show differently than they did at an earlier revision. */
@Component
class DefinitionHistory {

    /** All of a definition that decides a flat row's columns, and how its values show. */
    private record Appearance(
            List<String> names,
            List<ColumnType> types,
            List<Integer> columnIds,
            TimeScale scale,
            @Nullable LocalDate endOfTime,
            Presentation.ValidTo validTo) {

        static Appearance of(Definition definition) {
            List<Cell> cells = definition.cells();
            return new Appearance(
                    Stream.concat(cells.stream().map(Cell::flatName), definition.namesOfVersionColumns().stream())
                            .toList(),
                    cells.stream().map(Cell::type).toList(),
                    cells.stream().map(cell -> cell.column().id()).toList(),
                    definition.timeScale(),
                    definition.presentation().endOfTime(),
                    definition.presentation().validTo());
        }
    }

    private final Revisions revisions;

    DefinitionHistory(Revisions revisions) {
        this.revisions = revisions;
    }

    /** An empty copy, of revision 0, fits any definition. One whose definition was not recorded fits none that came later. */
    boolean changedSince(Dimension dimension, long revision) {
        Optional<Revision> then = revisions.findDefining(dimension.id(), revision);
        Optional<Revision> now = revisions.findDefining(dimension.id(), dimension.revision());
        if (then.isEmpty() || then.get().number() == now.orElseThrow().number()) {
            return false;
        }
        return !then.get().definition().map(Appearance::of).equals(Optional.of(Appearance.of(dimension.definition())));
    }
}
