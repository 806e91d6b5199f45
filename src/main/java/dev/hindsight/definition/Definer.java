package dev.hindsight.definition;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.catalog.Effect;
import dev.hindsight.catalog.Revision;
import dev.hindsight.catalog.Turn;
import dev.hindsight.catalog.Turns;
import dev.hindsight.relations.Relation;
import dev.hindsight.relations.Relations;
import java.util.List;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.stereotype.Service;

/** Declares, redefines and drops dimensions. */
@Service
record Definer(Dimensions dimensions, Turns turns, Redefiner redefiner) {

    record Answer(DefinitionJson definition, boolean isNew) {}

    Answer define(DefinitionRequest wanted, Redefiner.Losses losses, String caller) {
        String name = wanted.name();
        Dimension existing = dimensions.findByName(name).orElse(null);
        if (existing != null) {
            return new Answer(redefine(existing, wanted, losses, caller), false);
        }
        requireNoCollision(name);
        try {
            return turns.create(name, wanted.parents(), wanted::forNewDimension, turn -> {
                setUp(turn, caller);
                return new Answer(DefinitionJson.of(turn.dimension()), true);
            });
        } catch (DataIntegrityViolationException conflict) {
            if (dimensions.findByName(name).isEmpty()) {
                requireNoCollision(name);
                throw conflict;
            }
            return define(wanted, losses, caller);
        }
    }

    /** No new dimension may have the name of another's view {@code _latest}, nor its own view the name of another dimension. */
    private void requireNoCollision(String name) {
        String suffix = Relation.LATEST.suffix();
        for (String other : List.of(name + suffix, name.replaceFirst(suffix + "$", ""))) {
            if (!other.equals(name) && dimensions.findByName(other).isPresent()) {
                throw DefinitionRules.fault(
                        "A dimension %s cannot stand beside the dimension %s, since both would have the SQL relation dimensions.%s. Choose another name"
                                .formatted(name, other, other.length() > name.length() ? other : name));
            }
        }
    }

    /** Makes a new dimension's tables and views, and its first revision. */
    static void setUp(Turn turn, String caller) {
        new Relations(turn).create();
        turn.revise(Revision.Cause.DECLARE, null, caller, Effect.NONE);
    }

    private DefinitionJson redefine(
            Dimension existing, DefinitionRequest wanted, Redefiner.Losses losses, String caller) {
        // A job that declares its dimension before every load need not wait for a turn.
        if (wanted.replacingThatOf(existing).equals(existing.definition())) {
            return DefinitionJson.of(existing);
        }
        return turns.take(
                existing,
                wanted.parents(),
                turn -> redefiner.apply(turn, wanted.replacingThatOf(turn.dimension()), losses, caller));
    }

    DefinitionJson preview(DefinitionRequest wanted) {
        String name = wanted.name();
        return dimensions
                .findByName(name)
                .map(existing -> turns.take(
                        existing,
                        wanted.parents(),
                        turn -> redefiner.preview(turn, wanted.replacingThatOf(turn.dimension()))))
                .orElseGet(() -> {
                    requireNoCollision(name);
                    return DefinitionJson.of(name, 0, wanted.forNewDimension(), DefinitionJson.Outcome.NONE, null);
                });
    }

    /** Drops the dimension, and gives the tables of its targets, which stay. */
    List<Dimensions.TargetTableName> drop(Dimension dimension) {
        return turns.take(dimension, turn -> {
            CarriedOver.requireNoChildren(turn);
            List<Dimensions.TargetTableName> remaining = dimensions.findTargetTables(dimension.id());
            new Relations(turn).drop();
            dimensions.delete(turn.dimension());
            return remaining;
        });
    }
}
