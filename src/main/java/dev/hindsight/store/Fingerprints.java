package dev.hindsight.store;

import dev.hindsight.history.FullLoadChain;
import dev.hindsight.history.LoadRecord;
import dev.hindsight.history.Position;
import dev.hindsight.model.ByteReader;
import dev.hindsight.model.ByteWriter;
import dev.hindsight.model.MemberKey;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;

/**
 * The key and fingerprint of every row of a stored full load, in key order. A new full load is compared with these, so
 * that its unchanged rows never reach the database.
 *
 * <p>They follow from the journal's differences, but replaying those would cost more every day. So each feed has one
 * full load's in a cache, and only the differences since are replayed. Dropping the cache loses nothing.
 */
public final class Fingerprints implements AutoCloseable {

    private static final int PAGE_BYTES = 512 * 1024;
    /** The cache is renewed once the differences since it come to a fifth of the members. */
    private static final int MEMBERS_PER_DIFFERENCE = 5;

    private final DimensionTables tables;
    private final int feedId;
    private final FullLoadChain chain;
    private final ExternalSorter differences;
    private final Optional<Position> cached;

    /** Without a full load, there are none. */
    public Fingerprints(
            DimensionTables tables, int feedId, FullLoadChain chain, Optional<Position> fullLoad, Tuning tuning) {
        this.tables = tables;
        this.feedId = feedId;
        this.chain = chain;
        cached = fullLoad.flatMap(wanted -> cachedLoad().filter(load -> load.compareTo(wanted) <= 0));
        differences = new ExternalSorter(tuning);
        try {
            fullLoad.map(wanted -> chain.arrivalsBetween(cached, wanted))
                    .filter(arrivals -> !arrivals.isEmpty())
                    .ifPresent(this::readDifferences);
        } catch (RuntimeException | Error failure) {
            differences.close();
            throw failure;
        }
    }

    public MemberCursor cursor() {
        MemberCursor base = MemberCursor.ofBlocks(cached.isPresent() ? pages() : Collections.emptyIterator());
        MemberCursor since = differences.sorted();
        return new MemberCursor(() -> {
            for (MemberKey member; (member = MemberCursor.lowest(base, since)) != null; ) {
                byte[] fingerprint = latest(member, base.next(member), since);
                if (fingerprint != null) {
                    return new MemberRecord(member, fingerprint);
                }
            }
            return null;
        });
    }

    public boolean isCacheStale(long members) {
        return cached.isEmpty() || differences.size() * MEMBERS_PER_DIFFERENCE > members;
    }

    /** Replaces a feed's cache by the fingerprints of this full load. */
    public static void cache(DimensionTables tables, LoadRecord fullLoad, MemberCursor fingerprints) {
        tables.update(SqlFragment.of(
                "delete from hindsight.fingerprint_page where dimension_id = ? and feed_id = ?",
                tables.dimensionId(),
                fullLoad.feedId()));
        var pages = new AtomicInteger();
        fingerprints.forBlocks(
                PAGE_BYTES,
                page -> tables.update(SqlFragment.of(
                        "insert into hindsight.fingerprint_page values (?, ?, ?, ?, ?)",
                        tables.dimensionId(),
                        fullLoad.feedId(),
                        pages.getAndIncrement(),
                        fullLoad.arrival(),
                        page)));
    }

    /** For when entries of stored loads change. */
    public static void dropCaches(DimensionTables tables) {
        tables.update(
                SqlFragment.of("delete from hindsight.fingerprint_page where dimension_id = ?", tables.dimensionId()));
    }

    private void readDifferences(List<Long> arrivals) {
        var out = new ByteWriter();
        SqlFragment query = SqlFragment.format(
                "select member_key, arrival, statement from %s where arrival = any (%s)",
                tables.journal(), SqlFragment.array(arrivals));
        tables.takeRows(query, Long.MAX_VALUE, row -> {
            byte[] statement = row.getBytes(3);
            out.varint(row.getLong(2));
            if (!Arrays.equals(statement, StatementCodec.unlisted())) {
                out.sized(StatementCodec.fingerprint(statement));
            }
            differences.add(new MemberRecord(new MemberKey(row.getBytes(1)), out.drain()));
            return true;
        });
    }

    private byte @Nullable [] latest(MemberKey member, byte @Nullable [] fromCache, MemberCursor since) {
        byte[] fingerprint = fromCache;
        Position latest = null;
        for (byte[] difference; (difference = since.next(member)) != null; ) {
            var in = new ByteReader(difference);
            Position position = chain.positionOf(in.varint());
            if (latest == null || position.compareTo(latest) > 0) {
                latest = position;
                fingerprint = in.hasMore() ? in.sized() : null;
            }
        }
        return fingerprint;
    }

    private Optional<Position> cachedLoad() {
        return page("arrival", 0, (row, number) -> chain.positionOf(row.getLong(1)));
    }

    private Iterator<byte[]> pages() {
        return Stream.iterate(0, page -> page + 1)
                .map(page -> page("content", page, (row, number) -> row.getBytes(1)))
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow)
                .iterator();
    }

    private <T> Optional<T> page(String column, int page, RowMapper<T> mapper) {
        String sql = "select " + column
                + " from hindsight.fingerprint_page where dimension_id = ? and feed_id = ? and page = ?";
        return tables.list(SqlFragment.of(sql, tables.dimensionId(), feedId, page), mapper).stream()
                .findFirst();
    }

    @Override
    public void close() {
        differences.close();
    }
}
