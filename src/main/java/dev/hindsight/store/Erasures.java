package dev.hindsight.store;

import dev.hindsight.model.ByteWriter;
import dev.hindsight.model.MemberKey;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.codec.digest.DigestUtils;

/** Removes a member from a dimension's tables, and remembers only enough to keep it out. */
public final class Erasures {

    private static final int SPANS_AT_ONCE = 5000;

    /** The members that are erased now. Not for several threads at once. */
    public static final class ErasedMembers {

        private final Erasures erasures;
        private final Set<ByteBuffer> hashes;

        private ErasedMembers(Erasures erasures, Set<ByteBuffer> hashes) {
            this.erasures = erasures;
            this.hashes = hashes;
        }

        public boolean isEmpty() {
            return hashes.isEmpty();
        }

        public boolean contains(MemberKey member) {
            return !isEmpty() && hashes.contains(ByteBuffer.wrap(erasures.hash(member)));
        }
    }

    private final DimensionTables tables;
    private final MessageDigest sha256 = DigestUtils.getSha256Digest();

    public Erasures(DimensionTables tables) {
        this.tables = tables;
    }

    public ErasedMembers erased() {
        Set<ByteBuffer> hashes = new HashSet<>();
        tables.forEachNarrowRow(
                SqlFragment.of(
                        "select key_hash from hindsight.erased_member where dimension_id = ?", tables.dimensionId()),
                row -> hashes.add(ByteBuffer.wrap(row.getBytes(1))));
        return new ErasedMembers(this, hashes);
    }

    /** Returns how many versions the member had. */
    public int erase(MemberKey member, long revision) {
        SqlFragment own = SqlFragment.member(member);
        rememberKeys(SqlFragment.format("""
                select surrogate_key, written_revision, %1$s from %2$s where %4$s
                union all
                select surrogate_key, written_revision, replaced_revision from %3$s where %4$s
                """, revision, tables.version(), tables.past(), own));
        // An imported key may have been retired from the start, and must still resolve.
        rememberKeys(SqlFragment.format(
                "select surrogate_key, retired_revision, retired_revision from %s where %s", tables.retired(), own));
        tables.update(SqlFragment.of(
                "insert into hindsight.erased_member values (?, ?) on conflict do nothing",
                tables.dimensionId(),
                hash(member)));
        int versions = 0;
        for (String table : tables.all()) {
            int rows = tables.update(SqlFragment.format("delete from %s where %s", table, own));
            versions += table.equals(tables.version()) ? rows : 0;
        }
        return versions;
    }

    public void readmit(MemberKey member) {
        tables.update(SqlFragment.of(
                "delete from hindsight.erased_member where dimension_id = ? and key_hash = ?",
                tables.dimensionId(),
                hash(member)));
    }

    /** Takes a query for keys, each with the revisions over which a row had it. */
    private void rememberKeys(SqlFragment spans) {
        List<Object[]> waiting = new ArrayList<>();
        Runnable insert = () -> {
            tables.jdbc()
                    .batchUpdate(
                            "insert into hindsight.erased_version values (?, ?, ?, ?) on conflict do nothing", waiting);
            waiting.clear();
        };
        tables.forEachNarrowRow(spans, row -> {
            waiting.add(new Object[] {tables.dimensionId(), row.getLong(1), row.getLong(2), row.getLong(3)});
            if (waiting.size() == SPANS_AT_ONCE) {
                insert.run();
            }
        });
        insert.run();
    }

    /** With the dimension's id, so that the hashes of two dimensions cannot be matched up. */
    private byte[] hash(MemberKey member) {
        return sha256.digest(new ByteWriter()
                .int64(tables.dimensionId())
                .bytes(member.bytes())
                .drain());
    }
}
