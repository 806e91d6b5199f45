package dev.hindsight.store.journal;

import dev.hindsight.history.evidence.ImportedKey;
import dev.hindsight.history.evidence.Remainder;
import dev.hindsight.history.evidence.Statement;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.time.Grain;
import dev.hindsight.model.time.Micros;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.Patch;
import dev.hindsight.model.value.Sequence;
import dev.hindsight.model.value.StateChange;
import dev.hindsight.model.value.SurrogateKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The journal's format: a kind, its times, and then the row's {@linkplain ValueCodec values}. Equal statements give
 * equal bytes. The format is stored, so a kind must never change.
 */
public final class StatementCodec {

    private static final int UNLISTED = 0;
    private static final int ROW = 1;
    private static final int CORRECTION = 2;
    private static final int LISTED = 3;
    private static final int LISTED_WITH_TIME = 4;
    private static final int INFERRED = 5;
    private static final int SEQUENCED_AT_OWN_TIME = 6;
    private static final int SEQUENCED_AT_LOAD_TIME = 7;
    /** Added to the kind of a row that is a delete. */
    private static final int DELETED = 8;

    private static final int REJECTED = 16;
    private static final int IMPORTED_KEYS = 17;
    private static final int END = 18;
    private static final int ROW_AT_LOAD_TIME = 19;
    private static final int CURRENT_ROW = 20;

    /** At day grain, the time of {@link #LISTED_WITH_TIME} is a bare date. This kind has a time of day. */
    private static final int LISTED_WITH_TIME_OF_DAY = 21;

    private static final int AT_HORIZON = 22;

    private final ValueCodec values;
    private final TimeScale scale;

    private static final Remainder NO_REMAINDER = new Remainder(null, 1, false, new Patch(0), Map.of());

    public StatementCodec(Definition definition) {
        values = new ValueCodec(definition);
        scale = definition.timeScale();
    }

    public static byte[] unlisted() {
        return new byte[] {UNLISTED};
    }

    static boolean isCorrection(byte[] statement) {
        return statement[0] == CORRECTION || statement[0] == DELETED + CORRECTION;
    }

    /** Whether a row of the journal holds a correction, in SQL. */
    static String isCorrectionSql() {
        return "get_byte(statement, 0) in (%d, %d)".formatted(CORRECTION, DELETED + CORRECTION);
    }

    /** Whether a row of the journal holds an import's keys, in SQL. */
    static String isImportedKeysSql() {
        return "get_byte(statement, 0) = " + IMPORTED_KEYS;
    }

    public static byte[] rejected() {
        return new byte[] {REJECTED};
    }

    public static boolean isRejected(byte[] statement) {
        return statement[0] == REJECTED;
    }

    /** Whether a listing, or its fingerprint, is of a row with values: not absent, not a delete, and not rejected. */
    public static boolean listsValues(byte[] listing) {
        return listing[0] == LISTED || listing[0] == LISTED_WITH_TIME || listing[0] == LISTED_WITH_TIME_OF_DAY;
    }

    /** Whether the statement is a row that has no time of its own. */
    public static boolean isAtLoadTime(byte[] statement) {
        int kind = statement[0] & ~DELETED;
        return kind == ROW_AT_LOAD_TIME || kind == SEQUENCED_AT_LOAD_TIME;
    }

    /** Whether two statements are equal, but that one row may spell out the load's time, which the other leaves out. */
    public static boolean saySame(byte[] one, byte[] other) {
        return kindAtOwnTime(one[0]) == kindAtOwnTime(other[0])
                && Arrays.equals(one, 1, one.length, other, 1, other.length);
    }

    private static int kindAtOwnTime(int kind) {
        return (kind & ~DELETED) == ROW_AT_LOAD_TIME ? (kind & DELETED) + ROW : kind;
    }

    public @Nullable Instant ownTimeOfListing(byte[] listing) {
        return listing[0] != LISTED && decodeWithoutValues(listing) instanceof Statement.Listed listed
                ? listed.ownTime()
                : null;
    }

    /** Encodes a statement by way of a buffer, which is empty before and after. */
    public byte[] encode(Statement statement, ByteWriter out) {
        if (statement instanceof Statement.End end) {
            out.int8(END).varint(Micros.of(end.time()));
        } else if (statement instanceof Statement.Changing changing) {
            StateChange change = changing.change();
            writeHeader(changing, change instanceof Patch ? 0 : DELETED, out);
            if (change instanceof Patch patch) {
                values.write(patch, out);
            }
        } else if (statement instanceof Statement.Inferred inferred) {
            out.int8(INFERRED).varint(inferred.time().micros());
        } else if (statement instanceof Statement.ImportedKeys imported) {
            out.int8(IMPORTED_KEYS);
            imported.keys()
                    .forEach(key -> out.varint(key.key().value())
                            .varint(key.start().micros())
                            .int8(key.empty() ? 1 : 0));
        } else {
            out.int8(statement instanceof Statement.Rejected ? REJECTED : UNLISTED);
        }
        return out.drain();
    }

    public Statement decode(byte[] bytes) {
        return decode(bytes, values::read, this::readRemainder);
    }

    /** The kind and times of a statement of which only the first bytes are at hand. It says nothing of any column. */
    Statement decodeWithoutValues(byte[] firstBytes) {
        return firstBytes[0] == IMPORTED_KEYS
                ? new Statement.ImportedKeys(List.of())
                : decode(firstBytes, in -> new Patch(0), in -> NO_REMAINDER);
    }

    static IllegalStateException notUnderstood(String what) {
        return new IllegalStateException(
                "The journal holds " + what + ", which this version of Hindsight does not know");
    }

    private void writeHeader(Statement.Changing statement, int deleted, ByteWriter out) {
        if (statement instanceof Statement.Listed listed) {
            writeListed(listed.ownTime(), deleted, out);
        } else if (statement instanceof Statement.Row row) {
            writeRow(row, deleted, out);
        } else if (statement instanceof Statement.CurrentRow row) {
            out.int8(deleted + CURRENT_ROW).varint(Micros.of(row.time())).varint(Micros.of(row.ownTime()));

        } else if (statement instanceof Statement.AtHorizon state) {
            out.int8(deleted + AT_HORIZON).varint(Micros.of(state.time())).int8(state.changedAtHorizon() ? 1 : 0);
            writeRemainder(state.remainder(), out);
        } else {
            var correction = (Statement.Correction) statement;
            out.int8(deleted + CORRECTION)
                    .varint(Micros.of(correction.time()))
                    .varint(correction.until().micros());
        }
    }

    private void writeRemainder(Remainder remainder, ByteWriter out) {
        out.varint(Objects.requireNonNullElse(remainder.since(), Tick.OPEN).micros())
                .varint(remainder.number())
                .int8(remainder.lostVersions() ? 1 : 0)
                .varint(remainder.followedWereNull().size());
        new TreeMap<>(remainder.followedWereNull())
                .forEach((columnId, wasNull) -> out.varint(columnId).int8(wasNull ? 1 : 0));
        var firstValues = new ByteWriter();
        values.write(remainder.firstValues(), firstValues);
        out.sized(firstValues.drain());
    }

    private Remainder readRemainder(ByteReader in) {
        var since = new Tick(in.varint());
        int number = (int) in.varint();
        boolean lostVersions = in.int8() == 1;
        Map<Integer, Boolean> wereNull = new HashMap<>();
        for (long left = in.varint(); left > 0; left--) {
            wereNull.put((int) in.varint(), in.int8() == 1);
        }
        return new Remainder(
                since.isOpen() ? null : since, number, lostVersions, values.read(new ByteReader(in.sized())), wereNull);
    }

    private static void writeRow(Statement.Row row, int deleted, ByteWriter out) {
        boolean hasOwnTime = row.timeSource() == Statement.TimeSource.ROW;
        Sequence sequence = row.sequence();
        if (sequence == null) {
            out.int8(deleted + (hasOwnTime ? ROW : ROW_AT_LOAD_TIME)).varint(Micros.of(row.time()));
        } else {
            out.int8(deleted + (hasOwnTime ? SEQUENCED_AT_OWN_TIME : SEQUENCED_AT_LOAD_TIME));
            out.varint(Micros.of(row.time())).sized(sequence.bytes());
        }
    }

    private void writeListed(@Nullable Instant ownTime, int deleted, ByteWriter out) {
        if (ownTime == null) {
            out.int8(deleted + LISTED);
        } else if (scale.grain() != Grain.DAY) {
            out.int8(deleted + LISTED_WITH_TIME).varint(Micros.of(ownTime));
        } else if (ownTime.equals(scale.closeOfTick(ownTime))) {
            out.int8(deleted + LISTED_WITH_TIME).varint(scale.cut(ownTime).micros());
        } else {
            out.int8(deleted + LISTED_WITH_TIME_OF_DAY).varint(Micros.of(ownTime));
        }
    }

    private Instant readListedTime(ByteReader in) {
        long micros = in.varint();
        return scale.grain() == Grain.DAY ? scale.closeOf(new Tick(micros).date()) : Micros.toInstant(micros);
    }

    private Statement decode(
            byte[] bytes, Function<ByteReader, Patch> values, Function<ByteReader, Remainder> remainder) {
        var in = new ByteReader(bytes);
        int kind = in.int8();

        return switch (kind) {
            case UNLISTED -> new Statement.Unlisted();
            case REJECTED -> new Statement.Rejected();
            case END -> new Statement.End(readTime(in));
            case INFERRED -> new Statement.Inferred(new Tick(in.varint()));
            case IMPORTED_KEYS -> readImportedKeys(in);
            default ->
                readChanging(kind, in, remainder, () -> (kind & DELETED) == 0 ? values.apply(in) : StateChange.DELETE);
        };
    }

    private Statement readChanging(
            int kind, ByteReader in, Function<ByteReader, Remainder> remainder, Supplier<StateChange> change) {
        return switch (kind & ~DELETED) {
            case ROW -> new Statement.Row(readTime(in), Statement.TimeSource.ROW, null, change.get());
            case ROW_AT_LOAD_TIME -> new Statement.Row(readTime(in), Statement.TimeSource.LOAD, null, change.get());
            case SEQUENCED_AT_OWN_TIME ->
                new Statement.Row(readTime(in), Statement.TimeSource.ROW, new Sequence(in.sized()), change.get());
            case SEQUENCED_AT_LOAD_TIME ->
                new Statement.Row(readTime(in), Statement.TimeSource.LOAD, new Sequence(in.sized()), change.get());
            case CURRENT_ROW -> new Statement.CurrentRow(readTime(in), readTime(in), change.get());
            case AT_HORIZON -> new Statement.AtHorizon(readTime(in), in.int8() == 1, remainder.apply(in), change.get());
            case CORRECTION -> new Statement.Correction(readTime(in), new Tick(in.varint()), change.get());
            case LISTED -> new Statement.Listed(null, change.get());
            case LISTED_WITH_TIME -> new Statement.Listed(readListedTime(in), change.get());
            case LISTED_WITH_TIME_OF_DAY -> new Statement.Listed(readTime(in), change.get());
            default -> throw notUnderstood("a statement of kind " + kind);
        };
    }

    private static Instant readTime(ByteReader in) {
        return Micros.toInstant(in.varint());
    }

    private static Statement readImportedKeys(ByteReader in) {
        List<ImportedKey> keys = new ArrayList<>();
        while (in.hasMore()) {
            keys.add(new ImportedKey(new SurrogateKey(in.varint()), new Tick(in.varint()), in.int8() == 1));
        }
        return new Statement.ImportedKeys(keys);
    }
}
