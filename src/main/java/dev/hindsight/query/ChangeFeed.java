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
import dev.hindsight.store.VersionLayout;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.ArrayList;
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
    private final VersionLayout layout;
    private final VersionPresenter presenter;
    private final FlatRows flat;

    ChangeFeed(DimensionAtRevision reading, long since) {
        if (since < 0 || since > reading.revision()) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    "sinceRevision is " + since + ". Give 0 to " + reading.revision() + ".");
        }
        this.reading = reading;
        this.since = since;
        layout = new VersionLayout(reading.definition());
        presenter = reading.presenter();
        flat = new FlatRows(reading);
    }

    @Override
    public Slice<Entry> slice(@Nullable ByteReader position, int limit) {
        MemberKey member = position == null ? MemberKey.LOWEST : new MemberKey(position.sized());
        long key = position == null ? 0 : position.varint();
        List<Entry> found = new ArrayList<>(member.equals(MemberKey.LOWEST) ? erased(key, limit + 1) : List.of());
        found.addAll(VersionPairs.collect(
                (pair, fetch) -> pair == null
                        ? changedRows(member, key, fetch)
                        : changedRows(
                                pair.first().member(),
                                pair.first().surrogateKey().value(),
                                fetch),
                VersionRow::surrogateKey,
                this::difference,
                limit + 1 - found.size()));
        return Slice.of(found, limit, Entry::position);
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

    private List<Entry> erased(long afterKey, int limit) {
        return reading.tables()
                .jdbc()
                .query(
                        """
                select surrogate_key from hindsight.erased_version
                where dimension_id = ? and surrogate_key > ? and written_revision <= ? and replaced_revision > ?
                order by surrogate_key limit ?
                """,
                        (row, number) -> new Entry(MemberKey.LOWEST, new SurrogateKey(row.getLong(1)), null),
                        reading.dimension().id(),
                        afterKey,
                        since,
                        since,
                        limit);
    }

    /** The rows that stood at one of the two revisions and not at the other. */
    private List<VersionRow> changedRows(MemberKey afterMember, long afterKey, int limit) {
        String sql = """
                select * from (
                    select %1$s from %2$s where written_revision > %4$d and written_revision <= %5$d
                    union all
                    select %1$s from %3$s where replaced_revision > %4$d and written_revision <= %5$d
                        and (written_revision <= %4$d) <> (replaced_revision > %5$d)) changed
                where member_key >= ? and (member_key, surrogate_key) > (?, ?)
                order by member_key, surrogate_key, written_revision limit %6$d
                """.formatted(
                        layout.columns(),
                        reading.tables().version(),
                        reading.tables().past(),
                        since,
                        reading.revision(),
                        limit);
        return reading.tables()
                .jdbc()
                .query(sql, (row, number) -> layout.read(row), afterMember.bytes(), afterMember.bytes(), afterKey);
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
