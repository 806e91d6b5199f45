package dev.hindsight.query;

import dev.hindsight.catalog.Load;
import dev.hindsight.catalog.Loads;
import dev.hindsight.history.JournalEntry;
import dev.hindsight.history.Ledger;
import dev.hindsight.history.MemberJournal;
import dev.hindsight.history.Position;
import dev.hindsight.history.Statement;
import dev.hindsight.model.ByteReader;
import dev.hindsight.model.Column;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.MemberKey;
import dev.hindsight.model.Patch;
import dev.hindsight.model.Spelling;
import dev.hindsight.output.VersionPresenter;
import dev.hindsight.store.Journal;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.util.RawValue;

/** What each load said of one member, active or not, in time order: why its history is what it is. */
final class Observations implements Listing<Observations.Said, Observations.Said> {

    @Schema(name = "Observation", description = "What one load said of a member")
    record Said(
            @Schema(description = "Null where a fact made the member an inferred one") @Nullable
            Long loadId,

            @Nullable LoadMode mode,
            @Schema(description = "Whether the load counts") boolean active,

            @Schema(description = "The exact time at which it holds")
            Instant effectiveAt,

            @Schema(description = "The own time of a full row") @Nullable
            String ownTime,

            @Schema(description = "The end of a correction") @Nullable
            String validTo,

            @Schema(description = "By a delete, or by a full load that lacked the member")
            boolean deleted,

            @Schema(description = "The columns that it said something of")
            Map<String, @Nullable Object> attributes) {}

    private record Placed(Position position, long row, Statement statement) {}

    private final DimensionAtRevision reading;
    private final Loads loads;
    private final Ledger ledger;
    private final VersionPresenter presenter;
    private final List<Placed> statements = new ArrayList<>();

    Observations(DimensionAtRevision reading, Loads loads, MemberKey member) {
        this.reading = reading;
        this.loads = loads;
        ledger = loads.ledger(reading.dimension(), reading.revision());
        presenter = reading.presenter();
        List<JournalEntry> entries = new Journal(reading.tables(), reading.definition()).read(member);
        // Differences are between the full loads that are stored now, whichever revision is read.
        var journal = new MemberJournal(loads.ledger(reading.dimension(), Long.MAX_VALUE), entries);
        List<Placed> all = new ArrayList<>();
        entries.forEach(entry -> timeOf(entry.statement())
                .ifPresent(time ->
                        all.add(new Placed(new Position(time, entry.arrival()), entry.row(), entry.statement()))));
        ledger.storedFullLoads()
                .forEach(full ->
                        all.add(new Placed(full, 0, journal.listingAt(full).statement())));
        all.removeIf(placed -> placed.position().arrival() > reading.revision());
        all.sort(Comparator.comparing(Placed::position).thenComparingLong(Placed::row));
        // Of the full loads that lack the member, only those are news that follow something said of it.
        boolean known = false;
        for (Placed placed : all) {
            boolean lacking = placed.statement() instanceof Statement.Unlisted;
            if (known || !lacking) {
                statements.add(placed);
                known = !lacking || !ledger.isActive(placed.position().arrival());
            }
        }
        if (statements.isEmpty()) {
            throw ErrorCode.NOT_FOUND.problem("No load has said anything of this member.");
        }
    }

    private Optional<Instant> timeOf(Statement statement) {
        if (statement instanceof Statement.Inferred inferred) {
            Object time = reading.scale().show(inferred.time());
            return Optional.of(time instanceof LocalDate day ? reading.scale().startOf(day) : (Instant) time);
        }
        if (statement instanceof Statement.Correction correction) {
            return Optional.of(correction.time());
        }
        return statement instanceof Statement.Row row ? Optional.of(row.time()) : Optional.empty();
    }

    @Override
    public Slice<Said> slice(@Nullable ByteReader position, int limit) {
        Slice<Placed> slice = Slice.of(statements, position, limit);
        Map<Long, Load> byArrival = loads.byArrival(
                reading.dimension(),
                slice.entries().stream()
                        .map(placed -> placed.position().arrival())
                        .toList());
        return new Slice<>(
                slice.entries().stream()
                        .map(placed ->
                                show(placed, byArrival.get(placed.position().arrival())))
                        .toList(),
                slice.next());
    }

    private Said show(Placed placed, @Nullable Load load) {
        Statement statement = placed.statement();
        Patch values = statement.values();
        Map<String, @Nullable Object> attributes = new LinkedHashMap<>();
        List<Column> columns = reading.definition().columns();
        for (int position = 0; values != null && position < columns.size(); position++) {
            if (values.says(position)) {
                attributes.put(columns.get(position).name(), VersionPresenter.value(values.get(position)));
            }
        }
        return new Said(
                load == null ? null : load.id(),
                load == null ? null : load.mode(),
                load == null || ledger.isActive(placed.position().arrival()),
                placed.position().time(),
                statement instanceof Statement.Listed listed ? presenter.time(listed.ownTime()) : null,
                statement instanceof Statement.Correction correction
                        ? presenter.time(reading.definition().shownEnd(correction.until()))
                        : null,
                load != null && values == null,
                attributes);
    }

    @Override
    public Said json(Said said) {
        return said;
    }

    @Override
    public List<String> csvHeader() {
        return Stream.concat(
                        Stream.of(
                                "_load_id", "_mode", "_active", "_effective_at", "_own_time", "_valid_to", "_deleted"),
                        reading.definition().attributes().stream().map(Column::name))
                .toList();
    }

    @Override
    public List<@Nullable Object> csvRow(Said said) {
        List<@Nullable Object> row = new ArrayList<>(Arrays.asList(
                said.loadId(),
                said.mode() == null ? null : Spelling.of(said.mode()),
                said.active(),
                said.effectiveAt(),
                said.ownTime(),
                said.validTo(),
                said.deleted()));
        reading.definition().attributes().forEach(column -> {
            Object value = said.attributes().get(column.name());
            row.add(value instanceof RawValue json ? json.rawValue() : value);
        });
        return row;
    }
}
