package dev.hindsight.load.row;

import dev.hindsight.model.problem.RowError;
import dev.hindsight.model.time.Micros;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.Sequence;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.store.journal.StatementCodec;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A row of a batch while it waits to be sorted.
 *
 * @param line of the file, or 0
 * @param timing of any row but a full load's, whose rows all have the load's time
 */
@SuppressWarnings("ArrayRecordComponent") // Compared by saysTheSameAs, and too many to copy.
public record StagedRow(
        long number, long line, byte[] statement, @Nullable Timing timing) {

    /**
     * Where a row stands among its member's other rows.
     *
     * @param time at which the row holds
     * @param start by which it is compared with ends. Here a bare date is always the start of its day.
     * @param end null if it has none, or an open one
     */
    public record Timing(
            Instant time,
            Instant start,
            @Nullable Sequence sequence,
            @Nullable End end,
            @Nullable SurrogateKey importedKey,
            boolean delete) {}

    /**
     * A row's end.
     *
     * @param at by which it is compared
     * @param time at which the member is deleted, if the end is not met
     */
    public record End(Instant at, Instant time, Kind kind) {

        public enum Kind {
            /** The first moment at which the row no longer holds. */
            EXCLUSIVE,
            /** The last at which it does. */
            INCLUSIVE,
            /** Exclusive, from a field that says that the member was deleted. */
            DELETED_AT
        }
    }

    /** Orders timed rows by their sequences, with those that have none first. */
    public static final Comparator<StagedRow> BY_SEQUENCE =
            Comparator.comparing(row -> row.timed().sequence(), Comparator.nullsFirst(Comparator.naturalOrder()));

    private static final List<End.Kind> END_KINDS = List.of(End.Kind.values());

    private static final int HAS_SEQUENCE = 1;
    private static final int HAS_END = 2;
    private static final int HAS_KEY = 4;
    private static final int DELETE = 8;

    public static StagedRow decode(byte[] payload) {
        var in = new ByteReader(payload);
        long number = in.varint();
        long line = number + in.varint();
        byte[] statement = in.sized();
        return new StagedRow(number, line, statement, in.hasMore() ? readTiming(in) : null);
    }

    public byte[] encode(ByteWriter out) {
        out.varint(number).varint(line - number).sized(statement);
        if (timing != null) {
            write(timing, out);
        }
        return out.drain();
    }

    /** The timing, which every row but a full load's has. */
    public Timing timed() {
        return Objects.requireNonNull(timing);
    }

    public boolean saysTheSameAs(StagedRow other) {
        return StatementCodec.saySame(statement, other.statement)
                && (timing == null || Objects.equals(timing.end(), other.timed().end()));
    }

    /** The row once another with the same time has taken its place: it ends where it starts. */
    public StagedRow emptied() {
        Timing own = timed();
        return new StagedRow(
                number,
                line,
                statement,
                new Timing(
                        own.time(),
                        own.start(),
                        own.sequence(),
                        new End(own.start(), own.time(), End.Kind.DELETED_AT),
                        own.importedKey(),
                        own.delete()));
    }

    public RowError error(@Nullable String column, @Nullable String value, String message) {
        return new RowError(number, column, value, message, line == 0 ? null : line, null);
    }

    private static void write(Timing timing, ByteWriter out) {
        long time = Micros.of(timing.time());
        out.int8((timing.sequence() == null ? 0 : HAS_SEQUENCE)
                | (timing.end() == null ? 0 : HAS_END)
                | (timing.importedKey() == null ? 0 : HAS_KEY)
                | (timing.delete() ? DELETE : 0));
        out.int64(time).varint(Micros.of(timing.start()) - time);
        if (timing.sequence() != null) {
            out.sized(timing.sequence().bytes());
        }
        End end = timing.end();
        if (end != null) {
            out.varint(Micros.of(end.at()) - time)
                    .varint(Micros.of(end.time()) - time)
                    .int8(END_KINDS.indexOf(end.kind()));
        }
        if (timing.importedKey() != null) {
            out.varint(timing.importedKey().value());
        }
    }

    private static Timing readTiming(ByteReader in) {
        int has = in.int8();
        long time = in.int64();
        return new Timing(
                Micros.toInstant(time),
                Micros.toInstant(time + in.varint()),
                (has & HAS_SEQUENCE) == 0 ? null : new Sequence(in.sized()),
                (has & HAS_END) == 0
                        ? null
                        : new End(
                                Micros.toInstant(time + in.varint()),
                                Micros.toInstant(time + in.varint()),
                                END_KINDS.get(in.int8())),
                (has & HAS_KEY) == 0 ? null : new SurrogateKey(in.varint()),
                (has & DELETE) != 0);
    }
}
