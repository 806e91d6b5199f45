package dev.hindsight.query;

import dev.hindsight.history.Rekeys;
import dev.hindsight.history.VersionRow;
import dev.hindsight.model.ByteReader;
import dev.hindsight.model.ByteWriter;
import dev.hindsight.model.ColumnType;
import dev.hindsight.model.MemberKey;
import dev.hindsight.model.SurrogateKey;
import dev.hindsight.model.SystemColumn;
import dev.hindsight.model.Tick;
import dev.hindsight.output.TableColumn;
import dev.hindsight.output.VersionPresenter;
import dev.hindsight.store.version.RowBatch;
import dev.hindsight.store.version.VersionsAtRevision;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The ranges of time in which facts would now get another key than at an earlier revision: erased members' first, then by member. */
final class RekeyListing implements Listing<RekeyListing.Rekey, RekeyListing.Rekey> {

    @Schema(description = "A fact that got this key, and is dated in [from, to), would now get another")
    record Rekey(
            long surrogateKey,
            String from,
            @Schema(description = "Null if open") @Nullable String to,

            @Schema(description = "-1 for the unknown member")
            long becomes) {}

    /**
     * Where the list goes on: after a member, and after so many entries of the next. Erased keys come before any member.
     *
     * @param erasedKey the first that is still to be listed, if any can be
     */
    private record Cursor(Optional<Long> erasedKey, MemberKey after, int skipped) {
        static final Cursor START = new Cursor(Optional.of(Long.MIN_VALUE), MemberKey.LOWEST, 0);

        static Cursor read(ByteReader in) {
            return new Cursor(
                    in.int8() == 0 ? Optional.empty() : Optional.of(in.varint()), new MemberKey(in.sized()), (int)
                            in.varint());
        }

        ByteWriter write() {
            ByteWriter out = new ByteWriter().int8(erasedKey.isPresent() ? 1 : 0);
            erasedKey.ifPresent(out::varint);
            return out.sized(after.bytes()).varint(skipped);
        }
    }

    /** An erased member's times are gone with it, so its keys become unknown for all time. */
    private static final Tick FIRST_DAY = Tick.of(LocalDate.of(1, 1, 1));

    private static final SurrogateKey HIGHEST = new SurrogateKey(Long.MAX_VALUE);
    private static final int ROWS_AT_ONCE = 2000;

    private final DimensionAtRevision reading;
    private final VersionsAtRevision versions;
    private final VersionPresenter presenter;
    private final long since;

    RekeyListing(DimensionAtRevision reading, long since) {
        this.reading = reading;
        this.since = reading.requireEarlier(since);
        versions = reading.versions();
        presenter = reading.presenter();
    }

    @Override
    public long ownWeight() {
        return reading.maxWeightOf(ROWS_AT_ONCE);
    }

    @Override
    public Slice<Rekey> slice(@Nullable ByteReader position, int limit) {
        Cursor start = position == null ? Cursor.START : Cursor.read(position);
        List<Rekey> found = new ArrayList<>();
        for (SurrogateKey key : start.erasedKey()
                .map(first -> versions.erasedSince(since, first, limit + 1))
                .orElse(List.of())) {
            if (found.size() == limit) {
                return new Slice<>(found, new Cursor(Optional.of(key.value()), MemberKey.LOWEST, 0).write());
            }
            found.add(show(new Rekeys.Rekey(key, FIRST_DAY, Tick.OPEN, SurrogateKey.UNKNOWN)));
        }
        var rows = new ChangedRows(start.after());
        MemberKey previous = start.after();
        int skipped = start.skipped();
        for (MemberKey member; (member = rows.nextMember()) != null; previous = member, skipped = 0) {
            List<Rekeys.Rekey> own = rows.take(member);
            for (int index = skipped; index < own.size(); index++) {
                if (found.size() == limit) {
                    return new Slice<>(found, new Cursor(Optional.empty(), previous, index).write());
                }
                found.add(show(own.get(index)));
            }
        }
        return new Slice<>(found, null);
    }

    /** Walks the rows that stood at only one of the two revisions. */
    private final class ChangedRows {

        private final Deque<VersionRow> ahead = new ArrayDeque<>();
        private MemberKey afterMember;
        private SurrogateKey afterKey = HIGHEST;
        private boolean hasMore = true;

        ChangedRows(MemberKey after) {
            afterMember = after;
        }

        @Nullable
        MemberKey nextMember() {
            if (ahead.isEmpty() && hasMore) {
                RowBatch batch = versions.changedSince(since, afterMember, afterKey, ROWS_AT_ONCE);
                ahead.addAll(batch.rows());
                hasMore = batch.hasMore();
                // A key has up to two rows, and the next batch starts after a key. So a row that may lack its twin is
                // read again.
                if (hasMore
                        && !ahead.getLast()
                                .surrogateKey()
                                .equals(batch.rows().get(ahead.size() - 2).surrogateKey())) {
                    ahead.removeLast();
                }
                if (hasMore) {
                    afterMember = ahead.getLast().member();
                    afterKey = ahead.getLast().surrogateKey();
                }
            }
            return ahead.isEmpty() ? null : ahead.getFirst().member();
        }

        List<Rekeys.Rekey> take(MemberKey member) {
            List<Rekeys.Span> earlier = new ArrayList<>();
            List<Rekeys.Span> now = new ArrayList<>();
            while (member.equals(nextMember())) {
                VersionRow row = ahead.removeFirst();
                (row.writtenRevision() > since ? now : earlier).add(Rekeys.Span.of(row));
            }
            return Rekeys.between(earlier, now);
        }
    }

    private Rekey show(Rekeys.Rekey rekey) {
        return new Rekey(
                rekey.key().value(),
                reading.scale().show(rekey.from()).toString(),
                rekey.to().isOpen() ? null : presenter.time(rekey.to()),
                rekey.becomes().value());
    }

    @Override
    public Rekey json(Rekey rekey) {
        return rekey;
    }

    @Override
    public List<TableColumn> columns() {
        ColumnType time = reading.scale().validityType();
        return List.of(
                new TableColumn(reading.definition().nameOf(SystemColumn.SURROGATE_KEY), ColumnType.INTEGER),
                new TableColumn("from", time),
                new TableColumn("to", time),
                new TableColumn("becomes", ColumnType.INTEGER));
    }

    @Override
    public List<@Nullable Object> row(Rekey rekey) {
        return Arrays.asList(
                rekey.surrogateKey(),
                presenter.parseTime(rekey.from()),
                presenter.parseTime(rekey.to()),
                rekey.becomes());
    }
}
