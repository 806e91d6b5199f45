package dev.hindsight.delivery.rows;

import java.time.Instant;
import java.time.LocalDate;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a target's table holds. It is stored beside the table and written in the same transaction, so that it stays
 * true through a kill, and through a restore of that database.
 *
 * @param revisionMadeAt tells the revision from one of the same number that was made after Hindsight was restored
 * @param asOf the time for {@code is_current}
 * @param nextChange when a version next starts or ends, if one does
 * @param fingerprint changes when the table is made anew, restored by itself, or emptied
 * @param columnNames of the columns that Hindsight wrote, by their identities
 * @param facts null if the target lists none
 */
public record Bookmark(
        long revision,
        Instant revisionMadeAt,
        Instant asOf,
        @Nullable Instant nextChange,
        String fingerprint,
        Map<String, String> columnNames,
        @Nullable Facts facts) {

    /**
     * The columns of facts that were mended along with the table.
     *
     * @param checkedAt when every fact was last checked
     * @param firstDays from which each column is kept right, by a hash of the rest of its listing
     */
    public record Facts(Instant checkedAt, Map<String, LocalDate> firstDays) {

        /** The record of facts that the table has gone on without, so that the next run checks them all. */
        public Facts leftBehind() {
            return new Facts(Instant.EPOCH, firstDays);
        }
    }

    public Bookmark with(@Nullable Facts mended) {
        return new Bookmark(revision, revisionMadeAt, asOf, nextChange, fingerprint, columnNames, mended);
    }

    /** This bookmark with a fingerprint that no table has. */
    public Bookmark voided() {
        return new Bookmark(revision, revisionMadeAt, asOf, nextChange, "", columnNames, facts);
    }
}
