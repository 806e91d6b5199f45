package dev.hindsight.source.declared;

import dev.hindsight.catalog.StoredJson;
import dev.hindsight.remote.DatabaseKind;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.hibernate.annotations.DynamicUpdate;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.type.SqlTypes;
import org.jspecify.annotations.Nullable;

/** A source's row in the catalog. The columns that runs change are written by the statements in {@link Sources}. */
@Entity
@DynamicUpdate
public class Source {

    private static final int FIRST_FEED = 1;

    @Id
    private long id;

    private long dimensionId;
    private int feedId;
    private long afterLoadId;

    @JdbcTypeCode(SqlTypes.JSON)
    private String definition = "";

    private boolean readsByDate;
    private @Nullable Instant nextRun;
    private int failedTries;

    @SuppressWarnings("UnusedVariable") // Queries read it.
    private @Nullable Instant retryAt;

    private @Nullable Instant polledAt;
    private @Nullable Long flagFailureLoadId;
    private @Nullable String flagFailure;

    protected Source() {}

    /**
     * Stores a new definition. If its schedule is the same, the runs that are owed stay owed, so mending a query loses
     * no date.
     */
    public void define(SourceDefinition next, DatabaseKind database, @Nullable Instant firstRun) {
        if (nextRun == null || !Objects.equals(definition().schedule(), next.schedule())) {
            nextRun = firstRun;
        }
        definition = StoredJson.write(next);
        readsByDate = next.readsByDate(database);
        failedTries = 0;
        retryAt = null;
    }

    public long id() {
        return id;
    }

    public long dimensionId() {
        return dimensionId;
    }

    public int feedId() {
        return feedId;
    }

    public boolean isOfFirstFeed() {
        return feedId == FIRST_FEED;
    }

    /** The id of the feed's last load before this source was declared. */
    public long afterLoadId() {
        return afterLoadId;
    }

    public SourceDefinition definition() {
        return StoredJson.read(definition, SourceDefinition.class);
    }

    /** Whether its query uses {@code :businessDate}. */
    public boolean readsByDate() {
        return readsByDate;
    }

    @Nullable
    public Instant nextRun() {
        return nextRun;
    }

    public int failedTries() {
        return failedTries;
    }

    /** When a scheduled run last found nothing new. That was a good run, though it made no load. */
    public Optional<Instant> polledAt() {
        return Optional.ofNullable(polledAt);
    }

    /** Why the sync flags of this load's rows were not all set. */
    public Optional<String> flagFailureOf(long loadId) {
        return Objects.equals(flagFailureLoadId, loadId) ? Optional.ofNullable(flagFailure) : Optional.empty();
    }
}
