package dev.hindsight.maintenance;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Effect;
import dev.hindsight.catalog.MemberCounts;
import dev.hindsight.catalog.MemberErased;
import dev.hindsight.catalog.Revision;
import dev.hindsight.catalog.Turn;
import dev.hindsight.catalog.Turns;
import dev.hindsight.catalog.VersionCounts;
import dev.hindsight.catalog.loads.RejectedRows;
import dev.hindsight.catalog.loads.StoredFailures;
import dev.hindsight.history.evidence.Statement;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.Tuning;
import dev.hindsight.recompute.Followers;
import dev.hindsight.recompute.Recomputer;
import dev.hindsight.store.StoredMembers;
import dev.hindsight.store.erasure.Erasure;
import dev.hindsight.store.journal.Journal;
import dev.hindsight.store.journal.MemoPages;
import dev.hindsight.store.merge.Groups;
import dev.hindsight.store.merge.MergeRows;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Service;

/** Erases a member, or its values in some columns, from everything that is stored. */
@Service
class Eraser {

    private static final int NAMED_MEMBERS = 20;

    private final StoredFailures failures;

    private final RejectedRows rejectedRows;
    private final Turns turns;
    private final Recomputer recomputer;
    private final Followers followers;
    private final ApplicationEventPublisher events;
    private final Tuning tuning;

    Eraser(
            StoredFailures failures,
            RejectedRows rejectedRows,
            Turns turns,
            Recomputer recomputer,
            Followers followers,
            ApplicationEventPublisher events,
            Tuning tuning) {
        this.followers = followers;
        this.events = events;
        this.failures = failures;

        this.rejectedRows = rejectedRows;
        this.turns = turns;
        this.recomputer = recomputer;
        this.tuning = tuning;
    }

    /** @param key reads the member's key by the definition that holds during the turn */
    ErasureReceipt erase(
            Dimension dimension, Function<Definition, MemberKey> key, ErasureOptions options, String caller) {
        return turns.take(dimension, turn -> {
            MemberKey member = key.apply(turn.definition());
            List<Column> columns = options.chosenColumns(turn.definition());
            if (!options.acceptsUnknown() && !isKnown(turn, member)) {
                throw ErrorCode.NOT_FOUND.problem(
                        "No load has named this member, so nothing was erased. Check the key's spelling. To keep it out of later loads all the same, send evenIfUnknown=true.");
            }
            List<MemberKey> members = withGroup(turn, member, options.withMerged());
            ErasureReceipt receipt = members.stream()
                    .map(each -> count(turn, each, columns))
                    .reduce(ErasureReceipt::plus)
                    .orElseThrow();
            List<MemberKey> pending = members.stream()
                    .filter(each -> !isErased(turn, each, columns))
                    .toList();
            if (pending.isEmpty() || (options.isDryRun() && turn.descendants().isEmpty())) {
                return receipt;
            }
            Revision made = erase(turn, pending, columns, receipt.versions(), caller);
            if (options.isDryRun()) {
                // What becomes of followers shows only by doing it.
                turn.undoAtEnd();
            }
            return receipt.at(options.isDryRun() ? receipt.revision() : made.number(), made.followers());
        });
    }

    /** @param columns none for whole members */
    private Revision erase(Turn turn, List<MemberKey> members, List<Column> columns, long versions, String caller) {
        Dimension dimension = turn.dimension();
        List<MemberErased> erased = members.stream()
                .map(each -> new MemberErased(
                        dimension.id(),
                        each,
                        columns.isEmpty() ? new MergeRows(turn.tables()).everMergedInto(each) : List.of()))
                .toList();
        try (var traces = new ErasedTraces(
                turn, members, columns.isEmpty() ? turn.definition().columns() : columns, recomputer, tuning)) {
            Effect effect = columns.isEmpty()
                    ? eraseMembers(turn, members, versions, traces)
                    : eraseValues(turn, members, columns, traces);
            MemoPages.dropAll(turn.tables());
            erased.forEach(events::publishEvent);
            failures.forgetValues(dimension);
            return followers.revise(
                    turn,
                    turn.revise(Revision.Cause.ERASE, null, caller, effect),
                    child -> traces.erase(child, List.of()));
        }
    }

    void readmit(Dimension dimension, Function<Definition, MemberKey> key) {
        turns.take(dimension, turn -> {
            new Erasure(turn.tables(), key.apply(turn.definition())).readmit();
            return dimension;
        });
    }

    /** The others in a group are the same person, or a mistake. Only the caller knows which. */
    private static List<MemberKey> withGroup(Turn turn, MemberKey member, @Nullable Boolean withMerged) {
        var groups = new Groups(turn.tables(), turn.dimension().revision());
        MemberKey survivor = groups.survivorOf(member);
        List<MemberKey> group =
                Objects.requireNonNull(groups.membersOf(List.of(survivor)).get(survivor));
        if (withMerged == null && group.size() > 1) {
            var codec = new KeyCodec(turn.definition());
            String others = group.stream()
                    .filter(other -> !other.equals(member))
                    .limit(NAMED_MEMBERS)
                    .map(other -> Excerpt.quoted(codec.describe(other)))
                    .collect(Collectors.joining(", "));
            throw ErrorCode.MERGED_MEMBER.problem(
                    "This member is merged with %s%s. Send withMerged=true to erase them all, or withMerged=false to erase only this one."
                            .formatted(
                                    others,
                                    group.size() - 1 > NAMED_MEMBERS
                                            ? " and " + (group.size() - 1 - NAMED_MEMBERS) + " more"
                                            : ""));
        }
        return Boolean.TRUE.equals(withMerged) ? group : List.of(member);
    }

    private static boolean isErased(Turn turn, MemberKey member, List<Column> columns) {
        var erasure = new Erasure(turn.tables(), member);
        return erasure.isMemberErased()
                || (!columns.isEmpty() && erasure.erasedColumnIds().containsAll(idsOf(columns)));
    }

    private static ErasureReceipt count(Turn turn, MemberKey member, List<Column> columns) {
        var erasure = new Erasure(turn.tables(), member);
        return columns.isEmpty() ? countMember(turn, member, erasure) : countValues(turn, member, erasure, columns);
    }

    private boolean isKnown(Turn turn, MemberKey member) {
        var erasure = new Erasure(turn.tables(), member);
        return erasure.hasStoredRows()
                || new MergeRows(turn.tables()).anyNames(member)
                || rejectedRows.hasRowsOf(turn.dimension(), member)
                || erasure.isMemberErased()
                || !erasure.erasedColumnIds().isEmpty();
    }

    private static ErasureReceipt countMember(Turn turn, MemberKey member, Erasure erasure) {
        return new ErasureReceipt(
                erasure.countVersions(),
                new Journal(turn.tables(), turn.definition())
                        .count(member, statement -> !(statement instanceof Statement.ImportedKeys)),
                namesOf(turn.definition().columns()),
                turn.dimension().revision());
    }

    private static ErasureReceipt countValues(Turn turn, MemberKey member, Erasure erasure, List<Column> columns) {
        Definition definition = turn.definition();
        int[] positions = definition.positionsOf(columns);
        return new ErasureReceipt(
                erasure.countVersionsWithAValue(definition.cellsOf(columns)),
                new Journal(turn.tables(), definition)
                        .count(
                                member,
                                statement -> statement.patches().stream()
                                        .anyMatch(patch -> IntStream.of(positions)
                                                .anyMatch(position -> patch.get(position) != null))),
                namesOf(columns),
                turn.dimension().revision());
    }

    private Effect eraseMembers(Turn turn, List<MemberKey> members, long versions, ErasedTraces traces) {
        int withVersions =
                new StoredMembers(turn.tables()).withVersions(members).size();
        for (MemberKey member : members) {
            new Erasure(turn.tables(), member).eraseMember(turn.nextRevision());
            rejectedRows.erase(turn.dimension(), member);
        }
        recomputer.regroup(turn, regrouping -> new MergeRows(turn.tables()).erase(members, regrouping::add));
        return new Effect(new MemberCounts(0, 0, withVersions, 0), new VersionCounts(0, 0, versions))
                .plus(traces.erase(turn, List.of()).orElse(Effect.NONE));
    }

    /** The history becomes what the loads would have given with nulls there, so versions that differed only in them merge. */
    private Effect eraseValues(Turn turn, List<MemberKey> members, List<Column> columns, ErasedTraces traces) {
        Definition definition = turn.definition();
        int[] positions = definition.positionsOf(columns);
        new Journal(turn.tables(), definition)
                .rewrite(members, statement -> statement.patches().forEach(patch -> patch.empty(positions)), tuning);
        Effect effect = traces.erase(turn, members).orElse(Effect.NONE);
        for (MemberKey member : members) {
            new Erasure(turn.tables(), member).eraseCells(definition.cellsOf(columns));
            rejectedRows.eraseColumns(turn.dimension(), member, columns);
        }
        return effect;
    }

    private static Set<Integer> idsOf(List<Column> columns) {
        return columns.stream().map(Column::id).collect(Collectors.toSet());
    }

    private static List<String> namesOf(List<Column> columns) {
        return columns.stream().map(Column::name).toList();
    }
}
