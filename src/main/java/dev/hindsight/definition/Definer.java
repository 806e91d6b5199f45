package dev.hindsight.definition;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.catalog.Effect;
import dev.hindsight.catalog.Loads;
import dev.hindsight.catalog.Revision;
import dev.hindsight.catalog.Turn;
import dev.hindsight.catalog.Turns;
import dev.hindsight.history.Ledger;
import dev.hindsight.model.Definition;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.recompute.RecomputeJob;
import dev.hindsight.recompute.Recomputer;
import dev.hindsight.recompute.WorkList;
import dev.hindsight.relations.Relations;
import dev.hindsight.store.TableSchema;
import java.util.List;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.stereotype.Service;

/** Declares, redefines and drops dimensions. */
@Service
class Definer {

    record Options(boolean dryRun, boolean allowLoss, String caller) {}

    record Answer(boolean created, DefinitionJson definition) {}

    private final Dimensions dimensions;
    private final Loads loads;
    private final Turns turns;
    private final Recomputer recomputer;

    Definer(Dimensions dimensions, Loads loads, Turns turns, Recomputer recomputer) {
        this.dimensions = dimensions;
        this.loads = loads;
        this.turns = turns;
        this.recomputer = recomputer;
    }

    Answer define(String name, DefinitionReader wanted, Options options) {
        Dimension existing = dimensions.findByName(name).orElse(null);
        Definition definition = wanted.definition(existing);
        if (existing != null) {
            // A job that declares its dimension before every load need not wait for a turn.
            return new Answer(
                    false,
                    definition.equals(existing.definition()) && !options.dryRun()
                            ? DefinitionJson.of(existing)
                            : turns.take(
                                    existing, turn -> redefine(turn, wanted.definition(turn.dimension()), options)));
        }
        if (options.dryRun()) {
            return new Answer(false, DefinitionJson.of(name, 0, definition, Effect.NONE, List.of()));
        }
        try {
            return new Answer(true, turns.create(name, definition, turn -> {
                new Relations(turn).create(definition);
                turn.revise(Revision.Cause.DECLARE, null, options.caller(), Effect.NONE);
                return DefinitionJson.of(turn.dimension());
            }));
        } catch (DataIntegrityViolationException conflict) {
            if (dimensions.findByName(name).isEmpty()) {
                throw conflict;
            }
            return define(name, wanted, options);
        }
    }

    void drop(Dimension dimension) {
        turns.take(dimension, turn -> {
            new Relations(turn).drop();
            dimensions.delete(turn.dimension());
            return dimension;
        });
    }

    /** A first pass finds the members that change and takes no lock, so readers wait at most for the second. */
    private DefinitionJson redefine(Turn turn, Definition after, Options options) {
        Dimension dimension = turn.dimension();
        var change = new DefinitionChange(turn.definition(), after);
        var relations = new Relations(turn);
        Ledger ledger = loads.ledger(dimension);
        boolean refolds = dimension.isPopulated() && change.changesHistory();
        if (dimension.isPopulated()) {
            change.checkPossible();
        }
        try (WorkList everyone = refolds ? recomputer.everyMember(turn) : recomputer.newWorkList();
                WorkList changed = recomputer.newWorkList()) {
            Effect effect = recomputer.preview(turn, new RecomputeJob(after, ledger, everyone), member -> {
                if (!member.writesNothing()) {
                    changed.add(member.member());
                }
            });
            List<String> losses = dimension.isPopulated() ? change.losses(effect) : List.of();
            if (!losses.isEmpty() && !options.allowLoss() && !options.dryRun()) {
                throw ErrorCode.INCOMPATIBLE_DEFINITION.problem("This would " + String.join(" and ", losses)
                        + ". If that is meant, send allowLoss=true. dryRun=true shows the counts first.");
            }
            if (options.dryRun() || after.equals(change.before())) {
                relations.check(change.before(), after);
                return DefinitionJson.of(dimension.name(), dimension.revision(), after, effect, losses);
            }
            if (refolds && change.changesValues()) {
                recomputer.rewriteJournal(turn, after, everyone);
            }
            dimension.redefine(after);
            // The rows can be written only once their columns exist. Otherwise the locks of the DDL come last.
            boolean tablesFirst = TableSchema.differ(change.before(), after);
            if (tablesFirst) {
                relations.change(change.before(), after);
            }
            if (refolds) {
                recomputer.apply(turn, new RecomputeJob(after, ledger, changed));
            }
            if (!tablesFirst) {
                relations.change(change.before(), after);
            }
            turn.revise(Revision.Cause.REDEFINE, null, options.caller(), effect);
            return DefinitionJson.of(dimension.name(), dimension.revision(), after, effect, losses);
        }
    }
}
