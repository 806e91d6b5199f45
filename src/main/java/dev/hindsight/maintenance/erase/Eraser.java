package dev.hindsight.maintenance.erase;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Effect;
import dev.hindsight.catalog.FollowerEffect;
import dev.hindsight.catalog.MembersErased;
import dev.hindsight.catalog.Revision;
import dev.hindsight.catalog.Turn;
import dev.hindsight.catalog.Turns;
import dev.hindsight.catalog.loads.RejectedRows;
import dev.hindsight.catalog.loads.StoredFailures;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.recompute.Followers;
import dev.hindsight.recompute.Recomputer;
import dev.hindsight.store.erasure.Erasure;
import dev.hindsight.store.erasure.KeptOut;
import dev.hindsight.store.erasure.MemberRemoval;
import dev.hindsight.store.journal.Journal;
import dev.hindsight.store.journal.MemoPages;
import dev.hindsight.store.merge.MergeRows;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Service;

/** Erases any number of members, or their values in some columns, from everything that is stored, in one revision. */
@Service
record Eraser(
        Turns turns,
        Recomputer recomputer,
        Followers followers,
        RejectedRows rejectedRows,
        StoredFailures failures,
        PendingTargets pendingTargets,
        ApplicationEventPublisher events,
        Tuning tuning) {

    ErasureReceipt erase(Dimension dimension, Selection selection, ErasureOptions options, String caller) {
        return turns.take(dimension, turn -> {
            if (options.isDryRun()) {
                turn.undoAtEnd();
            }
            try (var found = new Findings(turn, options, rejectedRows, tuning);
                    var named = new ExternalSorter(tuning)) {
                selection.forMembers(turn, named::add);
                new WholeGroups(turn, tuning).complete(named, options.withMerged());
                forChunks(named.sorted(), found::add);
                // What a dry run would do to followers shows only by doing it.
                List<FollowerEffect> followed = found.hasPending()
                                && !(options.isDryRun() && turn.descendants().isEmpty())
                        ? erasePending(turn, found, options.keepsOut(), caller).followers()
                        : List.of();
                if (!options.keepsOut() && !options.isDryRun()) {
                    forChunks(named.sorted(), some -> letBackIn(new KeptOut(turn.tables(), some), found));
                }
                return receipt(turn, found, followed, options);
            }
        });
    }

    void readmit(Dimension dimension, Function<Definition, MemberKey> key) {
        turns.take(dimension, turn -> {
            new KeptOut(turn.tables(), List.of(key.apply(turn.definition()))).readmit();
            return dimension;
        });
    }

    private Revision erasePending(Turn turn, Findings found, boolean keepsOut, String caller) {
        Dimension dimension = turn.dimension();
        try (var traces = new ErasedTraces(recomputer, tuning);
                var mergedIntoThem = new ExternalSorter(tuning)) {
            traces.begin(turn, found.pending(), found.columns());
            Effect effect;
            if (found.isOfWholeMembers()) {
                removeMembers(turn, found, keepsOut);
                removeMerges(turn, found, mergedIntoThem);
                effect = found.ofRemoval()
                        .plus(traces.erase(turn, MemberCursor.empty()).orElse(Effect.NONE));
            } else {
                effect = eraseValues(turn, found, keepsOut, traces);
            }
            rejectedRows.emptyAnybodys(dimension);

            events.publishEvent(new MembersErased(dimension.id(), found::pending, mergedIntoThem::sorted));
            Revision made = followers.revise(
                    turn,
                    turn.revise(Revision.Cause.ERASE, null, caller, effect),
                    child -> traces.erase(child, MemberCursor.empty()));
            failures.forgetValues(turn);
            return made;
        }
    }

    private void removeMembers(Turn turn, Findings found, boolean keepsOut) {
        var removal = new MemberRemoval(turn.tables(), turn.nextRevision());
        forChunks(found.pending(), some -> {
            if (keepsOut) {
                removal.removeAndKeepOut(some);
            } else {
                removal.removeWithoutTrace(some);
            }
            rejectedRows.erase(turn.dimension(), some);
        });
        IntStream.rangeClosed(1, turn.dimension().lastFeedId())
                .forEach(feedId -> new MemoPages(turn.tables(), feedId).remove(found::pending));
    }

    private void removeMerges(Turn turn, Findings found, ExternalSorter mergedIntoThem) {
        var merges = new MergeRows(turn.tables());
        recomputer.regroup(
                turn,
                regrouping -> forChunks(found.pending(), some -> {
                    merges.forEverMergedInto(some, mergedIntoThem::add);
                    merges.erase(some, member -> {
                        turn.dimension().noteErasedMerges();
                        regrouping.add(member);
                    });
                }));
    }

    /** The history becomes what the loads would have given with nulls there, so versions that differed only in them merge. */
    private Effect eraseValues(Turn turn, Findings found, boolean keepsOut, ErasedTraces traces) {
        Definition definition = turn.definition();
        List<Column> columns = found.columns();
        int[] positions = definition.positionsOf(columns);
        var journal = new Journal(turn.tables(), definition);
        forChunks(
                found.pending(),
                some -> journal.rewrite(
                        some,
                        (member, statement) -> statement.patches().forEach(patch -> patch.empty(positions)),
                        tuning));
        MemoPages.dropAll(turn.tables());
        Effect effect = traces.erase(turn, found.pending()).orElse(Effect.NONE);
        forChunks(found.pending(), some -> {
            new Erasure(turn.tables(), some).eraseCells(definition.cellsOf(columns));
            rejectedRows.eraseColumns(turn.dimension(), some, columns);
            if (keepsOut) {
                new KeptOut(turn.tables(), some).addColumns(columns);
            }
        });
        return effect;
    }

    /** Undoes what earlier erasures have kept, so that the outcome is the same whether or not there were any. */
    private static void letBackIn(KeptOut keptOut, Findings found) {
        if (found.isOfWholeMembers()) {
            keptOut.removeHashes();
        } else {
            keptOut.readmitColumns(found.columns());
        }
    }

    private ErasureReceipt receipt(Turn turn, Findings found, List<FollowerEffect> followed, ErasureOptions options) {
        Set<String> changed = new HashSet<>();
        if (found.hasPending()) {
            changed.add(turn.dimension().name());
        }
        followed.forEach(follower -> changed.add(follower.dimension()));
        return found.receipt(
                options.isDryRun() ? turn.revisionBefore() : turn.dimension().revision(),
                followed,
                pendingTargets.of(turn, changed));
    }

    private void forChunks(MemberCursor members, Consumer<List<MemberKey>> work) {
        members.forChunks(tuning.chunkMembers(), work);
    }
}
