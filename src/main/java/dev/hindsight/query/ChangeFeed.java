package dev.hindsight.query;

import dev.hindsight.history.VersionRow;
import dev.hindsight.model.ByteReader;
import dev.hindsight.model.ByteWriter;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.model.MemberKey;
import dev.hindsight.model.Spelling;
import dev.hindsight.model.SurrogateKey;
import dev.hindsight.output.VersionJson;
import dev.hindsight.output.VersionPresenter;
import dev.hindsight.store.VersionsAtRevision;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What turns a copy of one revision into a later one: erased keys first, then the other keys that differ. */
final class ChangeFeed implements Listing<ChangeFeed.Entry, ChangeFeed.RowChange> {

    enum Action {
        UPSERT,
        REMOVE
    }

    @Schema(description = "One step in bringing a copy up to date")
    record RowChange(
            Action change,
            long surrogateKey,

            @Schema(description = "Null for a remove") @Nullable
            VersionJson row) {}

    /** @param row as it is now, or null if the key is gone */
    record Entry(
            MemberKey member, SurrogateKey key, @Nullable VersionRow row) {

        Action action() {
            return row == null ? Action.REMOVE : Action.UPSERT;
        }

        ByteWriter position() {
            return new ByteWriter().sized(member.bytes()).varint(key.value());
        }
    }

    private final DimensionAtRevision reading;
    private final long since;

    private final VersionPresenter presenter;
    private final FlatRows flat;

    ChangeFeed(DimensionAtRevision reading, long since) {
        if (since < 0 || since > reading.revision()) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    "sinceRevision is " + since + ". Give 0 to " + reading.revision() + ".");
        }
        this.reading = reading;
        this.since = since;

        presenter = reading.presenter();
        flat = new FlatRows(reading);
    }

    @Override
    public Slice<Entry> slice(@Nullable ByteReader position, int limit) {
        MemberKey member = position == null ? MemberKey.LOWEST : new MemberKey(position.sized());
        var key = new SurrogateKey(position == null ? Long.MIN_VALUE : position.varint());
        VersionsAtRevision versions = reading.versions();
        List<Entry> erased = !member.equals(MemberKey.LOWEST)
                ? List.of()
                : versions.erasedSince(since, key.value(), limit + 2).stream()
                        .filter(gone -> position == null || !gone.equals(key))
                        .map(gone -> new Entry(MemberKey.LOWEST, gone, null))
                        .toList();
        if (erased.size() > limit) {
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
                entry.action(), entry.key().value(), entry.row() == null ? null : presenter.version(entry.row()));
    }

    @Override
    public List<String> csvHeader() {
        return flat.names("_change");
    }

    @Override
    public List<@Nullable Object> csvRow(Entry entry) {
        String action = Spelling.of(entry.action());
        return entry.row() == null ? flat.keyAlone(entry.key(), action) : flat.values(entry.row(), action);
    }
}
