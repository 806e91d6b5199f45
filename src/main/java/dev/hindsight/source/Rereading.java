package dev.hindsight.source;

import dev.hindsight.input.InputRow;
import dev.hindsight.input.value.Cells;
import dev.hindsight.remote.ResultField;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a row that the lookback reads again from saying anything new. Say that Monday's run loads Oslo, an upload says
 * Bern on Tuesday, and Wednesday's run reads Monday's row again. Dated Wednesday, it would move the member back to Oslo,
 * a change that nobody made. So it keeps the time of the load that first read it.
 */
final class Rereading {

    private final KnownRows known;
    private final int fieldCount;
    private final int[] usedCells;
    private final int[] keyCells;
    private final int[] endCells;
    private final boolean addsTime;
    private final MessageDigest sha256 = newSha256();

    /** Members with a row that committed late. Their later rows must be said again after it. */
    private final Set<Long> overtaken = new HashSet<>();

    Rereading(KnownRows known, LoadIntake intake, List<ResultField> fields) {
        this.known = known;
        fieldCount = fields.size();
        usedCells = cellsOf(fields, intake::isUsed);
        keyCells = cellsOf(fields, intake::isKey);
        endCells = cellsOf(fields, intake::isEnd);
        addsTime = !known.isEmpty() && !intake.rowsPlaceThemselves(fields);
    }

    /** The cells that {@link #restate} fills, after those of the fields. */
    List<String> addedNames() {
        return addsTime ? List.of(LoadIntake.EFFECTIVE_AT) : List.of();
    }

    long fingerprint(@Nullable Object[] cells, @Nullable Object watermarkCell) {
        digest(watermarkCell);
        return fingerprint(cells, usedCells);
    }

    /**
     * Changes a row that was loaded before so that it only repeats itself. The rows must come in the watermark's order.
     *
     * @return the time of the load that first read it, unless the row is news
     */
    Optional<Instant> restate(long fingerprint, @Nullable Object[] cells) {
        Optional<Instant> firstLoaded = known.firstLoaded(fingerprint);
        if (firstLoaded.isPresent()) {
            // Its end has been loaded. Without the member's next row, which may not be read, it would now be a delete.
            IntStream.of(endCells).forEach(cell -> cells[cell] = null);
        }
        if (!addsTime) {
            return firstLoaded;
        }
        long member = fingerprint(cells, keyCells);
        if (overtaken.contains(member) || overtaken.size() >= KnownRows.CAPACITY) {
            firstLoaded = Optional.empty();
        } else if (firstLoaded.isEmpty()) {
            overtaken.add(member);
        }
        cells[fieldCount] = firstLoaded.isPresent() ? firstLoaded.get() : InputRow.OMITTED;
        return firstLoaded;
    }

    private long fingerprint(@Nullable Object[] cells, int[] chosen) {
        for (int cell : chosen) {
            digest(cells[cell]);
        }
        return ByteBuffer.wrap(sha256.digest()).getLong();
    }

    private void digest(@Nullable Object cell) {
        String text = Cells.shown(cell);
        sha256.update((text == null ? "-" : text.length() + ":" + text).getBytes(StandardCharsets.UTF_8));
    }

    private static int[] cellsOf(List<ResultField> fields, Predicate<ResultField> test) {
        return IntStream.range(0, fields.size())
                .filter(cell -> test.test(fields.get(cell)))
                .toArray();
    }

    private static MessageDigest newSha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
