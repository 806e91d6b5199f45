package dev.hindsight.store.journal;

import dev.hindsight.history.ledger.FullLoadChain;
import dev.hindsight.history.ledger.Position;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.StoredMembers;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Replays the {@linkplain Fingerprint fingerprints} of a feed's full loads from the differences that the journal holds. */
public final class Fingerprints {

    private static final int MEMBERS_AT_ONCE = 5000;

    private final DimensionTables tables;
    private final FullLoadChain chain;
    private final Supplier<ExternalSorter> sorters;

    /** @param sorters gives new sorters, which the caller closes once it is done with the cursors */
    public Fingerprints(DimensionTables tables, FullLoadChain chain, Supplier<ExternalSorter> sorters) {
        this.tables = tables;
        this.chain = chain;
        this.sorters = sorters;
    }

    /** The fingerprint of each member of a load, in key order. Without a load, there are none. */
    public MemberCursor of(Optional<Position> load) {
        return changes(Optional.empty(), load).filter(record -> !Fingerprint.isLacked(record.payload()));
    }

    /**
     * Leads from one load of the chain to another, earlier or later. It gives each member that may differ between the two,
     * with its fingerprint in the second. No load stands for the start of the chain.
     */
    public MemberCursor changes(Optional<Position> from, Optional<Position> to) {
        if (from.equals(to)) {
            return MemberCursor.empty();
        }
        boolean isForwards = to.isPresent() && (from.isEmpty() || from.get().compareTo(to.get()) < 0);
        ExternalSorter entries = sorters.get();
        var out = new ByteWriter();
        DimensionTables.RowTaker keep = row -> {
            out.varint(row.getLong(2)).sized(Fingerprint.of(row.getBytes(3)));
            entries.add(new MemberRecord(new MemberKey(row.getBytes(1)), out.drain()));
            return true;
        };
        if (isForwards) {
            List<Long> between = chain.arrivalsBetween(from, to.get());
            tables.takeRows(
                    select(SqlFragment.format("arrival = any (%s)", SqlFragment.array(between))), Long.MAX_VALUE, keep);
        } else {
            readBack(from.orElseThrow(), to, keep);
        }
        MemberCursor sorted = entries.sorted();
        return new MemberCursor(() -> {
            MemberKey member = sorted.peek();
            return member == null ? null : new MemberRecord(member, lastUpTo(to, member, sorted));
        });
    }

    /** Going back, a member's fingerprint is that of an earlier entry. The + 0 hides the index by which whole loads would be read. */
    private void readBack(Position from, Optional<Position> to, DimensionTables.RowTaker entries) {
        ExternalSorter members = sorters.get();
        new StoredMembers(tables).forThoseOfLoads(chain.arrivalsBetween(to, from), members::add);
        SqlFragment earlier = SqlFragment.array(chain.arrivalsBetween(Optional.empty(), from));
        members.sorted()
                .forChunks(
                        MEMBERS_AT_ONCE,
                        some -> tables.takeRows(
                                some,
                                keys -> select(SqlFragment.format(
                                        "member_key = any (%s) and arrival + 0 = any (%s)", keys, earlier)),
                                entries));
    }

    private SqlFragment select(SqlFragment condition) {
        return SqlFragment.format(
                "select member_key, arrival, statement from %s where %s", tables.journal(), condition);
    }

    private byte[] lastUpTo(Optional<Position> load, MemberKey member, MemberCursor entries) {
        byte[] fingerprint = Fingerprint.LACKED;
        Position last = null;
        for (byte[] entry; (entry = entries.next(member)) != null; ) {
            var in = new ByteReader(entry);
            Position position = chain.positionOf(in.varint());
            if (load.isPresent()
                    && position.compareTo(load.get()) <= 0
                    && (last == null || position.compareTo(last) > 0)) {
                last = position;
                fingerprint = in.sized();
            }
        }
        return fingerprint;
    }
}
