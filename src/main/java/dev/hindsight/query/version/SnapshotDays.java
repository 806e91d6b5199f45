package dev.hindsight.query.version;

import dev.hindsight.catalog.loads.Ledgers;
import dev.hindsight.catalog.loads.Load;
import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.history.ledger.Position;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.output.TableColumn;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.query.list.PagedList;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The days from the horizon on that have an active full load. No copy is stored for any: a snapshot is a query on the versions. */
final class SnapshotDays implements PagedList<SnapshotDays.Snapshot, SnapshotDays.Snapshot> {

    @Schema(description = "A day that has an active full load")
    record Snapshot(
            LocalDate date,
            @Schema(description = "The day's last one") long loadId) {}

    private final DimensionAtRevision reading;
    private final Loads loads;
    private final NavigableMap<LocalDate, Position> lastOfDay = new TreeMap<>();

    SnapshotDays(DimensionAtRevision reading, Loads loads, Ledgers ledgers) {
        this.reading = reading;
        this.loads = loads;
        Ledger ledger = ledgers.at(reading.dimension(), reading.revision());
        reading.definition().feeds().stream()
                .flatMap(feed -> ledger.chainOf(feed.id()).active().stream())
                .filter(full -> !reading.dimension().hasForgotten(full.time()))
                .sorted()
                .forEach(full -> lastOfDay.put(reading.scale().dayOf(full.time()), full));
    }

    /** The close of a day, if that has a snapshot. */
    Instant closeOf(LocalDate day) {
        Instant close = reading.remembered("The date", reading.scale().closeOf(day));
        if (!lastOfDay.containsKey(day)) {
            throw ErrorCode.NOT_FOUND.problem(
                    "There is no active full load for " + day + ". For any day, ask for the members with asOf.");
        }
        return close;
    }

    @Override
    public Slice<Snapshot> slice(@Nullable ByteReader position, int limit) {
        Slice<Map.Entry<LocalDate, Position>> days = Slice.of(List.copyOf(lastOfDay.entrySet()), position, limit);
        Map<Long, Load> byArrival = loads.byArrival(
                reading.dimension(),
                days.entries().stream().map(day -> day.getValue().arrival()).toList());
        return new Slice<>(
                days.entries().stream()
                        .map(day -> new Snapshot(
                                day.getKey(),
                                Objects.requireNonNull(
                                                byArrival.get(day.getValue().arrival()))
                                        .id()))
                        .toList(),
                days.next());
    }

    @Override
    public Snapshot json(Snapshot snapshot) {
        return snapshot;
    }

    @Override
    public List<TableColumn> columns() {
        return List.of(new TableColumn("date", ColumnType.DATE), new TableColumn("load_id", ColumnType.INTEGER));
    }

    @Override
    public List<@Nullable Object> row(Snapshot snapshot) {
        return List.of(snapshot.date(), snapshot.loadId());
    }
}
