package dev.hindsight.source.watermark;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.model.definition.FieldNames;
import dev.hindsight.remote.read.ResultField;
import dev.hindsight.source.read.LoadIntake;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a row that the lookback reads again from saying anything new. Say that Monday's run loads Oslo, an upload says
 * Bern on Tuesday, and Wednesday's run reads Monday's row again. Dated Wednesday, it would move the member back to Oslo,
 * a change that nobody made. So it keeps the time of the load that first read it.
 */
final class RereadRowDating {

    private final RememberedRows known;
    private final RememberedRows.ForgottenRows forgotten;
    private final List<ResultField> fields;
    private final int[] usedCells;
    private final int[] droppedEnds;
    private final boolean addsTime;
    private final MessageDigest sha256 = DigestUtils.getSha256Digest();

    /** The members with a row that committed late. Their later rows must be loaded anew after it. */
    private final Set<Long> overtaken = new HashSet<>();

    /** @param readsLaterRows whether a row's member's later rows are always read with it */
    RereadRowDating(
            RememberedRows known,
            RememberedRows.ForgottenRows forgotten,
            LoadIntake intake,
            List<ResultField> fields,
            boolean readsLaterRows) {
        this.known = known;
        this.forgotten = forgotten;
        this.fields = fields;
        usedCells = cellsOf(fields, intake::isUsed);
        droppedEnds = cellsOf(fields, field -> !readsLaterRows && intake.isEnd(field));
        addsTime = !known.isEmpty() && !intake.rowsPlaceThemselves(fields);
    }

    /** The cells that {@link #restate} fills, after those of the fields. */
    List<String> addedNames() {
        return addsTime ? List.of(FieldNames.EFFECTIVE_AT) : List.of();
    }

    /**
     * The hash by which a row is recognised. It leaves erased values out, since a hash of a short value gives the value
     * away.
     */
    long fingerprint(@Nullable Object[] cells, @Nullable Object watermarkCell, Predicate<ResultField> isErased) {
        digest(watermarkCell);
        for (int cell : usedCells) {
            digest(isErased.test(fields.get(cell)) ? null : cells[cell]);
        }
        return ByteBuffer.wrap(sha256.digest()).getLong();
    }

    /**
     * Changes a row that was loaded before so that it only repeats itself. The rows must come in the watermark's order.
     *
     * @return the earlier load's time that it keeps, unless the row is news
     */
    Optional<Instant> restate(long fingerprint, long member, Optional<BigDecimal> position, @Nullable Object[] cells) {
        Optional<Instant> firstLoaded = known.firstLoaded(fingerprint);
        if (firstLoaded.isPresent()) {
            // Its end has been loaded. Without the member's next row, which may not be read, it would now be a delete.
            IntStream.of(droppedEnds).forEach(cell -> cells[cell] = null);
        }
        if (!addsTime) {
            return firstLoaded;
        }
        if (overtaken.contains(member) || overtaken.size() >= RememberedRows.CAPACITY) {
            return Optional.empty();
        }
        Optional<Instant> kept = firstLoaded.or(() -> position.flatMap(own -> forgotten.timeOf(member, own)));
        kept.ifPresentOrElse(time -> cells[fields.size()] = time, () -> overtaken.add(member));
        return kept;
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
}
