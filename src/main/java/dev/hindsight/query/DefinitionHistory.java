package dev.hindsight.query;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Revision;
import dev.hindsight.catalog.Revisions;
import dev.hindsight.model.definition.Cell;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Presentation;
import dev.hindsight.model.definition.Reference;
import dev.hindsight.model.definition.ScdType;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.MemberKey;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Compares a dimension's definition with that of an earlier revision. */
@Component
public class DefinitionHistory {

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

    /**
     * The definition that made a revision's versions, with today's names and types for its columns.
     *
     * @throws Problem if it was not recorded, if a column that opened versions has been dropped since, or if one no longer follows what it did
     */
    public Definition rulesAt(Dimension dimension, long revision) {
        Definition today = dimension.definition();
        Optional<Revision> defining = revisions.findDefining(dimension.id(), revision);
        if (defining.isEmpty()) {
            return today;
        }
        Definition then = defining.get()
                .definition()
                .orElseThrow(() -> ErrorCode.NOT_FOUND.problem(
                        "The definition of revision " + revision + " was not recorded. Ask for a later revision."));
        if (then.attributesWhere(ScdType::opensVersions).stream()
                .anyMatch(column -> today.column(column.id()).isEmpty())) {
            throw ErrorCode.NOT_FOUND.problem("A column that opened versions at revision " + revision + " of "
                    + dimension.name() + " has been dropped since, with its values. Ask for a later revision.");
        }
        for (Column was : then.attributes()) {
            Column column = today.column(was.id()).orElse(null);
            if (column != null && was.from() != null && !then.sourceOf(was).equals(today.sourceOf(column))) {
                throw ErrorCode.NOT_FOUND.problem(
                        "Column %s of %s no longer follows what it did at revision %d. Ask for a later revision."
                                .formatted(column.name(), dimension.name(), revision));
            }
        }
        if (!then.timeScale().equals(today.timeScale())
                || !today.keyColumns().stream()
                        .allMatch(column -> then.column(column.id()).isPresent())) {
            // These change only before the first load, so that revision has nothing to show.
            return today;
        }
        List<Column> columns = today.columns().stream()
                .flatMap(column -> then.column(column.id()).map(column::trackedAs).stream())
                .toList();
        List<Reference> references = then.references().stream()
                .flatMap(reference -> withTodaysNames(reference, then, today).stream())
                .toList();
        return new Definition(
                today.key(),
                columns,
                references,
                then.feeds(),
                then.rules(),
                then.input(),
                then.guards(),
                today.presentation());
    }

    /** Gives nothing if one of the reference's columns has been dropped. */
    private static Optional<Reference> withTodaysNames(Reference reference, Definition then, Definition today) {
        List<String> names = then.columnsOf(reference).stream()
                .flatMap(column -> today.column(column.id()).stream())
                .map(Column::name)
                .toList();
        return names.size() < reference.columns().size()
                ? Optional.empty()
                : Optional.of(new Reference(reference.name(), reference.dimension(), names));
    }

    /** Origins are worked out anew, by today's rules, which must give the versions that the member had. */
    public void requireTodaysRules(DimensionAtRevision reading, MemberKey member) {
        for (long upgrade : revisions.findUpgradesAfter(reading.dimension().id(), reading.revision())) {
            if (reading.at(upgrade).versions().changed(member)) {
                throw ErrorCode.NOT_FOUND.problem("This member's origins are known from revision " + upgrade
                        + " on, in which an upgrade gave it another history.");
            }
        }
    }

    /**
     * Whether a copy of a revision has other columns than today's. An empty copy, of revision 0, fits any definition. A copy
     * whose definition was not recorded fits none that came later.
     */
    public boolean changedSince(Dimension dimension, long revision) {
        Optional<Revision> then = revisions.findDefining(dimension.id(), revision);
        Optional<Revision> now = revisions.findDefining(dimension.id(), dimension.revision());
        if (then.isEmpty() || then.get().number() == now.orElseThrow().number()) {
            return false;
        }
        return !then.get().definition().map(Appearance::of).equals(Optional.of(Appearance.of(dimension.definition())));
    }
}
