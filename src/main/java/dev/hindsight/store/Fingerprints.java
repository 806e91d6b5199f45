package dev.hindsight.store;

import dev.hindsight.history.Ledger;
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
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The key and fingerprint of every row of a stored full load, in key order. A new full load is compared with these, so
 * that its unchanged rows never reach the database.
 *
 * <p>They follow from the journal's differences, but replaying those would cost more every day. So one full load's are
 * kept in the digest, and only the differences since are replayed. The digest is a cache: dropping it loses nothing.
 */
public final class Fingerprints implements AutoCloseable {

    private static final int PAGE_BYTES = 512 * 1024;

    /** The digest is renewed once the differences since it come to a fifth of the members. */
    private static final int MEMBERS_PER_DIFFERENCE = 5;

    private final DimensionTables tables;
    private final Ledger ledger;
    private final ExternalSorter differences;
    private final boolean fromDigest;

    /** Without a full load, there are none. */
    public Fingerprints(
            DimensionTables tables, Journal journal, Ledger ledger, @Nullable Position fullLoad, Tuning tuning) {
        this.tables = tables;
        this.ledger = ledger;
        differences = new ExternalSorter(tuning);
        Position digested = fullLoad == null ? null : digested(fullLoad);
        fromDigest = digested != null;
        var out = new ByteWriter();
        try {
            journal.forEntriesOf(fullLoad == null ? List.of() : ledger.fullLoadsBetween(digested, fullLoad), row -> {
                byte[] statement = row.getBytes(3);
                out.varint(row.getLong(2));
                if (!Arrays.equals(statement, StatementCodec.unlisted())) {
                    out.sized(StatementCodec.fingerprint(statement));
                }
                differences.add(new MemberRecord(new MemberKey(row.getBytes(1)), out.drain()));
            });
        } catch (RuntimeException failure) {
            differences.close();
            throw failure;
        }
    }

    public MemberCursor cursor() {
        MemberCursor digest = MemberCursor.ofBlocks(fromDigest ? pages() : Collections.emptyIterator());
        MemberCursor since = differences.sorted();
        return new MemberCursor(() -> {
            for (MemberKey member; (member = MemberCursor.lowest(digest, since)) != null; ) {
                byte[] fingerprint = latest(member, digest.next(member), since);
                if (fingerprint != null) {
                    return new MemberRecord(member, fingerprint);
                }
            }
            return null;
        });
    }

    public boolean isDigestStale(long members) {
        return !fromDigest || differences.size() * MEMBERS_PER_DIFFERENCE > members;
    }

    /** Replaces the digest by the fingerprints that the source hands over in key order. */
    public static void writeDigest(DimensionTables tables, long arrival, Consumer<Consumer<MemberRecord>> source) {
        dropDigest(tables);
        var page = new ByteWriter();
        var pages = new AtomicInteger();
        Runnable flush = () -> tables.jdbc()
                .update(
                        "insert into hindsight.digest_page values (?, ?, ?, ?)",
                        tables.dimensionId(),
                        pages.getAndIncrement(),
                        arrival,
                        page.drain());
        source.accept(record -> {
            record.write(page);
            if (page.size() >= PAGE_BYTES) {
                flush.run();
            }
        });
        flush.run();
    }

    /** For when the journal's past changes. */
    public static void dropDigest(DimensionTables tables) {
        tables.jdbc().update("delete from hindsight.digest_page where dimension_id = ?", tables.dimensionId());
    }

    private byte @Nullable [] latest(MemberKey member, byte @Nullable [] digested, MemberCursor since) {
        byte[] fingerprint = digested;
        Position latest = null;
        for (byte[] difference; (difference = since.next(member)) != null; ) {
            var in = new ByteReader(difference);
            Position position = ledger.positionOfFullLoad(in.varint());
            if (latest == null || position.compareTo(latest) > 0) {
                latest = position;
                fingerprint = in.hasMore() ? in.sized() : null;
            }
        }
        return fingerprint;
    }

    /** The full load in the digest, unless it comes after the wanted one. */
    private @Nullable Position digested(Position wanted) {
        String sql = "select arrival from hindsight.digest_page where dimension_id = ? and page = 0";
        return tables.jdbc().query(sql, (row, number) -> row.getLong(1), tables.dimensionId()).stream()
                .map(ledger::positionOfFullLoad)
                .filter(position -> position.compareTo(wanted) <= 0)
                .findFirst()
                .orElse(null);
    }

    private Iterator<byte[]> pages() {
        String sql = "select content from hindsight.digest_page where dimension_id = ? and page = ?";
        return Stream.iterate(0, page -> page + 1)
                .map(page -> tables.jdbc().query(sql, (row, number) -> row.getBytes(1), tables.dimensionId(), page))
                .takeWhile(found -> !found.isEmpty())
                .map(found -> found.get(0))
                .iterator();
    }

    @Override
    public void close() {
        differences.close();
    }
}
