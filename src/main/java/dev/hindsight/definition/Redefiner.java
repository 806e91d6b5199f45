package dev.hindsight.definition;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Effect;
import dev.hindsight.catalog.Revision;
import dev.hindsight.catalog.Turn;
import dev.hindsight.catalog.loads.Ledgers;
import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.catalog.loads.RejectedRows;
import dev.hindsight.catalog.loads.StoredFailures;
import dev.hindsight.history.keys.MemberChange;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.platform.Closing;
import dev.hindsight.platform.Tuning;
import dev.hindsight.recompute.Recomputer;
import dev.hindsight.recompute.work.MemberSizeLimit;
import dev.hindsight.recompute.work.RecomputeJob;
import dev.hindsight.recompute.work.WorkList;
import dev.hindsight.relations.Relations;
import dev.hindsight.store.StoredMembers;
import dev.hindsight.store.change.OverwriteWriter;
import dev.hindsight.store.change.VersionReader;
import dev.hindsight.store.erasure.ErasedMembers;
import dev.hindsight.store.schema.TableSchema;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Gives a dimension a new definition. A first pass finds the members that change and takes no lock, so readers wait at most for the second. */
@Component
class Redefiner {

    enum Losses {
        REFUSE,
        ALLOW
    }

    /**
     * What the first pass found.
     *
     * @param everyone every member, or nobody if no history can change
     */
    private record Assessment(
            DefinitionChange change,
            Ledger ledger,
            WorkList everyone,
            WorkList changed,
            Effect effect,
            List<String> losses,
            long heaviestMember)
            implements AutoCloseable {
        @Override
        public void close() {
            everyone.close();
            changed.close();
        }
    }

    private final Loads loads;
    private final Ledgers ledgers;
    private final RejectedRows rejectedRows;
    private final StoredFailures failures;
    private final Recomputer recomputer;
    private final MemberSizeLimit sizeLimit;
    private final Tuning tuning;

    Redefiner(
            Loads loads,
            Ledgers ledgers,
            RejectedRows rejectedRows,
            StoredFailures failures,
            Recomputer recomputer,
            MemberSizeLimit sizeLimit,
            Tuning tuning) {
        this.tuning = tuning;
        this.loads = loads;
        this.ledgers = ledgers;
        this.rejectedRows = rejectedRows;
        this.failures = failures;
        this.recomputer = recomputer;
        this.sizeLimit = sizeLimit;
    }

    DefinitionJson preview(Turn turn, Definition after) {
        var relations = new Relations(turn);
        try (Assessment assessment = assess(turn, after)) {
            relations.check(after);
            return answer(turn, assessment, assessment.change());
        }
    }

    DefinitionJson apply(Turn turn, Definition after, Losses losses, String caller) {
        Definition before = turn.definition();
        var relations = new Relations(turn);
        try (Assessment assessment = assess(turn, after)) {
            if (!assessment.losses().isEmpty() && losses == Losses.REFUSE) {
                throw ErrorCode.INCOMPATIBLE_DEFINITION.problem(
                        "This would " + String.join(" and ", assessment.losses())
                                + ". If that is meant, send allowLoss=true. dryRun=true shows the counts first.");
            }
            if (!after.equals(before)) {
                rewriteStoredValues(turn, assessment);
                OverwriteWriter.settleBefore(after, turn.tables(), turn.nextRevision());
                // The rows can be written only once their columns exist. Otherwise the locks of the DDL come last.
                boolean tablesFirst = new TableSchema(turn.tables()).mustBeAlteredFor(after);
                turn.dimension().redefine(after);
                turn.dimension().noteHeaviestMember(assessment.heaviestMember());

                if (tablesFirst) {
                    relations.changeTo(after);
                }
                if (!assessment.changed().isEmpty()) {
                    recomputer.apply(turn, new RecomputeJob(after, assessment.ledger(), assessment.changed()));
                }
                if (!tablesFirst) {
                    relations.changeTo(after);
                }
                if (!assessment.change().droppedColumns().isEmpty()) {
                    failures.forgetValues(turn.dimension());
                }
                turn.revise(Revision.Cause.REDEFINE, null, caller, assessment.effect());
            }
            return answer(turn, assessment, null);
        }
    }

    private Assessment assess(Turn turn, Definition after) {
        Dimension dimension = turn.dimension();
        var change = new DefinitionChange(turn.definition(), after);
        Ledger ledger = ledgers.of(dimension);
        WorkList everyone = recomputer.newWorkList(turn);
        WorkList changed = recomputer.newWorkList(turn);
        if (!dimension.isPopulated()) {
            if (change.changesKey() && !new ErasedMembers(turn.tables()).isEmpty()) {
                throw ErrorCode.INCOMPATIBLE_DEFINITION.problem(
                        "The key cannot change, since the members that were erased would no longer be kept out. Readmit them, change the key, and erase them again.");
            }
            return new Assessment(change, ledger, everyone, changed, Effect.NONE, List.of(), 0);
        }
        change.checkPossible();
        change.removedFeeds().stream()
                .filter(feed -> loads.hasApplied(dimension.id(), feed.id()))
                .findFirst()
                .ifPresent(feed -> {
                    throw ErrorCode.INCOMPATIBLE_DEFINITION.problem(
                            "The feed " + feed.name()
                                    + " has an active load, so it cannot be removed. Keep it in feeds and give it an until, or give its new name renamedFrom.");
                });
        long heaviestMember = sizeLimit.checkRedefinition(turn, after, ledger);
        return Closing.onFailure(
                everyone::close,
                () -> Closing.onFailure(changed::close, () -> {
                    var members = new StoredMembers(turn.tables());
                    if (change.changesNullability()) {
                        members.forAll(change.keyCheck());
                    }
                    if (change.changesHistory()) {
                        members.forAll(everyone::add);
                    }
                    return preview(turn, change, ledger, everyone, changed, heaviestMember);
                }));
    }

    private Assessment preview(
            Turn turn,
            DefinitionChange change,
            Ledger ledger,
            WorkList everyone,
            WorkList changed,
            long heaviestMember) {
        var versions = new VersionReader(turn.tables(), change.after());
        try (var repointed = new RepointedKeys(versions, change.versionedPositions(), tuning)) {
            var unchanged = new AtomicLong(new StoredMembers(turn.tables()).countThoseWithVersions());
            Effect effect = recomputer
                    .preview(turn, new RecomputeJob(change.after(), ledger, everyone), member -> {
                        if (!member.before().isEmpty() && member.kind() != MemberChange.Kind.UNCHANGED) {
                            unchanged.decrementAndGet();
                        }
                        if (!member.writesNothing()) {
                            changed.add(member.member());
                            repointed.add(member);
                        }
                    })
                    .effect()
                    .leaving(unchanged.get());
            return new Assessment(
                    change,
                    ledger,
                    everyone,
                    changed,
                    effect,
                    change.losses(effect, repointed.count()),
                    heaviestMember);
        }
    }

    /** A dropped column's values go from the journal and from rejected rows. */
    private void rewriteStoredValues(Turn turn, Assessment assessment) {
        DefinitionChange change = assessment.change();
        if (turn.dimension().isPopulated() && change.changesValues()) {
            recomputer.rewriteJournal(turn, change.after(), assessment.everyone());
        }
        List<Column> dropped = change.droppedColumns();
        if (!dropped.isEmpty()) {
            rejectedRows.dropColumns(turn.dimension(), dropped);
        }
    }

    private static DefinitionJson answer(Turn turn, Assessment assessment, @Nullable DefinitionChange planned) {
        return DefinitionJson.of(
                turn.dimension().name(),
                turn.dimension().revision(),
                assessment.change().after(),
                assessment.effect(),
                assessment.losses(),
                planned);
    }
}
