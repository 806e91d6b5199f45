package dev.hindsight.catalog;

import dev.hindsight.history.LoadRecord;
import dev.hindsight.history.Position;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.Problem;
import dev.hindsight.model.RowError;
import dev.hindsight.model.TimeScale;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.type.SqlTypes;
import org.jspecify.annotations.Nullable;

/** A load's row in the catalog. Whether an applied load is superseded is not stored: the ledger says. */
@Entity
public class Load {

    public enum State {
        QUEUED,
        RUNNING,
        APPLIED,
        IGNORED,
        REVERTED,
        FAILED
    }

    /** A client's key for safe retries, and a hash of the request that it came with. */
    public record Idempotency(String key, String requestDigest) {

        private static final int MAX_KEY = 255;

        public static void checkKey(@Nullable String key) {
            if (key != null && (key.isBlank() || key.length() > MAX_KEY)) {
                throw ErrorCode.INVALID_PARAMETER.problem("Idempotency-Key must have 1 to " + MAX_KEY + " characters.");
            }
        }
    }

    /** Why a load failed. */
    public record Failure(ErrorCode code, String detail, List<RowError> errors) {}

    /**
     * What a batch held.
     *
     * @param earliest the earliest time at which one of its rows holds; {@code latest} likewise
     */
    public record Contents(
            Instant effectiveAt, Instant earliest, Instant latest, long rows, long suppressed, long members) {}

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private long id;

    private long dimensionId;

    @Enumerated(EnumType.STRING)
    private LoadMode mode = LoadMode.INCREMENTAL;

    @Enumerated(EnumType.STRING)
    private State status = State.QUEUED;

    private @Nullable String label;
    private String loadedBy = "";
    private Instant receivedAt = Instant.EPOCH;
    private @Nullable Instant finishedAt;
    private @Nullable Instant effectiveAt;

    @SuppressWarnings("UnusedVariable") // The view of snapshot days reads it.
    private @Nullable LocalDate effectiveDay;

    @SuppressWarnings("UnusedVariable") // Queries read it.
    private @Nullable Instant earliestTime;

    @SuppressWarnings("UnusedVariable") // Queries read it.
    private @Nullable Instant latestTime;

    private boolean journaled;
    private @Nullable Long revision;
    private @Nullable Long revertedRevision;
    private long rowsRead;
    private long rowsSuppressed;
    private long batchMembers;

    @SuppressWarnings("UnusedVariable") // Queries read it.
    private @Nullable String idempotencyKey;

    private @Nullable String requestDigest;

    @JdbcTypeCode(SqlTypes.JSON)
    private @Nullable String problem;

    private @Nullable String phase;

    protected Load() {}

    public Load(
            Dimension dimension,
            LoadMode mode,
            @Nullable Instant effectiveAt,
            @Nullable String label,
            String loadedBy,
            Instant receivedAt) {
        this.dimensionId = dimension.id();
        this.mode = mode;
        this.effectiveAt = effectiveAt;
        this.label = label;
        this.loadedBy = loadedBy;
        this.receivedAt = receivedAt;
    }

    /** Only one load of a dimension can hold a key. It gives the key up if it fails or is reverted. */
    public void claim(Idempotency idempotency) {
        idempotencyKey = idempotency.key();
        requestDigest = idempotency.requestDigest();
    }

    public boolean wasRequestedAs(Idempotency idempotency) {
        return idempotency.requestDigest().equals(requestDigest);
    }

    /** Ends as applied, with the revision that it made, or as ignored, with the one that it found. */
    public void finish(State outcome, long atRevision, Contents contents, TimeScale scale, Instant now) {
        status = outcome;
        journaled = outcome == State.APPLIED;
        revision = atRevision;
        effectiveAt = contents.effectiveAt();
        effectiveDay = scale.dayOf(contents.effectiveAt());
        earliestTime = contents.earliest();
        latestTime = contents.latest();
        rowsRead = contents.rows();
        rowsSuppressed = contents.suppressed();
        batchMembers = contents.members();
        finishedAt = now;
        phase = null;
    }

    public void fail(Problem cause, Instant now) {
        status = State.FAILED;
        problem = StoredJson.write(new Failure(cause.code(), cause.detail(), cause.errors()));
        finishedAt = now;
        phase = null;
        freeIdempotencyKey();
    }

    /** The revision is null if the load never counted, so that its revert makes none. */
    public void revert(@Nullable Long inRevision) {
        status = State.REVERTED;
        revertedRevision = inRevision;
        freeIdempotencyKey();
    }

    private void freeIdempotencyKey() {
        idempotencyKey = null;
        requestDigest = null;
    }

    public boolean isUnderWay() {
        return status == State.QUEUED || status == State.RUNNING;
    }

    /** Its record in the ledger, if it is in the journal. */
    public Optional<LoadRecord> ledgerRecord() {
        return journaled && effectiveAt != null && revision != null
                ? Optional.of(new LoadRecord(mode, new Position(effectiveAt, revision), status == State.REVERTED))
                : Optional.empty();
    }

    public Optional<Failure> failure() {
        return Optional.ofNullable(problem).map(json -> StoredJson.read(json, Failure.class));
    }

    public long id() {
        return id;
    }

    public long dimensionId() {
        return dimensionId;
    }

    public LoadMode mode() {
        return mode;
    }

    public State state() {
        return status;
    }

    public @Nullable String label() {
        return label;
    }

    public String loadedBy() {
        return loadedBy;
    }

    public Instant receivedAt() {
        return receivedAt;
    }

    public @Nullable Instant finishedAt() {
        return finishedAt;
    }

    public @Nullable Instant effectiveAt() {
        return effectiveAt;
    }

    public @Nullable Long revision() {
        return revision;
    }

    public @Nullable Long revertedRevision() {
        return revertedRevision;
    }

    public long rows() {
        return rowsRead;
    }

    public long suppressed() {
        return rowsSuppressed;
    }

    public long batchMembers() {
        return batchMembers;
    }

    public @Nullable String phase() {
        return phase;
    }
}
