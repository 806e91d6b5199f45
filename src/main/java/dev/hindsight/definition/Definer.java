package dev.hindsight.definition;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.catalog.Effect;
import dev.hindsight.catalog.Revision;
import dev.hindsight.catalog.Turns;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.relations.Relations;
import java.util.List;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.stereotype.Service;

/** Declares, redefines and drops dimensions. */
@Service
class Definer {

    sealed interface Answer {
        DefinitionJson definition();
    }

    record Declared(DefinitionJson definition) implements Answer {}

    /** A redefinition, a definition that changed nothing, or a dry run. */
    record Existing(DefinitionJson definition) implements Answer {}

    private final Dimensions dimensions;
    private final Turns turns;
    private final Redefiner redefiner;
    private final TargetTables targets;

    Definer(Dimensions dimensions, Turns turns, Redefiner redefiner, TargetTables targets) {
        this.dimensions = dimensions;
        this.turns = turns;
        this.redefiner = redefiner;
        this.targets = targets;
    }

    Answer define(String name, DefinitionRequest wanted, Redefiner.Losses losses, String caller) {
        Dimension existing = dimensions.findByName(name).orElse(null);
        if (existing != null) {
            // A job that declares its dimension before every load need not wait for a turn.
            return new Existing(
                    wanted.replacingThatOf(existing).equals(existing.definition())
                            ? DefinitionJson.of(existing)
                            : turns.take(
                                    existing,
                                    turn -> redefiner.apply(
                                            turn, wanted.replacingThatOf(turn.dimension()), losses, caller)));
        }
        Definition definition = wanted.forNewDimension();
        try {
            return new Declared(turns.create(name, definition, turn -> {
                new Relations(turn).create();
                turn.revise(Revision.Cause.DECLARE, null, caller, Effect.NONE);
                return DefinitionJson.of(turn.dimension());
            }));
        } catch (DataIntegrityViolationException conflict) {
            if (dimensions.findByName(name).isEmpty()) {
                throw conflict;
            }
            return define(name, wanted, losses, caller);
        }
    }

    Answer preview(String name, DefinitionRequest wanted) {
        return new Existing(dimensions
                .findByName(name)
                .map(existing ->
                        turns.take(existing, turn -> redefiner.preview(turn, wanted.replacingThatOf(turn.dimension()))))
                .orElseGet(() -> DefinitionJson.of(name, 0, wanted.forNewDimension(), Effect.NONE, List.of(), null)));
    }

    /** Gives the tables of its targets, which stay. */
    List<TargetTables.TargetTableName> drop(Dimension dimension) {
        return turns.take(dimension, turn -> {
            List<TargetTables.TargetTableName> remaining = targets.tablesOf(dimension.id());
            new Relations(turn).drop();
            dimensions.delete(turn.dimension());
            return remaining;
        });
    }
}
