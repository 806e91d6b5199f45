package dev.hindsight.catalog.loads;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.StoredJson;
import dev.hindsight.history.ledger.LoadRecord;
import dev.hindsight.history.ledger.Position;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.model.value.Sequence;
import dev.hindsight.model.value.Values;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.time.Instant;
import java.time.LocalDate;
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

    /** How a load came. */
    public enum Channel {
        UPLOAD,
        SOURCE,
        CHANGE_EVENTS
    }

    /** What is known of a load before its batch is read. */
    public record Request(
            Feed feed,
            LoadMode mode,
            Channel origin,
            @Nullable Instant effectiveAt,
            @Nullable String label,
            String loadedBy) {}

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private long id;

    private long dimensionId;
    private int feedId;
    /** The feed's name at the time of the load, which is shown if the feed has since been removed. */
    private String feedName = Feed.MAIN;

    @Enumerated(EnumType.STRING)
    private Channel origin = Channel.UPLOAD;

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

    private @Nullable Instant earliestTime;

    /** No row has an earlier own time as a hint, but for those that a horizon has passed. */
    @SuppressWarnings("UnusedVariable") // Queries read it.
    private @Nullable Instant nextHint;

    /** The dimension's horizon when it came. */
    private @Nullable Instant horizon;

    /** Whether a horizon has taken what it replaced, although it is not dated before that. */
    private boolean partlyForgotten;

    @SuppressWarnings("UnusedVariable") // Queries read it.
    private @Nullable Instant latestTime;

    @SuppressWarnings("UnusedVariable") // Queries read it.
    private byte @Nullable [] highestSequence;

    @SuppressWarnings("UnusedVariable") // Queries read it.
    private @Nullable String sourceTable;

    private boolean holdsDeletes;
    private boolean journaled;
    private @Nullable Long revision;
    private @Nullable Long revertedRevision;
    private long rowsRead;
    private long rowsSuppressed;
    private long rowsRejected;
    private long batchMembers;

    @SuppressWarnings("UnusedVariable") // Queries read it.
    private @Nullable String idempotencyKey;

    @JdbcTypeCode(SqlTypes.JSON)
    private @Nullable String request;

    @JdbcTypeCode(SqlTypes.JSON)
    private @Nullable String details;

    @JdbcTypeCode(SqlTypes.JSON)
    private @Nullable String problem;

    private @Nullable String phase;

    protected Load() {}

    public Load(Dimension dimension, Request asked, Instant receivedAt) {
        this.dimensionId = dimension.id();
        this.feedId = asked.feed().id();
        this.feedName = asked.feed().name();
        this.mode = asked.mode();
        this.origin = asked.origin();
        this.effectiveAt = asked.effectiveAt();
        this.label = asked.label();
        this.loadedBy = asked.loadedBy();
        this.receivedAt = receivedAt;
    }

    /** Only one load of a dimension can hold a key. It gives the key up if it fails or is reverted. */
    public void claim(Idempotency idempotency) {
        idempotencyKey = idempotency.key();
        request = idempotency.request();
    }

    public boolean wasRequestedAs(Channel other, Idempotency idempotency) {
        return origin == other && request != null && idempotency.isFor(request);
    }

    /** Ends as applied, with the revision that it made, or as ignored, with the one that it found. */
    public void finish(State outcome, Dimension dimension, LoadContents contents, Instant now) {
        horizon = dimension.horizon().orElse(null);
        status = outcome;
        journaled = outcome == State.APPLIED;
        revision = dimension.revision();
        effectiveAt = contents.effectiveAt();
        effectiveDay = dimension.definition().timeScale().dayOf(contents.effectiveAt());
        earliestTime = contents.reach().earliest();
        latestTime = contents.reach().latest();
        nextHint = contents.reach().earliestHint();
        Sequence highest = contents.reach().highestSequence();
        highestSequence = highest == null ? null : highest.bytes();
        sourceTable = contents.sourceTable();
        holdsDeletes = contents.holdsDeletes();
        details = contents.details().equals(LoadDetails.NONE) ? null : StoredJson.write(contents.details());
        rowsRejected = contents.rejected();
        rowsRead = contents.rows();
        rowsSuppressed = contents.suppressed();
        batchMembers = contents.members();
        finishedAt = now;
        phase = null;
    }

    public void fail(LoadFailure cause, Instant now) {
        status = State.FAILED;
        problem = StoredJson.write(cause);
        finishedAt = now;
        phase = null;
        freeIdempotencyKey();
    }

    /** Marks the load as reverted. If it never counted, its revert makes no revision, and so has null. */
    public void revert(@Nullable Long inRevision) {
        status = State.REVERTED;
        revertedRevision = inRevision;
        freeIdempotencyKey();
    }

    private void freeIdempotencyKey() {
        idempotencyKey = null;
        request = null;
    }

    public boolean isUnderWay() {
        return status == State.QUEUED || status == State.RUNNING;
    }

    /** The load's record in the ledger. Empty if the load is not in the journal. */
    public Optional<LoadRecord> ledgerRecord() {
        return journaled && effectiveAt != null && revision != null
                ? Optional.of(new LoadRecord(
                        feedId,
                        mode,
                        new Position(effectiveAt, revision),
                        holdsDeletes,
                        status == State.REVERTED,
                        horizon))
                : Optional.empty();
    }

    /** Whether the history without it can no longer be known. A merge holds no values, and so always can. */
    public boolean reachesBefore(Instant dimensionsHorizon) {
        return status == State.APPLIED
                && mode != LoadMode.MERGE
                && (partlyForgotten || (earliestTime != null && earliestTime.isBefore(dimensionsHorizon)));
    }

    public Optional<LoadFailure> failure() {
        return Optional.ofNullable(problem).map(json -> StoredJson.read(json, LoadFailure.class));
    }

    public LoadDetails details() {
        return details == null ? LoadDetails.NONE : StoredJson.read(details, LoadDetails.class);
    }

    /** About how much heap its report takes. */
    public long weight() {
        return Values.weightOf(problem) + Values.weightOf(label);
    }

    /** Null for a merge. */
    public @Nullable String feedName(Definition definition) {
        return mode == LoadMode.MERGE
                ? null
                : definition.feed(feedId).map(Feed::name).orElse(feedName);
    }

    public Channel origin() {
        return origin;
    }

    public long rejected() {
        return rowsRejected;
    }

    public boolean holdsDeletes() {
        return holdsDeletes;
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
