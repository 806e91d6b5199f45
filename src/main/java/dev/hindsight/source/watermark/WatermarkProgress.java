package dev.hindsight.source.watermark;

import dev.hindsight.model.value.MemberKey;
import dev.hindsight.remote.read.OpenTransaction;
import dev.hindsight.remote.read.ServerClock;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * How far the runs with a watermark have come. Every row up to {@code reached} has been loaded, but for those that
 * {@code held} and {@code openTransactions} stand for.
 *
 * @param reached the highest position that a row had, and that was not ahead of the source
 * @param reachedAt when that was last so, by the service's clock
 * @param held where the next run must start at the latest, for a row that was rejected or not yet committed
 * @param openTransactions by id, the position that had been reached before each began. Empty if they were not noted.
 */
record WatermarkProgress(
        BigDecimal reached,
        Instant reachedAt,
        Optional<BigDecimal> held,
        Optional<Map<String, BigDecimal>> openTransactions,
        RememberedRows remembered) {

    /** The position before all rows. */
    static final BigDecimal BEGINNING = new BigDecimal("-1e100");

    static WatermarkProgress none(Instant now) {
        return new WatermarkProgress(BEGINNING, now, Optional.empty(), Optional.empty(), RememberedRows.NONE);
    }

    /**
     * Lowers the progress to what the source's clock showed when it was reached. That matters once the clock has been
     * set back.
     */
    WatermarkProgress notAheadOf(ServerClock clock, Instant now, WatermarkColumn column) {
        return column.positionAt(clock.minus(Duration.between(reachedAt, now)))
                .map(limit -> lowered(limit::min, remembered))
                .orElse(this);
    }

    /** Keeps only positions that other members' rows have too, by lowering the rest. Runs then read more, never less. */
    WatermarkProgress without(List<MemberKey> erased) {
        RememberedRows others = remembered.without(erased);
        NavigableSet<BigDecimal> positions = others.positions();
        return lowered(position -> Objects.requireNonNullElse(positions.floor(position), BEGINNING), others);
    }

    /** Takes rows of which some have lost their positions. Only what stood at such a position is lowered, so that runs read little more. */
    WatermarkProgress losingPositionsBut(RememberedRows kept) {
        Set<BigDecimal> before = remembered.positions();
        NavigableSet<BigDecimal> after = kept.positions();
        return lowered(
                position -> before.contains(position)
                        ? Objects.requireNonNullElse(after.floor(position), BEGINNING)
                        : position,
                kept);
    }

    boolean hasSeen(OpenTransaction transaction) {
        return openTransactions.orElse(Map.of()).containsKey(transaction.id());
    }

    /** For each of the transactions that are open now, the position that its rows are above. */
    Map<String, BigDecimal> floorsOf(Set<OpenTransaction> open) {
        return open.stream().collect(Collectors.toMap(OpenTransaction::id, this::floorOf));
    }

    /** Where a run starts. The rows of a transaction are looked for once it is no longer among those that are open. */
    BigDecimal start(WatermarkColumn column, Set<String> open) {
        BigDecimal start = lookBack(column, lowestFloor(id -> !open.contains(id)));
        return held.map(start::min).orElse(start);
    }

    RememberedRows.ForgottenRows forgottenRows(WatermarkColumn column) {
        return remembered.forgottenBelow(lookBack(column, reached));
    }

    WatermarkProgress knowing(RememberedRows rows) {
        return lowered(UnaryOperator.identity(), rows);
    }

    private static BigDecimal lookBack(WatermarkColumn column, BigDecimal position) {
        return position.compareTo(BEGINNING) <= 0 ? BEGINNING : column.lookBackFrom(position);
    }

    private BigDecimal floorOf(OpenTransaction transaction) {
        BigDecimal ifUnseen = transaction.isPrepared() ? lowestFloor(id -> true) : reached;
        return openTransactions
                .map(floors -> floors.getOrDefault(transaction.id(), ifUnseen))
                .orElse(BEGINNING);
    }

    private BigDecimal lowestFloor(Predicate<String> counts) {
        return openTransactions.orElse(Map.of()).entrySet().stream()
                .filter(floor -> counts.test(floor.getKey()))
                .map(Map.Entry::getValue)
                .reduce(reached, BigDecimal::min);
    }

    private WatermarkProgress lowered(UnaryOperator<BigDecimal> lower, RememberedRows rows) {
        return new WatermarkProgress(
                lower.apply(reached),
                reachedAt,
                held.map(lower),
                openTransactions.map(floors -> floors.entrySet().stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, floor -> lower.apply(floor.getValue())))),
                rows);
    }
}
