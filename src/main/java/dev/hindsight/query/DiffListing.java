package dev.hindsight.query;

import dev.hindsight.api.Arguments;
import dev.hindsight.history.VersionRow;
import dev.hindsight.model.ByteReader;
import dev.hindsight.model.Column;
import dev.hindsight.model.Definition;
import dev.hindsight.model.Spelling;
import dev.hindsight.model.Tick;
import dev.hindsight.publish.Presenter;
import dev.hindsight.publish.VersionJson;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The members whose living version differs between two times. */
final class DiffListing implements Listing<DiffListing.Pair, DiffListing.Difference> {

    private static final int MIN_FETCH = 100;

    enum Change {
        NEW,
        UPDATED,
        DELETED
    }

    @Schema(description = "How one member differs between two times")
    record Difference(
            Map<String, Object> key,
            Change change,

            @Schema(description = "The columns that differ, for an updated member")
            List<String> columns,

            @Nullable VersionJson before,
            @Nullable VersionJson after) {}

    record Pair(@Nullable VersionRow before, @Nullable VersionRow after, List<String> columns) {

        VersionRow latest() {
            return Objects.requireNonNull(after == null ? before : after);
        }

        Change change() {
            return before == null ? Change.NEW : after == null ? Change.DELETED : Change.UPDATED;
        }
    }

    private final Reading reading;
    private final VersionScan scan;
    private final Tick from;
    private final Where livingAtOneOnly;
    private final Map<String, Integer> compared = new LinkedHashMap<>();
    private final Presenter presenter;
    private final FlatRows flat;

    /** @param columns those whose changes count, or none for all */
    DiffListing(Reading reading, VersionScan scan, Instant from, Instant to, List<String> columns) {
        this.reading = reading;
        this.scan = scan;
        this.from = reading.scale().cut(from);
        livingAtOneOnly = Where.livingAt(from, reading.scale()).join("<>", Where.livingAt(to, reading.scale()));
        presenter = reading.presenter();
        flat = new FlatRows(reading);
        Definition definition = reading.definition();
        for (Column column :
                columns.isEmpty() ? definition.attributes() : Arguments.attributes("columns", columns, definition)) {
            compared.put(column.name(), definition.columns().indexOf(column));
        }
    }

    @Override
    public Slice<Pair> slice(@Nullable ByteReader position, int limit) {
        List<Pair> found = new ArrayList<>();
        int fetch = Math.max(2 * limit + 2, MIN_FETCH);
        Place place = Place.read(position);
        for (boolean more = true; more && found.size() <= limit; ) {
            List<VersionRow> rows = scan.page(reading, livingAtOneOnly, place, fetch);
            more = rows.size() == fetch;
            // A member has one row or two. The last of a full fetch may lack its second, and is left for the next.
            for (int index = 0; index < rows.size() - (more ? 1 : 0); index++) {
                VersionRow row = rows.get(index);
                boolean both =
                        index + 1 < rows.size() && rows.get(index + 1).member().equals(row.member());
                pair(row, both ? rows.get(++index) : null).ifPresent(found::add);
                place = Place.after(row.member());
            }
        }
        return Slice.of(
                found, limit, pair -> Place.after(pair.latest().member()).write());
    }

    private Optional<Pair> pair(VersionRow first, @Nullable VersionRow second) {
        if (second == null) {
            return Optional.of(
                    first.version().isLivingAt(from)
                            ? new Pair(first, null, List.of())
                            : new Pair(null, first, List.of()));
        }
        List<String> differing = compared.entrySet().stream()
                .filter(column -> !Objects.equals(
                        first.version().cells().get(column.getValue()),
                        second.version().cells().get(column.getValue())))
                .map(Map.Entry::getKey)
                .toList();
        return differing.isEmpty() ? Optional.empty() : Optional.of(new Pair(first, second, differing));
    }

    @Override
    public Difference json(Pair pair) {
        return new Difference(
                presenter.key(pair.latest().member()),
                pair.change(),
                pair.columns(),
                pair.before() == null ? null : presenter.version(pair.before()),
                pair.after() == null ? null : presenter.version(pair.after()));
    }

    @Override
    public List<String> csvHeader() {
        return flat.names("_change", "_columns");
    }

    @Override
    public List<@Nullable Object> csvRow(Pair pair) {
        return flat.values(pair.latest(), Spelling.of(pair.change()), String.join(" ", pair.columns()));
    }
}
