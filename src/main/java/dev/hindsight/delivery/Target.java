package dev.hindsight.delivery;

import dev.hindsight.catalog.StoredJson;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.LongPredicate;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.type.SqlTypes;
import org.jspecify.annotations.Nullable;

/** A target's row in the catalog, which the statements in {@link Targets} write. One that is redefined gets a new row. */
@Entity
class Target {

    @Id
    private long id;

    private long dimensionId;
    private String name = "";

    @JdbcTypeCode(SqlTypes.JSON)
    private String definition = "";

    @JdbcTypeCode(SqlTypes.JSON)
    private String warnings = "[]";

    private @Nullable Long revision;
    private @Nullable Instant checkedAt;
    private @Nullable Instant nextChange;
    private @Nullable String failure;
    private int failedTries;
    private @Nullable Instant nextCheck;
    private @Nullable Instant restsUntil;
    private @Nullable String metadataLocation;

    protected Target() {}

    long id() {
        return id;
    }

    long dimensionId() {
        return dimensionId;
    }

    /** The name that the API calls the target's id. */
    String name() {
        return name;
    }

    StoredTarget stored() {
        return StoredJson.read(definition, StoredTarget.class);
    }

    int failedTries() {
        return failedTries;
    }

    long revisionsBehind(long latestRevision) {
        return Math.max(0, latestRevision - Objects.requireNonNullElse(revision, -1L));
    }

    /**
     * Whether a run should start now. A target that has failed waits for its next try, whatever is loaded meanwhile.
     *
     * @param losesValuesAfter asked about the table's revision, if only an erasure would end its rest
     */
    boolean isDue(long latestRevision, Instant now, LongPredicate losesValuesAfter) {
        if (nextCheck == null || !nextCheck.isAfter(now)) {
            return true;
        }
        return failure == null
                && revisionsBehind(latestRevision) > 0
                && (restsUntil == null
                        || !restsUntil.isAfter(now)
                        || losesValuesAfter.test(Objects.requireNonNull(revision)));
    }

    TargetReport.Standing standing(long latestRevision, Instant now) {
        if (failure != null) {
            return standing(TargetReport.Status.FAILED, failure);
        }
        if (revision == null) {
            return standing(TargetReport.Status.BEHIND, "The table is yet to be filled.");
        }
        if (revision < latestRevision) {
            return standing(TargetReport.Status.BEHIND, "The dimension is at revision " + latestRevision + ".");
        }
        return nextChange == null || nextChange.isAfter(now)
                ? standing(TargetReport.Status.CURRENT, null)
                : standing(TargetReport.Status.BEHIND, "A version started or ended at " + nextChange + ".");
    }

    private TargetReport.Standing standing(TargetReport.Status status, @Nullable String detail) {
        return new TargetReport.Standing(
                revision,
                status,
                detail,
                checkedAt,
                List.of(StoredJson.read(warnings, String[].class)),
                metadataLocation);
    }
}
