package dev.hindsight.delivery.jdbc;

import dev.hindsight.delivery.rows.Bookmark;
import dev.hindsight.delivery.rows.RelationColumn;
import dev.hindsight.delivery.rows.RelationKind;
import dev.hindsight.delivery.rows.RelationRows;
import dev.hindsight.query.DimensionAtRevision;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Brings one table to one revision. Nothing counts until {@link TargetTable#commit} is given the bookmark. */
public final class TargetUpdate {

    private final TargetSession session;
    private final TargetTable table;
    private final long revision;
    private final Instant revisionMadeAt;
    private final Instant now;
    private final List<RelationColumn> columns;
    private final RelationRows rows;

    public TargetUpdate(
            TargetSession session,
            TargetTable table,
            RelationKind relation,
            DimensionAtRevision reading,
            Instant revisionMadeAt,
            Instant now) {
        this.session = session;
        this.table = table;
        this.revisionMadeAt = revisionMadeAt;
        this.now = now;
        revision = reading.revision();
        columns = RelationColumn.of(relation, reading.definition(), now);
        rows = new RelationRows(relation, reading, now);
    }

    public Bookmark writeWhole() {
        try (var staging = new StagingTable(session, columns)) {
            rows.readAll(staging);
            staging.finish();
            table.writeWhole(staging);
        }
        return bookmark(rows.nextChange());
    }

    /** Gives nothing if the table would have to be altered, which takes a whole write in a transaction of its own. */
    public Optional<Bookmark> writeChanges(Bookmark from) {
        if (!table.fits(columns, column -> Digits.NONE)) {
            return Optional.empty();
        }
        if (from.revision() < revision && !write(sink -> rows.readChangesSince(from.revision(), sink))) {
            return Optional.empty();
        }
        if (from.isOvertakenByClock(now)) {
            return write(sink -> rows.readClockChangesSince(from.asOf(), sink))
                    ? Optional.of(bookmark(rows.nextChange()))
                    : Optional.empty();
        }
        return Optional.of(
                from.revision() == revision
                        ? from
                        : bookmark(Stream.concat(rows.nextChange().stream(), Stream.ofNullable(from.nextChange()))
                                .min(Comparator.naturalOrder())));
    }

    /** Says whether the table could hold the rows. */
    private boolean write(Consumer<RelationRows.Sink> reader) {
        try (var staging = new StagingTable(session, columns)) {
            reader.accept(staging);
            staging.finish();
            boolean fits = table.fits(columns, staging::digitsOf);
            if (fits) {
                table.writeChanges(staging);
            }
            return fits;
        }
    }

    private Bookmark bookmark(Optional<Instant> nextChange) {
        return new Bookmark(
                revision,
                revisionMadeAt,
                now,
                nextChange.orElse(null),
                table.fingerprint(),
                columns.stream().collect(Collectors.toMap(RelationColumn::identity, RelationColumn::name)));
    }
}
