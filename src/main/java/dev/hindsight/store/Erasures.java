package dev.hindsight.store;

import dev.hindsight.model.ByteWriter;
import dev.hindsight.model.MemberKey;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.commons.codec.digest.DigestUtils;
import org.springframework.jdbc.core.JdbcTemplate;

/** Removes a member from a dimension's tables, and remembers only enough to keep it out. */
public final class Erasures {

    private final DimensionTables tables;
    private final MessageDigest sha256 = DigestUtils.getSha256Digest();

    public Erasures(DimensionTables tables) {
        this.tables = tables;
    }

    /** Tells the members that are erased now. Not for several threads at once. */
    public Predicate<MemberKey> erased() {
        Set<ByteBuffer> hashes = Set.copyOf(tables.jdbc()
                .query(
                        "select key_hash from hindsight.erased_member where dimension_id = ?",
                        (row, number) -> ByteBuffer.wrap(row.getBytes(1)),
                        tables.dimensionId()));
        return member -> !hashes.isEmpty() && hashes.contains(ByteBuffer.wrap(hash(member)));
    }

    /** Returns how many versions the member had. */
    public int erase(MemberKey member, long revision) {
        JdbcTemplate jdbc = tables.jdbc();
        long dimension = tables.dimensionId();
        List<Object[]> spans = jdbc.query(
                """
                select surrogate_key, written_revision, %d from %s where member_key = ?
                union all
                select surrogate_key, written_revision, replaced_revision from %s where member_key = ?
                """.formatted(revision, tables.version(), tables.past()),
                (row, number) -> new Object[] {dimension, row.getLong(1), row.getLong(2), row.getLong(3)},
                member.bytes(),
                member.bytes());
        jdbc.batchUpdate("insert into hindsight.erased_version values (?, ?, ?, ?)", spans);
        jdbc.update(
                "insert into hindsight.erased_member values (?, ?) on conflict do nothing", dimension, hash(member));
        int versions = 0;
        for (String table : tables.all()) {
            int rows = jdbc.update("delete from " + table + " where member_key = ?", (Object) member.bytes());
            versions += table.equals(tables.version()) ? rows : 0;
        }
        return versions;
    }

    public void readmit(MemberKey member) {
        tables.jdbc()
                .update(
                        "delete from hindsight.erased_member where dimension_id = ? and key_hash = ?",
                        tables.dimensionId(),
                        hash(member));
    }

    /** With the dimension's id, so that the hashes of two dimensions cannot be matched up. */
    private byte[] hash(MemberKey member) {
        return sha256.digest(new ByteWriter()
                .int64(tables.dimensionId())
                .bytes(member.bytes())
                .drain());
    }
}
