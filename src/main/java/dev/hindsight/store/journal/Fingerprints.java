package dev.hindsight.store.journal;

import dev.hindsight.history.ledger.FullLoadChain;
import dev.hindsight.history.ledger.Position;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.BlockScanner;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.SqlFragment;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/**
 * The key and {@link Fingerprint} of every row of a stored full load, in key order. A new full load is compared with these,
 * so that its unchanged rows never reach the database. They come from the cache as far as that reaches, and from there on
 * from the journal's differences.
 */
public final class Fingerprints implements AutoCloseable {

    /** The cache is renewed once its differences come to this share of the members, or to so many pages. */
    private static final int MEMBERS_PER_DIFFERENCE = 5;

    private static final int MAX_PAGES_OF_DIFFERENCES = 100;

    private static final int BLOCK_BYTES = 256 * 1024;

    private final DimensionTables tables;
    private final FullLoadChain chain;
    private final FingerprintCache cache;
    private final List<FingerprintCache.Page> firstLoad;
    private final List<FingerprintCache.Page> laterLoads;
    private final List<Long> uncachedLoads;
    private final ExternalSorter differences;
    private boolean hasReadDifferences;

    /** Without a full load, there are none. */
    public Fingerprints(
            DimensionTables tables, int feedId, FullLoadChain chain, Optional<Position> fullLoad, Tuning tuning) {
        this.tables = tables;
        this.chain = chain;
        cache = new FingerprintCache(tables, feedId);
        List<FingerprintCache.Page> pages = fullLoad.map(wanted -> cache.pages().stream()
                        .filter(page -> chain.positionOf(page.arrival()).compareTo(wanted) <= 0)
                        .toList())
                .orElse(List.of());
        firstLoad = pages.stream()
                .filter(page -> page.arrival() == pages.get(0).arrival())
                .toList();
        laterLoads = pages.subList(firstLoad.size(), pages.size());
        Optional<Position> lastCached =
                pages.stream().reduce((earlier, later) -> later).map(page -> chain.positionOf(page.arrival()));
        uncachedLoads = fullLoad.map(wanted -> chain.arrivalsBetween(lastCached, wanted))
                .orElse(List.of());
        differences = new ExternalSorter(tuning);
    }

    /** Whether the next load's differences should go into the cache, rather than all of its fingerprints. */
    public boolean canBeAppendedTo() {
        return isWhollyCached()
                && laterLoads.size() < MAX_PAGES_OF_DIFFERENCES
                && recordsIn(laterLoads) * MEMBERS_PER_DIFFERENCE <= recordsIn(firstLoad);
    }

    /** Under what the rows were read that these fingerprints have the raw hashes of. */
    public Optional<String> context() {
        return isWhollyCached() ? Optional.ofNullable(firstLoad.get(0).context()) : Optional.empty();
    }

    /** At most how many there are, if they have a {@link #context}. */
    public long maxCount() {
        return recordsIn(firstLoad) + recordsIn(laterLoads);
    }

    public MemberCursor cursor() {
        return MemberCursor.ofBlocks(blocks());
    }

    /** The same records in blocks, each of which may be empty. */
    public Iterator<byte[]> blocks() {
        readDifferences();
        MemberCursor since = differences.sorted();
        Iterator<FingerprintCache.Page> pages = firstLoad.iterator();
        return new Iterator<>() {
            private final ByteWriter out = new ByteWriter();
            private BlockScanner page = new BlockScanner(new byte[0]);
            private boolean hasRecord;

            @Override
            public boolean hasNext() {
                return hasRecord || pages.hasNext() || since.peek() != null;
            }

            @Override
            public byte[] next() {
                if (!hasRecord && pages.hasNext()) {
                    byte[] content = cache.content(pages.next());
                    if (since.peek() == null) {
                        return content;
                    }
                    page = new BlockScanner(content);
                    hasRecord = page.next();
                }
                boolean isPastAllPages = !hasRecord && !pages.hasNext();
                while (out.size() < BLOCK_BYTES && (hasRecord || (isPastAllPages && since.peek() != null))) {
                    MemberKey changed = since.peek();
                    int order = changed == null ? -1 : hasRecord ? page.compareTo(changed) : 1;
                    if (changed == null || order < 0) {
                        page.copyTo(out);
                    } else {
                        writeLatest(changed, since, out);
                    }
                    hasRecord = order > 0 ? hasRecord : page.next();
                }
                return out.drain();
            }
        };
    }

    private boolean isWhollyCached() {
        return !firstLoad.isEmpty() && uncachedLoads.isEmpty();
    }

    private void readDifferences() {
        if (hasReadDifferences) {
            return;
        }
        hasReadDifferences = true;
        var out = new ByteWriter();
        for (FingerprintCache.Page page : laterLoads) {
            for (var records = new BlockScanner(cache.content(page)); records.next(); ) {
                MemberRecord record = records.record();
                differences.add(new MemberRecord(
                        record.member(),
                        out.varint(page.arrival()).sized(record.payload()).drain()));
            }
        }
        if (!uncachedLoads.isEmpty()) {
            SqlFragment query = SqlFragment.format(
                    "select member_key, arrival, statement from %s where arrival = any (%s)",
                    tables.journal(), SqlFragment.array(uncachedLoads));
            tables.takeRows(query, Long.MAX_VALUE, row -> {
                byte[] statement = row.getBytes(3);
                out.varint(row.getLong(2))
                        .sized(
                                Arrays.equals(statement, StatementCodec.unlisted())
                                        ? Fingerprint.LACKED
                                        : Fingerprint.of(statement, null));
                differences.add(new MemberRecord(new MemberKey(row.getBytes(1)), out.drain()));
                return true;
            });
        }
    }

    /** Of the member's differences, that of the last load in the chain counts. */
    private void writeLatest(MemberKey member, MemberCursor since, ByteWriter out) {
        byte[] fingerprint = Fingerprint.LACKED;
        Position latest = null;
        for (byte[] difference; (difference = since.next(member)) != null; ) {
            var in = new ByteReader(difference);
            Position position = chain.positionOf(in.varint());
            if (latest == null || position.compareTo(latest) > 0) {
                latest = position;
                fingerprint = in.sized();
            }
        }
        if (fingerprint.length > 0) {
            new MemberRecord(member, fingerprint).write(out);
        }
    }

    private static long recordsIn(List<FingerprintCache.Page> pages) {
        return pages.stream().mapToLong(FingerprintCache.Page::records).sum();
    }

    @Override
    public void close() {
        differences.close();
    }
}
