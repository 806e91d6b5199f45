package dev.hindsight.definition;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.catalog.Effect;
import dev.hindsight.catalog.Revision;
import dev.hindsight.catalog.Revisions;
import dev.hindsight.catalog.Turn;
import dev.hindsight.catalog.Turns;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.relations.Hierarchy;
import dev.hindsight.relations.Relation;
import dev.hindsight.relations.Relations;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.stereotype.Service;

/** Declares, redefines and drops dimensions. */
@Service
record Definer(
        Dimensions dimensions, Revisions revisions, Turns turns, Redefiner redefiner, RetentionLosses retention) {

    record Answer(DefinitionJson definition, boolean isNew) {}

    Answer define(DefinitionRequest wanted, Consent consent, String caller) {
        String name = wanted.name();
        Dimension existing = dimensions.findByName(name).orElse(null);
        if (existing != null) {
            return new Answer(redefine(existing, wanted, consent, caller), false);
        }
        consent.checkPlannedAsNew();
        try {
            return turns.create(name, wanted.parents(), () -> forNewDimension(wanted), turn -> {
                setUp(turn, caller);
                retention.acceptForNew(turn.dimension());
                return new Answer(DefinitionJson.of(turn.dimension()), true);
            });
        } catch (DataIntegrityViolationException conflict) {
            if (dimensions.findByName(name).isEmpty()) {
                // One whose name collides may have been declared meanwhile.
                forNewDimension(wanted);
                throw conflict;
            }
            return define(wanted, consent, caller);
        }
    }

    /** No new dimension may have the name of another's view, nor its own view the name of another dimension. */
    private Definition forNewDimension(DefinitionRequest wanted) {
        String name = wanted.name();
        Definition definition = checked(wanted.forNewDimension());
        for (Relation relation :
                Stream.of(Relation.values()).filter(Relation::mayBeTaken).toList()) {
            String longer = name + relation.suffix();
            if (Relation.of(definition).contains(relation)
                    && dimensions.findByName(longer).isPresent()) {
                throw collision(name, longer, longer);
            }
            String shorter = name.replaceFirst(relation.suffix() + "$", "");
            if (!shorter.equals(name)
                    && dimensions
                            .findByName(shorter)
                            .filter(other -> Relation.of(other.definition()).contains(relation))
                            .isPresent()) {
                throw collision(name, shorter, name);
            }
        }
        return definition;
    }

    private static Problem collision(String name, String other, String relation) {
        return DefinitionRules.fault(
                "A dimension %s cannot stand beside the dimension %s, since both would have the SQL relation dimensions.%s. Choose another name"
                        .formatted(name, other, relation));
    }

    private static Definition checked(Definition definition) {
        new Hierarchy(definition).check();
        return definition;
    }

    /** Makes a new dimension's tables and views, and its first revision. */
    static void setUp(Turn turn, String caller) {
        new Relations(turn).create();
        turn.revise(Revision.Cause.DECLARE, null, caller, Effect.NONE);
    }

    private DefinitionJson redefine(Dimension existing, DefinitionRequest wanted, Consent consent, String caller) {
        // A job that declares its dimension before every load need not wait for a turn.
        if (wanted.replacingThatOf(existing).equals(existing.definition())) {
            return DefinitionJson.of(existing);
        }
        return turns.take(existing, wanted.parents(), turn -> {
            consent.checkStillPlanned(turn.dimension(), revisions);
            Definition after = checked(wanted.replacingThatOf(turn.dimension()));
            return redefiner.apply(turn, after, retention.accept(turn.dimension(), after, consent), consent, caller);
        });
    }

    DefinitionJson preview(DefinitionRequest wanted) {
        String name = wanted.name();
        return dimensions
                .findByName(name)
                .map(existing -> {
                    List<String> expiring = retention.count(existing, wanted.replacingThatOf(existing));
                    return turns.take(
                            existing,
                            wanted.parents(),
                            turn -> redefiner.preview(
                                    turn, checked(wanted.replacingThatOf(turn.dimension())), expiring));
                })
                .orElseGet(() ->
                        DefinitionJson.of(name, 0, null, forNewDimension(wanted), DefinitionJson.Outcome.NONE, null));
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
