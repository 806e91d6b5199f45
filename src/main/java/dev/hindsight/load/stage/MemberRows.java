package dev.hindsight.load.stage;

import dev.hindsight.load.options.LoadOptions;
import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.load.row.EndRules;
import dev.hindsight.load.row.RowFault;
import dev.hindsight.load.row.StagedRow;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.problem.RowError;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.Sequence;
import dev.hindsight.platform.Limits;
import dev.hindsight.platform.MemoryBudget;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.recompute.work.MemberSizeLimit;
import dev.hindsight.store.journal.HistoryWeight;
import dev.hindsight.store.journal.StatementCodec;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Walks a staged batch member by member, and settles its duplicates. */
public final class MemberRows {

    /**
     * One member's rows.
     *
     * @param rows those that count, in the batch's order
     * @param dropped duplicates that say nothing, though facts may hold their surrogate keys
     * @param repeats rows that are the same as the one before them, and matter only if that is rejected
     * @param rejected those that were set aside
     */
    public record OfMember(
            List<StagedRow> rows, List<StagedRow> dropped, List<StagedRow> repeats, RejectedStarts rejected) {

        private static final RejectedStarts NONE_REJECTED = new RejectedStarts();

        static OfMember of(List<StagedRow> rows) {
            return new OfMember(rows, List.of(), List.of(), NONE_REJECTED);
        }

        /** Every row that has not been rejected yet. */
        public List<StagedRow> all() {
            return Stream.of(rows, dropped, repeats).flatMap(List::stream).toList();
        }
    }

    /** Rows that have all of this in common are duplicates. */
    private record DuplicateKey(
            @Nullable Instant time, @Nullable Sequence sequence, StagedRow.@Nullable End end, long emptyRow) {}

    private final MemberCursor cursor;
    private final RowRejections rejections;
    private final LoadSettings settings;
    private final LoadOptions.Duplicates duplicates;
    private final Definition definition;
    private final EndRules ends;
    private final MemberRules rules;
    private final MemoryBudget budget;
    private final HistoryWeight weight;
    private final MemberSizeLimit sizeLimit;
    private final int maxRows;

    MemberRows(
            LoadInTurn load,
            StagedBatch batch,
            MemberRules rules,
            MemberSizeLimit sizeLimit,
            MemoryBudget budget,
            Limits limits) {
        this.rules = rules;
        this.sizeLimit = sizeLimit;
        this.budget = budget;
        cursor = batch.rows().get();
        rejections = batch.rejections();
        settings = load.settings();
        duplicates = settings.duplicatesFor(load.source());
        definition = load.definition();
        ends = new EndRules(definition, settings);
        weight = new HistoryWeight(definition);
        maxRows = limits.memberRows();
    }

    public MemberCursor cursor() {
        return cursor;
    }

    /** Hands over the member's rows, if it has any. They have their share of the heap until the work is done. */
    public void take(MemberKey member, BiConsumer<MemberKey, OfMember> work) {
        try (MemoryBudget.Claim claim = budget.claim()) {
            work.accept(member, read(member, claim));
        }
    }

    private OfMember read(MemberKey member, MemoryBudget.Claim claim) {
        byte[] payload = cursor.next(member);
        if (payload == null) {
            return OfMember.of(List.of());
        }
        StagedRow first = rules.complete(StagedRow.decode(payload));
        if (!member.equals(cursor.peek())
                && !StatementCodec.isRejected(first.statement())
                && !rules.lacksStart(first)) {
            return OfMember.of(List.of(first));
        }
        Map<DuplicateKey, List<StagedRow>> byKey = new LinkedHashMap<>();
        List<StagedRow> unstarted = new ArrayList<>();
        var rejected = new RejectedStarts();
        int held = 0;
        for (StagedRow row = first;
                row != null;
                row = (payload = cursor.next(member)) == null ? null : rules.complete(StagedRow.decode(payload))) {
            if (StatementCodec.isRejected(row.statement())) {
                rejected.add(row);
            } else if (hold(row, rules.lacksStart(row) ? unstarted : duplicatesOf(row, byKey))) {
                claim.add(weight.ofEntry(row.statement()));
                sizeLimit.require(member, claim.bytes(), definition);
                requireAtMostMaxRows(++held, member, row);
            }
        }
        if (!unstarted.isEmpty()) {
            rules.date(member, unstarted, byKey.values().stream().flatMap(List::stream), rejected)
                    .forEach(row -> hold(row, duplicatesOf(row, byKey)));
        }
        return settle(member, byKey.values(), rejected);
    }

    private List<StagedRow> duplicatesOf(StagedRow row, Map<DuplicateKey, List<StagedRow>> byKey) {
        return byKey.computeIfAbsent(duplicateKeyOf(row), any -> new ArrayList<>(1));
    }

    /** A row that repeats the one before it is needed only if it may have to be rejected along with it. */
    private boolean hold(StagedRow row, List<StagedRow> group) {
        boolean needed =
                group.isEmpty() || settings.maxRejects() >= group.size() || !isRepeat(row, group.get(group.size() - 1));
        return needed && group.add(row);
    }

    private OfMember settle(MemberKey member, Collection<List<StagedRow>> groups, RejectedStarts rejected) {
        List<StagedRow> rows = new ArrayList<>();
        List<StagedRow> dropped = new ArrayList<>();
        List<StagedRow> repeats = new ArrayList<>();

        boolean hasSpans = groups.stream()
                .flatMap(List::stream)
                .anyMatch(row -> row.timing() != null
                        && (row.timed().end() != null || row.timed().importedKey() != null));
        for (List<StagedRow> group : groups) {
            StagedRow first = group.get(0);
            boolean agree = group.stream().allMatch(first::saysTheSameAs);
            if (!agree && duplicates == LoadOptions.Duplicates.REFUSE) {
                reject(member, group);
                rejected.add(first);
                continue;
            }
            List<StagedRow> distinct = group.size() == 1 ? group : withoutRepeats(group, repeats);
            if (agree) {
                rows.addAll(distinct);
            } else if (duplicates == LoadOptions.Duplicates.FIRST) {
                rows.add(first);
                dropped.addAll(distinct.subList(1, distinct.size()));
            } else {
                distinct.subList(0, distinct.size() - 1).forEach(row -> rows.add(hasSpans ? row.emptied() : row));
                rows.add(distinct.get(distinct.size() - 1));
            }
        }
        rows.sort(Comparator.comparingLong(StagedRow::number));
        return new OfMember(rows, dropped, repeats, rejected);
    }

    /**
     * An empty row is nobody's duplicate. Rows with one start and different ends overlap rather than repeat each other, in
     * an import and where overlaps are trimmed, unless the request says what to do with duplicates.
     */
    private DuplicateKey duplicateKeyOf(StagedRow row) {
        StagedRow.Timing timing = row.timing();
        if (timing == null) {
            return new DuplicateKey(null, null, null, 0);
        }
        boolean endsSetApart = duplicates == LoadOptions.Duplicates.REFUSE
                && (rules.areVersions() || settings.ends().overlaps() == LoadOptions.Overlaps.TRIM);
        return new DuplicateKey(
                timing.time(),
                timing.sequence(),
                endsSetApart ? timing.end() : null,
                ends.isEmpty(timing) ? row.number() : 0);
    }

    private static List<StagedRow> withoutRepeats(List<StagedRow> group, List<StagedRow> repeats) {
        List<StagedRow> distinct = new ArrayList<>();
        for (StagedRow row : group) {
            boolean isRepeat = !distinct.isEmpty() && isRepeat(row, distinct.get(distinct.size() - 1));
            (isRepeat ? repeats : distinct).add(row);
        }
        return distinct;
    }

    public static boolean isRepeat(StagedRow row, StagedRow before) {
        return row.saysTheSameAs(before)
                && (row.timing() == null
                        || Objects.equals(
                                row.timed().importedKey(), before.timed().importedKey()));
    }

    private void reject(MemberKey member, List<StagedRow> group) {
        StagedRow first = group.get(0);
        StagedRow different = group.stream()
                .filter(row -> !row.saysTheSameAs(first))
                .findFirst()
                .orElseThrow();
        for (StagedRow row : group) {
            if (row.saysTheSameAs(first)) {
                rejections.rejectAlong(member, duplicate(member, row, different));
            } else {
                rejections.reject(
                        member, List.of(new RowFault(ErrorCode.DUPLICATE_KEY, duplicate(member, row, first))));
            }
        }
    }

    private RowError duplicate(MemberKey member, StagedRow row, StagedRow other) {

        return error(
                member,
                row,
                "Differs from row " + other.number() + ", which has the same key and time. "
                        + rules.adviceOnDuplicates());
    }

    private void requireAtMostMaxRows(int rows, MemberKey member, StagedRow row) {
        if (rows > maxRows) {
            String message = "One member has more than " + maxRows
                    + " rows in this batch. Check the dimension's key, or raise hindsight.limits.member-rows.";
            throw new Problem(ErrorCode.LIMIT_EXCEEDED, message, List.of(error(member, row, message)));
        }
    }

    private RowError error(MemberKey member, StagedRow row, String message) {
        return row.error(String.join(",", definition.key()), new KeyCodec(definition).describe(member), message);
    }
}
