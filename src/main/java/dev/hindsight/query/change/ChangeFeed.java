package dev.hindsight.query.change;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.hindsight.catalog.Revisions;
import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.model.Spelling;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.output.TableColumn;
import dev.hindsight.output.VersionJson;
import dev.hindsight.output.VersionPresenter;
import dev.hindsight.query.DefinitionHistory;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.query.list.FlatRows;
import dev.hindsight.query.list.PagedList;
import dev.hindsight.query.list.VersionPairs;
import dev.hindsight.store.revision.VersionsAtRevision;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The changes that turn a copy of one revision into a later one: erased and forgotten keys first, then the other keys that differ. */
final class ChangeFeed implements PagedList<ChangeFeed.Entry, ChangeFeed.RowChange> {

    enum Action {
        UPSERT,
        REMOVE
    }

    @Schema(description = "One step in bringing a copy up to date")
    record RowChange(
            Action change,
            long surrogateKey,

            @Schema(description = "Null for a remove") @Nullable
            VersionJson row,

            @Schema(description = "Of a remove: the key that it now resolves to, or -1")
            @JsonInclude(JsonInclude.Include.NON_NULL)
            @Nullable
            Long resolvesTo) {}

    /**
     * @param row as it is now, or null if the key is gone
     * @param resolvesTo the key itself while it has a row
     */
    record Entry(
            MemberKey member, SurrogateKey key, @Nullable VersionRow row, SurrogateKey resolvesTo) {

        Entry(MemberKey member, SurrogateKey key, @Nullable VersionRow row) {
            this(member, key, row, key);
        }

        Action action() {
            return row == null ? Action.REMOVE : Action.UPSERT;
        }

        ByteWriter position() {
            return new ByteWriter().sized(member.bytes()).varint(key.value());
        }
    }

    private final DimensionAtRevision reading;
    private final long since;
    private final Revisions revisions;
    private final VersionsAtRevision versions;
    private final boolean definitionChanged;

    private final VersionPresenter presenter;
    private final FlatRows flat;

    ChangeFeed(DimensionAtRevision reading, long since, DefinitionHistory definitions, Revisions revisions) {
        this.revisions = revisions;
        this.reading = reading;
        this.since = since;
        versions = reading.versions();
        definitionChanged = definitions.changedSince(reading.dimension(), since);

        presenter = reading.presenter();
        flat = new FlatRows(reading);
    }

    @Override
    public Optional<Boolean> definitionChanged() {
        return Optional.of(definitionChanged);
    }

    @Override
    public long ownWeight() {
        return reading.maxWeightOf(VersionPairs.MIN_FETCH);
    }

    /**
     * An erasure or a horizon that commits between two slices takes rows that the comparison has yet to reach. The vanished keys are then
     * listed once more, at the end. So a position starts with the last revision whose removals are known, and whether only those are left.
     */
    @Override
    public Slice<Entry> slice(@Nullable ByteReader position, int limit) {
        long known = position == null ? reading.dimension().revision() : position.varint();
        boolean onlyVanished = position != null && position.int8() == 1;
        Slice<Entry> slice = changes(position != null && position.hasMore() ? position : null, limit, onlyVanished);
        ByteWriter next = slice.next() != null
                ? new ByteWriter()
                        .varint(known)
                        .int8(onlyVanished ? 1 : 0)
                        .bytes(slice.next().drain())
                : revisions
                        .findLastRemovalAfter(reading.dimension().id(), known)
                        .map(removal -> new ByteWriter().varint(removal).int8(1))
                        .orElse(null);
        Map<SurrogateKey, SurrogateKey> resolved = new HashMap<>();
        reading.retiredKeys()
                .of(slice.entries().stream()
                        .filter(entry -> entry.row() == null)
                        .map(Entry::key)
                        .toList())
                .forEach(retired -> resolved.put(retired.key(), retired.resolvesTo()));
        return new Slice<>(
                slice.entries().stream()
                        .map(entry -> entry.row() != null
                                ? entry
                                : new Entry(
                                        entry.member(),
                                        entry.key(),
                                        null,
                                        resolved.getOrDefault(entry.key(), SurrogateKey.UNKNOWN)))
                        .toList(),
                next);
    }

    private Slice<Entry> changes(@Nullable ByteReader position, int limit, boolean onlyVanished) {
        MemberKey member = position == null ? MemberKey.LOWEST : new MemberKey(position.sized());
        var key = new SurrogateKey(position == null ? Long.MIN_VALUE : position.varint());
        List<Entry> erased = !member.equals(MemberKey.LOWEST)
                ? List.of()
                : reading.retiredKeys().vanishedSince(since, key.value(), limit + 2).stream()
                        .filter(gone -> position == null || !gone.equals(key))
                        .map(gone -> new Entry(MemberKey.LOWEST, gone, null))
                        .toList();
        if (onlyVanished || erased.size() > limit) {
            return Slice.of(erased, limit, Entry::position);
        }
        VersionPairs.Rows changed = (after, fetch) -> versions.changedSince(
                since,
                after.map(pair -> pair.first().member()).orElse(member),
                after.map(pair -> pair.first().surrogateKey()).orElse(key),
                fetch);
        return new VersionPairs<>(VersionRow::surrogateKey, this::difference, Entry::position)
                .slice(erased, changed, limit, reading.pageBytes());
    }

    private Optional<Entry> difference(VersionPairs.Pair pair) {
        VersionRow last = pair.last();
        boolean same = pair.second() != null
                && pair.first().version().showsAs(last.version())
                && Objects.equals(pair.first().updatedAt(), last.updatedAt());
        return same
                ? Optional.empty()
                : Optional.of(
                        new Entry(last.member(), last.surrogateKey(), last.writtenRevision() > since ? last : null));
    }

    @Override
    public RowChange json(Entry entry) {
        return new RowChange(
                entry.action(),
                entry.key().value(),
                entry.row() == null ? null : presenter.version(entry.row()),
                entry.row() == null ? entry.resolvesTo().value() : null);
    }

    @Override
    public List<TableColumn> columns() {
        return Stream.concat(
                        flat.columns("_change").stream(),
                        Stream.of(new TableColumn("_resolves_to", ColumnType.INTEGER)))
                .toList();
    }

    @Override
    public List<@Nullable Object> row(Entry entry) {
        String action = Spelling.of(entry.action());
        List<@Nullable Object> row =
                entry.row() == null ? flat.keyAlone(entry.key(), action) : flat.values(entry.row(), action);
        row.add(entry.row() == null ? entry.resolvesTo().value() : null);
        return row;
    }
}
