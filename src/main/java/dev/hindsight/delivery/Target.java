package dev.hindsight.delivery;

import dev.hindsight.delivery.rows.RelationKind;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A target's row in the catalog, which the statements in {@link Targets} write. One that is redefined gets a new row. */
@Entity
class Target {

    @Id
    private long id;

    private long dimensionId;
    private String name = "";
    private String connection = "";
    private String tableName = "";

    @Enumerated(EnumType.STRING)
    private RelationKind relation = RelationKind.HISTORY;

    private @Nullable Long revision;
    private @Nullable Instant checkedAt;
    private @Nullable Instant nextChange;
    private @Nullable String failure;
    private int failedTries;
    private @Nullable Instant nextCheck;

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

    TargetDefinition definition() {
        return new TargetDefinition(connection, tableName, relation);
    }

    int failedTries() {
        return failedTries;
    }

    long revisionsBehind(long latestRevision) {
        return Math.max(0, latestRevision - Objects.requireNonNullElse(revision, -1L));
    }

    /**
     * Whether a run should start now. A target that has failed waits for its next try, whatever is loaded meanwhile.
     */
    boolean isDue(long latestRevision, Instant now) {
        return nextCheck == null || !nextCheck.isAfter(now) || (failure == null && revisionsBehind(latestRevision) > 0);
    }

    TargetReport report(long latestRevision, Instant now) {
        if (failure != null) {
            return report(TargetReport.Status.FAILED, failure);
        }
        if (revision == null) {
            return report(TargetReport.Status.BEHIND, "The table is yet to be filled.");
        }
        if (revision < latestRevision) {
            return report(TargetReport.Status.BEHIND, "The dimension is at revision " + latestRevision + ".");
        }
        return nextChange == null || nextChange.isAfter(now)
                ? report(TargetReport.Status.CURRENT, null)
                : report(TargetReport.Status.BEHIND, "A version started or ended at " + nextChange + ".");
    }

    private TargetReport report(TargetReport.Status status, @Nullable String detail) {
        return new TargetReport(name, definition(), revision, status, detail, checkedAt);
    }
}
