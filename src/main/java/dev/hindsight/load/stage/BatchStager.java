package dev.hindsight.load.stage;

import dev.hindsight.catalog.Load;
import dev.hindsight.catalog.Turn;
import dev.hindsight.history.Statement;
import dev.hindsight.input.InputRow;
import dev.hindsight.input.RowSource;
import dev.hindsight.input.RowSpec;
import dev.hindsight.load.LoadOptions;
import dev.hindsight.model.ByteWriter;
import dev.hindsight.model.ColumnType;
import dev.hindsight.model.Definition;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.model.KeyCodec;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.MemberKey;
import dev.hindsight.model.Micros;
import dev.hindsight.model.Patch;
import dev.hindsight.model.RowError;
import dev.hindsight.model.RowFaults;
import dev.hindsight.model.Values;
import dev.hindsight.model.When;
import dev.hindsight.platform.BackgroundSteps;
import dev.hindsight.platform.Limits;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberRecord;
import dev.hindsight.store.Erasures;
import dev.hindsight.store.StatementCodec;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns a load's input rows into statements about members, and refuses what would have to be guessed. */
public final class BatchStager {

    /** Rows are handed to the second thread this many at a time, or fewer if their values are long. */
    private static final int HAND_OVER_ROWS = 2048;

    private static final int HAND_OVER_CHARACTERS = 1 << 20;

    private final Definition definition;
    private final LoadOptions options;
    private final LoadMode mode;
    private final LoadFields slots;
    private final int[] keyPositions;
    private final int[] attributePositions;
    private final long maxKeyBytes;
    private final Predicate<MemberKey> erased;
    private final RowFaults faults = new RowFaults();
    private final RowTimes times;
    private final StatementCodec codec;
    private final ByteWriter buffer = new ByteWriter();
    private final ExternalSorter staged;
    private final boolean[] seen;
    private int seenCount;
    private int fewestSaid = Integer.MAX_VALUE;
    private long rows;
    private long suppressed;
    private Instant earliest = Instant.MAX;
    private Instant latest = Instant.MIN;

    public BatchStager(
            Turn turn, LoadOptions options, @Nullable When effectiveAt, Limits limits, ExternalSorter staged) {
        this.definition = turn.definition();
        this.options = options;
        this.staged = staged;
        mode = options.modeOrDefault();
        slots = new LoadFields(definition);
        keyPositions = definition.positionsOf(definition.keyColumns());
        attributePositions = definition.positionsOf(definition.attributes());
        seen = new boolean[definition.columns().size()];
        maxKeyBytes = limits.keySize().toBytes();
        erased = new Erasures(turn.tables()).erased();
        times = new RowTimes(definition, options, effectiveAt, turn.time(), faults);
        codec = new StatementCodec(definition);
    }

    public Instant loadTime() {
        return times.loadTime();
    }

    /** Parses on this thread, while another encodes and sorts. */
    public void read(RowSource source, LongConsumer progress) {
        try (var staging = new BackgroundSteps()) {
            var waiting = new ArrayList<InputRow>();
            var characters = new long[1];
            source.read(slots.shape(options.unknownOrDefault()), row -> {
                waiting.add(row);
                characters[0] += lengthOf(row);
                if (waiting.size() >= HAND_OVER_ROWS || characters[0] >= HAND_OVER_CHARACTERS) {
                    List<InputRow> handed = List.copyOf(waiting);
                    staging.add(() -> handed.forEach(this::stage));
                    waiting.clear();
                    characters[0] = 0;
                    progress.accept(row.number());
                }
            });
            staging.await();
            waiting.forEach(this::stage);
        }
        progress.accept(rows);
        faults.refuseIfAny();
        refuseMissingColumns();
    }

    public Load.Contents contents(long members) {
        Instant time = times.loadTime();
        boolean timed = mode != LoadMode.FULL && !latest.isBefore(earliest);
        return new Load.Contents(time, timed ? earliest : time, timed ? latest : time, rows, suppressed, members);
    }

    /**
     * What a full load says, given a member's rows in order. Under {@code missing=keep} a field that one row omits is
     * null only if another row has it, which is not known until all are read.
     */
    public byte[] listing(List<StagedRow> ofMember) {
        byte[] last = ofMember.get(ofMember.size() - 1).statement();
        if (options.missingOrDefault() != LoadOptions.Missing.KEEP
                || (ofMember.size() == 1 && fewestSaid >= seenCount)) {
            return last;
        }
        var listed = (Statement.Listed) codec.decode(last);
        Patch values = listed.values();
        boolean forgotten =
                ofMember.stream().anyMatch(row -> ((Statement.Listed) codec.decode(row.statement())).values() == null);
        for (int position : attributePositions) {
            if (values != null && !values.says(position) && (forgotten || seen[position])) {
                values.say(position, null);
            }
        }
        return codec.encode(listed, buffer);
    }

    private long lengthOf(InputRow row) {
        long length = 0;
        for (int position : attributePositions) {
            length += Values.weightOf(row.value(position));
        }
        return length;
    }

    private void stage(InputRow row) {
        rows++;
        MemberKey member = member(row);
        if (member != null && erased.test(member)) {
            suppressed++;
            values(row);
            return;
        }
        row.errors().forEach(error -> faults.add(ErrorCode.INVALID_VALUE, error));
        if (member != null && row.errors().isEmpty()) {
            staged.add(new MemberRecord(member, statement(row).encode(buffer)));
        }
    }

    private StagedRow statement(InputRow row) {
        long number = row.number();
        Patch values = values(row);
        if (mode == LoadMode.FULL) {
            if (slots.validTo(row) != null && options.unknownOrDefault() == RowSpec.UnknownFields.REFUSE) {
                faults.add(
                        ErrorCode.UNKNOWN_COLUMN,
                        new RowError(
                                number,
                                "_valid_to",
                                null,
                                "A full load has one time, and no ends. Import history with mode=reload, or send unknown=ignore."));
            }
            var listed = new Statement.Listed(times.hint(number, slots.timeField(row), slots.ownTime(row)), values);
            return new StagedRow(number, 0, StagedRow.NEVER, codec.encode(listed, buffer));
        }
        Instant time = cover(times.time(number, slots.timeField(row), slots.ownTime(row)));
        if (mode == LoadMode.CORRECTION) {
            var correction =
                    new Statement.Correction(time, times.endOfCorrection(number, time, slots.validTo(row)), values);
            return new StagedRow(number, Micros.of(time), StagedRow.NEVER, codec.encode(correction, buffer));
        }
        Instant end = times.end(number, time, slots.validTo(row));
        long deleteAt = end == null ? StagedRow.NEVER : Micros.of(cover(end));
        return new StagedRow(number, Micros.of(time), deleteAt, codec.encode(new Statement.Row(time, values), buffer));
    }

    /** Null for a delete. */
    private @Nullable Patch values(InputRow row) {
        boolean omittedIsNull = mode == LoadMode.FULL && options.missingOrDefault() != LoadOptions.Missing.KEEP;
        var values = new Patch(definition.columns().size());
        int said = 0;
        for (int position : attributePositions) {
            if (row.has(position)) {
                seenCount += seen[position] ? 0 : 1;
                seen[position] = true;
                said++;
            }
            if (row.has(position) || omittedIsNull) {
                values.say(position, row.value(position));
            }
        }
        if (slots.isDelete(row)) {
            return null;
        }
        fewestSaid = Math.min(fewestSaid, said);
        return values;
    }

    private @Nullable MemberKey member(InputRow row) {
        List<Object> key = new ArrayList<>(keyPositions.length);
        for (int position : keyPositions) {
            Object value = row.value(position);
            if (value != null && !(value instanceof String text && text.isBlank())) {
                key.add(value);
                continue;
            }
            String name = definition.columns().get(position).name();
            if (row.errors().stream().noneMatch(error -> error.column() == null || name.equals(error.column()))) {
                faults.add(
                        ErrorCode.INVALID_VALUE,
                        new RowError(
                                row.number(),
                                name,
                                (String) value,
                                "A key value is never null or blank. Fill it in, or leave the row out."));
            }
        }
        MemberKey member = key.size() == keyPositions.length ? KeyCodec.encode(key) : null;
        if (member != null && member.bytes().length > maxKeyBytes) {
            faults.add(
                    ErrorCode.INVALID_VALUE,
                    new RowError(
                            row.number(),
                            definition.key().get(0),
                            ColumnType.text(key.get(0)),
                            "The key is longer than the limit of " + maxKeyBytes
                                    + " bytes (hindsight.limits.key-size)."));
            return null;
        }
        return member;
    }

    private Instant cover(Instant time) {
        earliest = time.isBefore(earliest) ? time : earliest;
        latest = time.isAfter(latest) ? time : latest;
        return time;
    }

    private void refuseMissingColumns() {
        boolean allDeletes = fewestSaid == Integer.MAX_VALUE;
        if (mode != LoadMode.FULL || allDeletes || options.missingOrDefault() != LoadOptions.Missing.REFUSE) {
            return;
        }
        List<String> missing = Arrays.stream(attributePositions)
                .filter(position -> !seen[position])
                .mapToObj(position -> definition.columns().get(position).name())
                .toList();
        if (!missing.isEmpty()) {
            throw ErrorCode.MISSING_COLUMN.problem(
                    "No row of this full batch has " + String.join(", ", missing)
                            + ". Add what is missing, or send missing=null to make it null, or missing=keep to say nothing of it.");
        }
    }
}
