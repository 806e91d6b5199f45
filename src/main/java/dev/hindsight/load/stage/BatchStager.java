package dev.hindsight.load.stage;

import dev.hindsight.catalog.Turn;
import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.catalog.loads.RejectedRows;
import dev.hindsight.input.rows.InputRow;
import dev.hindsight.input.rows.RowSource;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.load.options.LoadOptions;
import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.load.report.LoadProgress;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.model.value.Values;
import dev.hindsight.platform.BackgroundSteps;
import dev.hindsight.platform.Closing;
import dev.hindsight.platform.Limits;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.MemberRecord;
import dev.hindsight.store.erasure.ErasedMembers;
import dev.hindsight.store.journal.StatementCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Reads a load's rows, and sorts what they say by member. It parses on one thread, while another encodes and sorts. */
final class BatchStager {

    /** Rows are handed to the second thread this many at a time, or fewer if their values are long. */
    private static final int HAND_OVER_ROWS = 2048;

    /** The first ones go sooner, so that a small batch has both threads too. */
    private static final int FIRST_HAND_OVER_ROWS = 128;

    private static final long HAND_OVER_BYTES = 2 << 20;

    private final LoadSettings settings;

    private final RowSource source;
    private final LoadFields fields;
    private final FeedConventions conventions;
    private final RowKeys keys;
    private final RowStatements statements;
    private final ErasedMembers erased;
    private final StrayQuotes strayQuotes;
    private final StagedBatch batch;
    private final Map<String, Integer> unseenNamedFields;
    private final List<RowFault> faults = new ArrayList<>();
    private final ByteWriter buffer = new ByteWriter();
    private final RejectedStarts blankKeys = new RejectedStarts();
    private long rows;
    private long suppressed;
    private boolean hasStarts;
    private boolean hasEnds;
    private boolean hasUnreadableKey;

    BatchStager(
            Turn turn,
            LoadSettings settings,
            RowSource source,
            RepeatedRows repeatedRows,
            Loads loads,
            Limits limits,
            Tuning tuning) {
        Definition definition = turn.definition();
        this.settings = settings;
        this.source = source;
        fields = new LoadFields(definition, settings);
        conventions = new FeedConventions(
                loads, turn.dimension().id(), settings.feed().id());
        keys = new RowKeys(definition, fields, limits);
        statements = new RowStatements(definition, settings, fields, source, turn.time());
        erased = new ErasedMembers(turn.tables());
        strayQuotes = StrayQuotes.in(source);
        unseenNamedFields = fields.named();
        batch = new StagedBatch(
                new RowRejections(definition, settings.maxRejects(), erased, strayQuotes, tuning),
                new ColumnCoverage(definition, settings.feed(), fields),
                repeatedRows,
                tuning);
    }

    /** The caller closes the result. */
    StagedBatch stage(LoadProgress progress) {
        return Closing.onFailure(batch, () -> {
            read(progress);
            return finish(progress);
        });
    }

    private void read(LoadProgress progress) {
        RowSpec spec = fields.rowSpec().remembering(field -> conventions.of(fields.identityOf(field)));
        int width = spec.wanted().size();
        try (var staging = new BackgroundSteps()) {
            var waiting = new ArrayList<InputRow>();
            var weight = new AtomicLong();
            Consumer<InputRow> handOver = row -> {
                waiting.add(row);
                int enough = row.number() <= HAND_OVER_ROWS ? FIRST_HAND_OVER_ROWS : HAND_OVER_ROWS;
                if (weight.addAndGet(weightOf(row, width)) >= HAND_OVER_BYTES || waiting.size() >= enough) {
                    List<InputRow> handed = List.copyOf(waiting);
                    waiting.clear();
                    staging.add(() -> handed.forEach(this::stage));
                    // Very wide rows are not queued, since each is copied several times on its way.
                    if (weight.getAndSet(0) >= 2 * HAND_OVER_BYTES) {
                        staging.await();
                    }
                    progress.read(row.number());
                }
            };

            if (settings.mode() == LoadMode.FULL) {
                source.readUnseen(spec, batch.repeatedRows(), handOver);
            } else {
                source.read(spec, handOver);
            }
            staging.await();
            waiting.forEach(this::stage);
        }
    }

    private StagedBatch finish(LoadProgress progress) {
        Optional<RowContext> context = batch.repeatedRows().finish(batch.sorted::sorted, batch.coverage());
        rows += batch.repeatedRows().skipped();
        progress.read(rows);
        batch.rejections().refuseIfTooMany();
        refuseMissingFields();
        batch.finish(
                new StagedBatch.Summary(
                        rows, suppressed, hasStarts, hasEnds, hasUnreadableKey, blankKeys, source.table()),
                context,
                conventions.decided());
        return batch;
    }

    private void stage(InputRow row) {
        rows++;
        hasStarts = hasStarts || (settings.mode() == LoadMode.IMPORT && fields.hasStartField(row));
        hasEnds |= fields.hasEndField(row);
        if (!unseenNamedFields.isEmpty()) {
            unseenNamedFields
                    .values()
                    .removeIf(field -> row.has(field) || !row.errors().isEmpty());
        }
        faults.clear();
        MemberKey member = keys.memberOf(row, faults);
        SurrogateKey importedKey = fields.surrogateKey(row);
        batch.importedKeys().reserve(importedKey);
        if (!row.errors().isEmpty() && mayHoldOtherRows(row)) {
            // Skipping such a row, for any reason, would hide its fault and let a full load delete the other rows'
            // members.
            statements.read(row, faults);
            reject(RejectedRows.ANYBODY, row);
        } else if (SurrogateKey.UNKNOWN.equals(importedKey) || fields.isSkipped(row)) {
            suppressed++;
        } else if (importedKey != null && importedKey.value() <= 0 && member.equals(RejectedRows.NOBODY)) {
            suppressed++;
            batch.importedKeys().addUnknownMember(importedKey, row.number());
        } else if (erased.contains(member)) {
            suppressed++;
            if (row.errors().isEmpty()) {
                batch.coverage().note(row);
            }
        } else {
            Set<Integer> erasedColumns = erased.erasedColumnIds(member);
            InputRow permitted = erasedColumns.isEmpty() ? row : row.withEmpty(fields.ofColumns(erasedColumns));
            statements
                    .read(permitted, faults)
                    .ifPresentOrElse(
                            staged -> accept(member, row, staged, erasedColumns),
                            () -> reject(mayHoldOtherRows(row) ? RejectedRows.ANYBODY : member, row));
        }
    }

    private void accept(MemberKey member, InputRow row, StagedRow staged, Set<Integer> erasedColumns) {
        batch.rejections().remember(row);
        // The rows that show which columns have values are parsed every time. Nothing may be kept of an erased value.
        boolean mayBeLeftOut = !batch.coverage().note(row)
                && erasedColumns.isEmpty()
                && StatementCodec.listsValues(staged.statement());
        batch.importedKeys().add(member, staged);
        batch.sorted.add(
                new MemberRecord(member, (mayBeLeftOut ? staged.withRawHash(row.rawHash()) : staged).encode(buffer)));
    }

    private boolean mayHoldOtherRows(InputRow row) {
        return strayQuotes.mayHaveJoined(row.asGiven(), row.errors());
    }

    private void reject(MemberKey member, InputRow row) {
        hasUnreadableKey |= member.equals(RejectedRows.ANYBODY);
        if (!RejectedRows.isKey(member) && !erased.isEmpty()) {
            // A refusal lists these faults, and the row could be an erased member's.
            faults.replaceAll(fault -> new RowFault(fault.code(), fault.error().withoutValues()));
        }
        batch.rejections().remember(row);
        batch.rejections().reject(member, faults);
        if (row.spoilsTheBatch()) {
            batch.rejections().refuseAnyway(faults);
        }
        if (RejectedRows.isKey(member)) {
            batch.sorted.add(new MemberRecord(member, statements.rejected(row).encode(buffer)));
        } else if (member.equals(RejectedRows.NOBODY)) {
            blankKeys.add(statements.rejected(row));
        }
    }

    private void refuseMissingFields() {
        if (rows > 0 && !unseenNamedFields.isEmpty()) {
            Map.Entry<String, Integer> named =
                    unseenNamedFields.entrySet().iterator().next();
            throw ErrorCode.MISSING_COLUMN.problem("No row has the field %s that %s names. Check its spelling."
                    .formatted(Excerpt.quoted(fields.nameOf(named.getValue())), named.getKey()));
        }
        List<Column> missing = batch.coverage().missing();
        if (settings.mode() == LoadMode.FULL
                && settings.missing() == LoadOptions.Missing.REFUSE
                && !missing.isEmpty()) {
            throw ErrorCode.MISSING_COLUMN.problem(
                    "No row of this full batch has "
                            + missing.stream().map(Column::name).collect(Collectors.joining(", "))
                            + ". Add what is missing, or send missing=null to make it null, or missing=keep to say nothing of it.");
        }
    }

    private static long weightOf(InputRow row, int width) {
        long weight = 0;
        for (int field = 0; field < width; field++) {
            weight += Values.weightOf(row.value(field));
        }
        return weight;
    }
}
