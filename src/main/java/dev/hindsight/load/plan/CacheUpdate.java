package dev.hindsight.load.plan;

import dev.hindsight.history.ledger.LoadRecord;
import dev.hindsight.load.stage.RowContext;
import dev.hindsight.load.stage.StagedBatch;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.journal.Fingerprint;
import dev.hindsight.store.journal.FingerprintCache;
import dev.hindsight.store.journal.Fingerprints;
import org.jspecify.annotations.Nullable;

/** What a full load leaves in its feed's cache of fingerprints. */
public final class CacheUpdate implements AutoCloseable {

    private enum Kind {
        /** The load is late, or no full load. */
        NONE,
        APPEND,
        REPLACE
    }

    private final ExternalSorter records;
    private final StagedBatch batch;
    private Kind kind = Kind.NONE;

    CacheUpdate(StagedBatch batch, Tuning tuning) {
        this.batch = batch;
        records = new ExternalSorter(tuning);
    }

    /** For a load that comes after all others of its chain. A cache's raw hashes must all be of one context. */
    void follow(Fingerprints stored) {
        boolean sameContext = batch.rowContext().isEmpty()
                || batch.rowContext().equals(stored.context().map(RowContext::read));
        // The file is spelt another way now, or most of it has changed.
        boolean outdated = batch.repeatedRows().missedMostOf(batch.summary().rows());
        kind = sameContext && !outdated && stored.canBeAppendedTo() ? Kind.APPEND : Kind.REPLACE;
    }

    /** Takes each member that has no repeated row, in order, with its fingerprints. Null stands for no row. */
    void note(MemberKey member, byte @Nullable [] stored, byte @Nullable [] own) {
        if (kind == Kind.REPLACE ? own != null : kind == Kind.APPEND && differ(stored, own)) {
            records.add(new MemberRecord(member, own == null ? Fingerprint.LACKED : own));
        }
    }

    public void write(DimensionTables tables, LoadRecord load) {
        var cache = new FingerprintCache(tables, load.feedId());
        if (kind == Kind.APPEND) {
            cache.append(load.arrival(), records.sorted());
        } else if (kind == Kind.REPLACE) {
            cache.replace(
                    load.arrival(),
                    MemberCursor.merge(records.sorted(), batch.repeatedRows().ofRepeated()),
                    batch.rowContext().map(RowContext::write));
        }
    }

    /** Another spelling alone is not noted. Such a line is parsed each night, until the cache is replaced. */
    private boolean differ(byte @Nullable [] stored, byte @Nullable [] own) {
        return !Fingerprint.saySame(stored, own)
                || (stored != null && own != null && batch.rowContext().isPresent() && stored.length != own.length);
    }

    @Override
    public void close() {
        records.close();
    }
}
