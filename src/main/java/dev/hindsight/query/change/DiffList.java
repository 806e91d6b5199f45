package dev.hindsight.query.change;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.hindsight.api.UrlValues;
import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.model.Spelling;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.output.TableColumn;
import dev.hindsight.output.VersionJson;
import dev.hindsight.output.VersionPresenter;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.query.list.FlatRows;
import dev.hindsight.query.list.PagedList;
import dev.hindsight.query.list.VersionPairs;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.revision.VersionCursor;
import dev.hindsight.store.revision.VersionsAtRevision;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The members whose living version differs between two times. */
final class DiffList implements PagedList<DiffList.Entry, DiffList.Difference> {

    enum Change {
        NEW,
        UPDATED,
        DELETED
    }

    @Schema(description = "How one member differs between two times")
    record Difference(
            Map<String, @Nullable Object> key,
            Change change,

            @Schema(description = "The columns that differ, for an updated member")
            List<String> columns,

            @Nullable VersionJson before,
            @Nullable VersionJson after) {}

    @Schema(name = "DifferenceCounts", description = "How many members differ between two times")
    record Counts(@JsonProperty("new") long added, long updated, long deleted) {}

    /** The two times whose living versions are compared. */
    record Period(Instant from, Instant to) {}

    record Entry(@Nullable VersionRow before, @Nullable VersionRow after, List<String> columns) {

        VersionRow latest() {
            return Objects.requireNonNull(after == null ? before : after);
        }

        Change change() {
            return before == null ? Change.NEW : after == null ? Change.DELETED : Change.UPDATED;
        }
    }

    static final int COUNTED_AT_ONCE = 2000;

    private final DimensionAtRevision reading;
    private final Tick from;
    private final SqlFragment livingAtOneOnly;
    private final Map<String, Integer> compared = new LinkedHashMap<>();
    private final VersionPresenter presenter;
    private final FlatRows flat;
    private final List<Column> oldValues;
    private final int[] oldPositions;

    /**
     * @param columns the columns whose changes count, which are all if none is named
     * @param oldValues whether an export has each column's earlier value too
     */
    DiffList(DimensionAtRevision reading, Period period, @Nullable List<String> columns, boolean oldValues) {
        Definition definition = reading.definition();
        TimeScale scale = reading.scale();
        this.reading = reading;
        this.oldValues = oldValues ? definition.attributes() : List.of();
        oldPositions = definition.positionsOf(this.oldValues);
        from = scale.cut(period.from());
        livingAtOneOnly =
                SqlFragment.livingAt(period.from(), scale).join("<>", SqlFragment.livingAt(period.to(), scale));
        presenter = reading.presenter();
        flat = new FlatRows(reading);
        List<Column> counted = columns == null || columns.isEmpty()
                ? definition.attributes()
                : UrlValues.attributes("columns", columns, definition);
        counted.forEach(
                column -> compared.put(column.name(), definition.columns().indexOf(column)));
    }

    @Override
    public long ownWeight() {
        return reading.maxWeightOf(VersionPairs.MIN_FETCH);
    }

    @Override
    public Slice<Entry> slice(@Nullable ByteReader position, int limit) {
        VersionCursor start = VersionCursor.read(position);
        VersionsAtRevision versions = reading.versions();
        return new VersionPairs<>(
                        VersionRow::member,
                        pair -> compare(pair.first(), pair.second()),
                        (Entry entry) ->
                                VersionCursor.after(entry.latest().member()).write())
                .slice(
                        List.of(),
                        (after, fetch) -> versions.page(
                                livingAtOneOnly,
                                after.map(pair ->
                                                VersionCursor.after(pair.first().member()))
                                        .orElse(start),
                                fetch),
                        limit,
                        reading.pageBytes());
    }

    Counts counts() {
        Map<Change, Long> counts = new EnumMap<>(Change.class);
        ByteReader position = null;
        do {
            Slice<Entry> slice = slice(position, COUNTED_AT_ONCE);
            slice.entries().forEach(entry -> counts.merge(entry.change(), 1L, Long::sum));
            position = slice.next() == null ? null : new ByteReader(slice.next().drain());
        } while (position != null);
        return new Counts(
                counts.getOrDefault(Change.NEW, 0L),
                counts.getOrDefault(Change.UPDATED, 0L),
                counts.getOrDefault(Change.DELETED, 0L));
    }

    private Optional<Entry> compare(VersionRow first, @Nullable VersionRow second) {
        if (second == null) {
            return Optional.of(
                    first.version().isLivingAt(from)
                            ? new Entry(first, null, List.of())
                            : new Entry(null, first, List.of()));
        }
        List<String> differing = compared.entrySet().stream()
                .filter(column -> !Objects.equals(
                        first.version().cells().get(column.getValue()),
                        second.version().cells().get(column.getValue())))
                .map(Map.Entry::getKey)
                .toList();
        return differing.isEmpty() ? Optional.empty() : Optional.of(new Entry(first, second, differing));
    }

    @Override
    public Difference json(Entry entry) {
        return new Difference(
                presenter.key(entry.latest().member()),
                entry.change(),
                entry.columns(),
                entry.before() == null ? null : presenter.version(entry.before()),
                entry.after() == null ? null : presenter.version(entry.after()));
    }

    @Override
    public List<TableColumn> columns() {
        return Stream.concat(
                        flat.columns("_change", "_columns").stream(),
                        oldValues.stream().map(column -> new TableColumn("_before_" + column.name(), column.type())))
                .toList();
    }

    @Override
    public List<@Nullable Object> row(Entry entry) {
        List<@Nullable Object> row =
                flat.values(entry.latest(), Spelling.of(entry.change()), String.join(" ", entry.columns()));
        VersionRow before = entry.before();
        for (int position : oldPositions) {
            row.add(before == null ? null : before.version().cells().get(position));
        }
        return row;
    }
}
