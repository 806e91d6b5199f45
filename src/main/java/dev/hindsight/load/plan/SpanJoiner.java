package dev.hindsight.load.plan;

import dev.hindsight.catalog.loads.EndCounts;
import dev.hindsight.history.evidence.ImportedKey;
import dev.hindsight.history.evidence.Statement;
import dev.hindsight.load.options.LoadOptions;
import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.load.report.UnmetEnd;
import dev.hindsight.load.row.EndRules;
import dev.hindsight.load.row.RowFault;
import dev.hindsight.load.row.StagedRow;
import dev.hindsight.load.stage.MemberRows;
import dev.hindsight.load.stage.MemberRules;
import dev.hindsight.load.stage.RejectedStarts;
import dev.hindsight.load.stage.StagedBatch;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.StateChange;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.recompute.work.MemberTask;
import dev.hindsight.recompute.work.StatementReach;
import dev.hindsight.store.journal.StatementCodec;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Joins a member's rows that have ends, or surrogate keys, into one history. An end that the next row meets says nothing
 * more, and any other is a delete:
 *
 * <pre>
 * Oslo  January to June      Oslo in January
 * Bern  June to September    Bern in June, deleted in September
 * Rome  November, no end     Rome in November
 * </pre>
 */
public final class SpanJoiner {

    private static final int EXAMPLES = 100;

    private static final Comparator<StagedRow> BY_START_THEN_END = Comparator.comparing(
                    (StagedRow row) -> row.timed().start())
            .thenComparing(row ->
                    row.timed().end() == null ? Instant.MAX : row.timed().end().at())
            .thenComparing(row -> row.timed().sequence(), Comparator.nullsFirst(Comparator.naturalOrder()))
            .thenComparingLong(StagedRow::number);

    private final LoadPlan plan;
    private final Function<List<StagedRow>, List<MemberTask.EncodedStatement>> withoutSpans;
    private final LoadSettings settings;
    private final boolean openRowsOverlap;
    private final boolean holdsDeletes;
    private final RejectedStarts blankKeys;
    private final TimeScale scale;
    private final EndRules rules;
    private final KeyCodec keys;
    private final StatementCodec codec;
    private final StatementReach reach;
    private final ByteWriter buffer = new ByteWriter();
    private final List<UnmetEnd> examples = new ArrayList<>();
    private final AmbiguousEnds ambiguity;
    private long overlaps;
    private long gaps;
    private long deletes;

    /** @param withoutSpans gives the statements of a member whose rows need no joining */
    public SpanJoiner(
            LoadPlan plan,
            MemberRules memberRules,
            Function<List<StagedRow>, List<MemberTask.EncodedStatement>> withoutSpans) {
        this.plan = plan;
        this.withoutSpans = withoutSpans;
        Definition definition = plan.load().definition();
        StagedBatch batch = plan.batch();
        settings = plan.load().settings();
        reach = plan.reach();
        openRowsOverlap = memberRules.areVersions() && batch.summary().hasEnds();
        holdsDeletes = batch.summary().hasUnreadableKey();
        blankKeys = batch.summary().blankKeys();
        scale = definition.timeScale();
        rules = new EndRules(definition, settings);
        keys = new KeyCodec(definition);
        codec = new StatementCodec(definition);
        ambiguity = new AmbiguousEnds(rules, scale);
    }

    /** The member's statements, numbered in the order in which they hold. If its rows overlap, all are rejected. */
    public List<MemberTask.EncodedStatement> statements(MemberKey member, MemberRows.OfMember own) {
        if (!needsJoining(own)) {
            return withoutSpans.apply(own.rows());
        }
        List<RowFault> faults = overlapFaults(member, own.rows());
        if (faults.isEmpty()) {
            return join(member, own);
        }
        plan.batch().rejections().rejectAll(member, own.all(), faults);
        return List.of();
    }

    /** Follows the last member. It refuses ends that look inclusive, and tells the plan what it has found. */
    public void finish() {
        if (settings.ends().reading() == LoadSettings.Ends.Reading.PRESUMED_EXCLUSIVE) {
            ambiguity.refuseIfInclusiveFitsBetter();
        }
        if (plan.batch().summary().hasEnds()) {
            plan.noteEnds(new EndCounts(overlaps, gaps, deletes), examples);
        }
    }

    private boolean needsJoining(MemberRows.OfMember member) {
        return openRowsOverlap
                || Stream.concat(member.rows().stream(), member.dropped().stream())
                        .map(StagedRow::timed)
                        .anyMatch(row -> row.end() != null || row.importedKey() != null);
    }

    /** The rows that reach into the next one, unless those are to be trimmed. */
    private List<RowFault> overlapFaults(MemberKey member, List<StagedRow> rows) {
        if (settings.ends().overlaps() == LoadOptions.Overlaps.TRIM) {
            return List.of();
        }
        List<RowFault> faults = new ArrayList<>();
        List<StagedRow> ordered = ordered(rows, new ArrayList<>());
        for (int index = 0; index + 1 < ordered.size(); index++) {
            StagedRow row = ordered.get(index);
            StagedRow next = ordered.get(index + 1);
            if (overlaps(row.timed(), next.timed())) {
                StagedRow.End end = row.timed().end();
                boolean meetsAsExclusive = end != null
                        && end.kind() == StagedRow.End.Kind.INCLUSIVE
                        && scale.cut(end.at()).equals(scale.cut(next.timed().start()));
                String message = "%s row %d of the same member, which starts at %s. %s"
                        .formatted(
                                end == null
                                        ? "It has no end, and so reaches into"
                                        : "Its end, " + show(end.at()) + ", reaches into",
                                next.number(),
                                show(next.timed().start()),
                                meetsAsExclusive
                                        ? "If ends are exclusive, send toInclusive=false."
                                        : "Mend it, or send overlaps=trim to end each such row where the next starts.");
                faults.add(new RowFault(ErrorCode.OVERLAP, row.error(null, keys.describe(member), message)));
            }
        }
        return faults;
    }

    private List<MemberTask.EncodedStatement> join(MemberKey member, MemberRows.OfMember own) {
        List<StagedRow> silent = new ArrayList<>(own.dropped());
        List<StagedRow> rows = ordered(own.rows(), silent);
        Instant[] times = timesInOrder(rows);
        List<byte[]> statements = new ArrayList<>();
        Map<SurrogateKey, ImportedKey> importedKeys = new LinkedHashMap<>();
        for (int index = 0; index < rows.size(); index++) {
            StagedRow row = rows.get(index);
            StagedRow next = index + 1 < rows.size() ? rows.get(index + 1) : null;
            StagedRow.End end = row.timed().end();
            statements.add(
                    times[index].equals(row.timed().time())
                            ? row.statement()
                            : restated(row, times[index], changeOf(row)));
            reach.add(times[index], row.timed().sequence());
            boolean endsAtNext = next != null && endsAtNext(member, row, next);
            if (end != null && !endsAtNext && !mayBeMetByARejectedRow(row, end, next, own)) {
                statements.add(delete(row, times[index], end));
                deletes += next == null ? 1 : 0;
            }
            boolean holdsForNoTime =
                    rules.isEmpty(row.timed()) || (next != null && isDisplaced(row.timed(), next.timed(), endsAtNext));
            addKey(row, holdsForNoTime, importedKeys);
        }
        silent.forEach(row -> addKey(row, /* empty= */ true, importedKeys));
        if (!importedKeys.isEmpty()) {
            statements.add(codec.encode(new Statement.ImportedKeys(List.copyOf(importedKeys.values())), buffer));
        }
        return IntStream.range(0, statements.size())
                .mapToObj(index -> new MemberTask.EncodedStatement(index + 1L, statements.get(index)))
                .toList();
    }

    /** An empty row within another row's span overlaps nothing, and must not cut that row short: it goes to the silent ones. */
    private List<StagedRow> ordered(List<StagedRow> rows, List<StagedRow> silent) {
        List<StagedRow> sorted = new ArrayList<>(rows);
        sorted.sort(BY_START_THEN_END);
        List<StagedRow> ordered = new ArrayList<>(rows.size());
        for (StagedRow row : sorted) {
            boolean within = !ordered.isEmpty()
                    && rules.isEmpty(row.timed())
                    && overlaps(ordered.get(ordered.size() - 1).timed(), row.timed());
            (within ? silent : ordered).add(row);
        }
        return ordered;
    }

    /** At day grain a bare date holds from late in its day. A row that has ended must still come before the next one. */
    private static Instant[] timesInOrder(List<StagedRow> rows) {
        var times = new Instant[rows.size()];
        for (int index = rows.size() - 1; index >= 0; index--) {
            StagedRow.Timing row = rows.get(index).timed();
            boolean afterNext =
                    row.end() != null && index + 1 < rows.size() && row.time().isAfter(times[index + 1]);
            times[index] = afterNext ? times[index + 1] : row.time();
        }
        return times;
    }

    private boolean overlaps(StagedRow.Timing row, StagedRow.Timing next) {
        return row.end() == null ? openRowsOverlap && !row.delete() : rules.reachesInto(row.end(), next.start());
    }

    /** Whether the next row meets this one's end, or trims it. Counts what it finds. */
    private boolean endsAtNext(MemberKey member, StagedRow row, StagedRow next) {
        StagedRow.End end = row.timed().end();
        if (overlaps(row.timed(), next.timed())) {
            overlaps++;
            note(UnmetEnd.Kind.OVERLAP, member, row, next);
            return true;
        }
        if (end == null) {
            return false;
        }
        ambiguity.note(row, end, next);
        if (!rules.meets(end, next.timed().start())) {
            gaps++;
            note(UnmetEnd.Kind.GAP, member, row, next);
            return false;
        }
        return true;
    }

    /** A rejected row never causes a delete, so the end before it says nothing. */
    private boolean mayBeMetByARejectedRow(
            StagedRow row, StagedRow.End end, @Nullable StagedRow next, MemberRows.OfMember own) {
        return end.kind() != StagedRow.End.Kind.DELETED_AT
                && (holdsDeletes
                        || blankKeys.startsNear(end.at()).anyMatch(start -> rules.meets(end, start))
                        || own.rejected()
                                .mayStartIn(
                                        row.timed().start(),
                                        next == null
                                                ? Instant.MAX
                                                : next.timed().start()));
    }

    /** Whether the next row takes over within the tick in which this one starts, so that no version shows it. */
    private boolean isDisplaced(StagedRow.Timing row, StagedRow.Timing next, boolean endsAtNext) {
        return scale.cut(row.start()).equals(scale.cut(next.start()))
                && (endsAtNext || next.start().isAfter(row.start()));
    }

    private void addKey(StagedRow row, boolean empty, Map<SurrogateKey, ImportedKey> importedKeys) {
        SurrogateKey key = row.timed().importedKey();
        if (key != null) {
            // Of a row that came twice, one copy may have been dropped.
            importedKeys.merge(
                    key,
                    new ImportedKey(key, scale.cut(row.timed().start()), empty),
                    (one, copy) -> one.empty() ? copy : one);
            // A later row in the same tick opens a version that this key belongs to, so it is no mere append.
            reach.add(scale.closeOfTick(row.timed().start()), null);
        }
    }

    /** A delete at its row's own time takes the row's sequence, since without one it would come before the row. */
    private byte[] delete(StagedRow row, Instant time, StagedRow.End end) {
        if (!end.time().isAfter(time)) {
            return restated(row, time, StateChange.DELETE);
        }
        // At day grain a bare date holds from late in its day, where it would outrank that day's rows of other loads.
        Instant at = end.kind() != StagedRow.End.Kind.INCLUSIVE && end.at().isAfter(time) ? end.at() : end.time();
        reach.add(at, null);
        return codec.encode(new Statement.End(at), buffer);
    }

    private StateChange changeOf(StagedRow row) {
        return ((Statement.Timed) codec.decode(row.statement())).change();
    }

    private byte[] restated(StagedRow row, Instant time, StateChange change) {
        return codec.encode(((Statement.Timed) codec.decode(row.statement())).restated(time, change), buffer);
    }

    private void note(UnmetEnd.Kind kind, MemberKey member, StagedRow row, StagedRow next) {
        if (examples.size() < EXAMPLES) {
            StagedRow.End end = row.timed().end();
            examples.add(new UnmetEnd(
                    kind,
                    keys.named(member),
                    row.number(),
                    end == null ? null : show(end.at()),
                    show(next.timed().start())));
        }
    }

    private String show(Instant time) {
        return scale.describe(time);
    }
}
