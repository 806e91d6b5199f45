package dev.hindsight.load.stage;

import dev.hindsight.input.rows.InputRow;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.time.Micros;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A batch's rows as they came, in a temporary file. Some faults, such as a duplicate, show only after sorting, and a
 * query's result cannot be read again.
 */
final class GivenRows {

    /**
     * One row.
     *
     * @param heldAt null if its time cannot be read
     * @param changesKey whether it is the new row of an event that changes a key, and so stands for two members
     */
    record Found(InputRow.AsGiven row, @Nullable Instant heldAt, boolean changesKey) {}

    private final ExternalSorter rows;
    private final ByteWriter out = new ByteWriter();
    private List<String> lastNames = List.of();
    private long lastNumber;

    GivenRows(ExternalSorter rows) {
        this.rows = rows;
    }

    /** Sorts as the number does. */
    static MemberKey keyOf(long row) {
        return KeyCodec.encode(List.of(row));
    }

    /** The names are written only where they differ from those of the row before. */
    void add(long number, InputRow.AsGiven row, @Nullable Instant heldAt) {
        boolean sameNames = number >= lastNumber && row.names().equals(lastNames);
        lastNumber = number;
        out.int8(sameNames ? 0 : 1);
        if (!sameNames) {
            lastNames = row.names();
            write(lastNames);
        }
        write(row.cells());
        if (heldAt != null) {
            out.int64(Micros.of(heldAt));
        }
        rows.add(new MemberRecord(keyOf(number), out.drain()));
    }

    /** Finds rows by {@link #keyOf}. They must be asked for in order. */
    Function<MemberKey, Found> finder() {
        MemberCursor cursor = rows.sorted();
        return new Function<>() {
            private List<String> names = List.of();

            @Override
            public Found apply(MemberKey wanted) {
                int found = 0;
                while (true) {
                    MemberRecord record = Objects.requireNonNull(cursor.next());
                    var in = new ByteReader(record.payload());
                    if (in.int8() == 1) {
                        names = read(in).stream().map(Objects::requireNonNull).toList();
                    }
                    found += record.member().equals(wanted) ? 1 : 0;
                    if (found > 0 && !wanted.equals(cursor.peek())) {
                        var row = new InputRow.AsGiven(names, read(in));
                        return new Found(row, in.hasMore() ? Micros.toInstant(in.int64()) : null, found > 1);
                    }
                }
            }
        };
    }

    private void write(List<? extends @Nullable String> texts) {
        out.varint(texts.size());
        for (String text : texts) {
            if (text == null) {
                out.int8(0);
            } else {
                out.int8(1).sized(text.getBytes(StandardCharsets.UTF_8));
            }
        }
    }

    private static List<@Nullable String> read(ByteReader in) {
        List<@Nullable String> texts = new ArrayList<>();
        for (long left = in.varint(); left > 0; left--) {
            texts.add(in.int8() == 0 ? null : in.sizedText());
        }
        return texts;
    }
}
