package dev.hindsight.definition;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Effect;
import dev.hindsight.catalog.FollowerEffect;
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
import dev.hindsight.platform.Tuning;
import dev.hindsight.recompute.Followers;
import dev.hindsight.recompute.Recomputer;
import dev.hindsight.recompute.work.MemberSizeLimit;
import dev.hindsight.recompute.work.RecomputeJob;
import dev.hindsight.recompute.work.WorkList;
import dev.hindsight.relations.Relations;
import dev.hindsight.store.StoredMembers;
import dev.hindsight.store.change.OverwriteWriter;
import dev.hindsight.store.change.VersionReader;
import dev.hindsight.store.erasure.ErasedMembers;
import dev.hindsight.store.erasure.FormerValues;
import dev.hindsight.store.follow.ChildSearch;
import dev.hindsight.store.merge.MergeRows;
import dev.hindsight.store.schema.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Gives a dimension a new definition. A first pass finds the members that change and takes no lock, so readers wait at
 * most for the second.
 */
@Component
record Redefiner(
        Loads loads,
        Ledgers ledgers,
        RejectedRows rejectedRows,
        StoredFailures failures,
        Recomputer recomputer,
        Followers followers,
        MemberSizeLimit sizeLimit,
        Tuning tuning) {

    /** What the first pass found. */
    private record Assessment(
            DefinitionChange change,
            Ledger ledger,
            Effect effect,
            List<String> losses,
            long lostKeys,
            long heaviestMember) {

        DefinitionJson.Outcome with(List<FollowerEffect> followed) {
            Stream<String> ofFollowers = followed.stream()
                    .filter(follower -> follower.versions().removed() > 0)
                    .map(follower ->
                            "retire " + follower.versions().removed() + " surrogate keys of " + follower.dimension());
            return new DefinitionJson.Outcome(
                    effect,
                    followed,
                    Stream.concat(losses.stream(), ofFollowers).toList(),
                    lostKeys
                            + followed.stream()
                                    .mapToLong(follower -> follower.versions().removed())
                                    .sum());
        }

        Assessment alsoLosing(List<String> more) {
            return new Assessment(
                    change,
                    ledger,
                    effect,
                    Stream.concat(losses.stream(), more.stream()).toList(),
                    lostKeys,
                    heaviestMember);
        }
    }

    DefinitionJson preview(Turn turn, Definition after, List<String> retentionLosses) {
        turn.undoAtEnd();
        Map<String, Definition> changed = CarriedOver.from(turn, after);
        Assessment assessment = previewOne(turn, after).alsoLosing(retentionLosses);
        List<FollowerEffect> followed = followers.forEach(
                turn,
                child -> Optional.ofNullable(changed.get(child.dimension().name()))
                        .map(definition -> previewOne(child, definition).effect())
                        .or(() -> followers.previewFollowing(child)));
        return answer(turn, assessment, followed, assessment.change());
    }

    DefinitionJson apply(Turn turn, Definition after, List<String> retentionLosses, Consent consent, String caller) {
        Map<String, Definition> changed = CarriedOver.from(turn, after);
        Assessment assessment = applyOne(turn, after, retentionLosses, consent);
        if (after.equals(assessment.change().before())) {
            return answer(turn, assessment, List.of(), null);
        }
        Revision made = followers.revise(
                turn,
                turn.revise(Revision.Cause.REDEFINE, null, caller, assessment.effect()),
                child -> Optional.ofNullable(changed.get(child.dimension().name()))
                        .map(definition -> applyOne(child, definition, List.of(), Consent.TO_ANYTHING)
                                .effect())
                        .or(() -> followers.follow(child)));
        DefinitionJson.Outcome outcome = assessment.with(made.followers());
        consent.check(outcome.losses(), outcome.lostKeys());
        CarriedOver.emptyFollowersOf(turn, assessment.change().cutOffColumns());
        return answer(turn, assessment, made.followers(), null);
    }

    private Assessment previewOne(Turn turn, Definition after) {
        var relations = new Relations(turn);
        try (WorkList everyone = recomputer.newWorkList(turn);
                WorkList changed = recomputer.newWorkList(turn)) {
            Assessment assessment = assess(turn, after, everyone, changed);
            relations.check(after);
            return assessment;
        }
    }

    private Assessment applyOne(Turn turn, Definition after, List<String> retentionLosses, Consent consent) {
        // On Citus this must come before the first pass reads the shards.
        var relations = new Relations(turn);
        try (WorkList everyone = recomputer.newWorkList(turn);
                WorkList changed = recomputer.newWorkList(turn)) {
            Assessment assessment = assess(turn, after, everyone, changed).alsoLosing(retentionLosses);
            consent.check(assessment.losses(), assessment.lostKeys());
            if (!after.equals(turn.definition())) {
                write(turn, relations, assessment, everyone, changed);
            }
            return assessment;
        }
    }

    /**
     * The first pass, which writes nothing.
     *
     * @param everyone is given every member, unless no history can change
     * @param changed is given the members whose versions would change
     */
    private Assessment assess(Turn turn, Definition after, WorkList everyone, WorkList changed) {
        var change = new DefinitionChange(turn.definition(), after);
        Ledger ledger = ledgers.of(turn.dimension());
        if (!turn.dimension().isPopulated()) {
            if (turn.dimension().horizonDay() != null) {
                change.checkPossibleWithHorizon();
            }
            if (change.changesKey() && !new ErasedMembers(turn.tables()).isEmpty()) {
                throw ErrorCode.INCOMPATIBLE_DEFINITION.problem(
                        "The key cannot change, since the members that were erased would no longer be kept out. Readmit them, change the key, and erase them again.");
            }
            return new Assessment(change, ledger, Effect.NONE, List.of(), 0, 0);
        }
        change.checkPossible(feed -> loads.hasApplied(turn.dimension().id(), feed.id()));
        long heaviestMember = sizeLimit.checkRedefinition(turn, after, ledger);
        var members = new StoredMembers(turn.tables());
        if (change.changesNullability()) {
            members.forAll(change.keyCheck());
            new MergeRows(turn.tables()).forAllNamed(change.keyCheck());
        }
        if (change.changesHistory()) {
            members.forAll(everyone::add);
        }
        try (var repointed =
                new RepointedKeys(new VersionReader(turn.tables(), after), change.versionedPositions(), tuning)) {
            var unchanged = new AtomicLong(members.countThoseWithVersions());
            Effect effect = recomputer
                    .preview(turn, new RecomputeJob(after, ledger, everyone), member -> {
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
            long repointedKeys = repointed.count();
            return new Assessment(
                    change,
                    ledger,
                    effect,
                    change.losses(effect, repointedKeys),
                    effect.versions().removed() + repointedKeys,
                    heaviestMember);
        }
    }

    /** The second pass. A dropped column's values go from the journal, from rejected rows and from stored failures. */
    private void write(Turn turn, Relations relations, Assessment assessment, WorkList everyone, WorkList changed) {
        Dimension dimension = turn.dimension();
        Definition after = assessment.change().after();
        List<Column> dropped = assessment.change().droppedColumns();
        if (dimension.isPopulated() && assessment.change().changesValues()) {
            recomputer.rewriteJournal(turn, after, everyone);
        }
        if (!dropped.isEmpty()) {
            rejectedRows.dropColumns(dimension, dropped);
        }
        OverwriteWriter.settleBefore(after, turn.tables(), turn.nextRevision());
        // The rows can be written only once their columns exist. Otherwise the locks of the DDL come last.
        boolean tablesFirst = new TableSchema(turn.tables()).mustBeAlteredFor(after);
        dimension.redefine(after);
        dimension.noteHeaviestMember(assessment.heaviestMember());

        if (tablesFirst) {
            relations.changeTo(after);
        }
        if (!changed.isEmpty()) {
            recomputer.apply(turn, new RecomputeJob(after, assessment.ledger(), changed));
        }
        // A preview's versions must not stand in for the stored ones any longer.
        turn.followedChanges().foresee(null);
        new FormerValues(turn.tables())
                .emptyAll(after.cellsOf(assessment.change().cutOffColumns()));
        if (dimension.isPopulated()) {
            ChildSearch.index(turn.tables());
        }
        if (!tablesFirst) {
            relations.changeTo(after);
        }
        if (!dropped.isEmpty()) {
            failures.forgetValues(turn);
        }
    }

    private static DefinitionJson answer(
            Turn turn, Assessment assessment, List<FollowerEffect> followed, @Nullable DefinitionChange planned) {
        return DefinitionJson.of(
                turn.dimension().name(),
                turn.dimension().revision(),
                turn.dimension().horizonDay(),
                assessment.change().after(),
                assessment.with(followed),
                planned);
    }
}
