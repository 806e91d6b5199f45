package dev.hindsight.catalog;

import dev.hindsight.model.definition.CellSet;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Reference;
import dev.hindsight.model.value.Values;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sharding;
import dev.hindsight.store.VersionLayout;
import dev.hindsight.store.schema.TableSchema;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Transient;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.hibernate.annotations.DynamicUpdate;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.type.SqlTypes;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/** A dimension's row in the catalog. Whoever locks it has the dimension's {@link Turn}. */
@Entity
@DynamicUpdate
public class Dimension {

    /** Instances' clocks may differ by this much. */
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(1);

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private long id;

    private String name = "";

    @JdbcTypeCode(SqlTypes.JSON)
    private String definition = "";

    private long revision;
    private Instant revisedAt = Instant.EPOCH;
    private int lastColumnId;
    private int lastFeedId;
    private long lastSurrogateKey;
    private int tableFormat = TableSchema.FORMAT;
    private long versionCount;
    private long widestRow;
    private long heaviestMember;
    private boolean populated;
    private boolean hadMerges;

    /** The cells that were shared under any of the dimension's definitions, as a {@link CellSet}. */
    private byte[] everSharedCells = {};

    private @Nullable LocalDate horizon;

    /** The revision that last moved the horizon. */
    private long horizonRevision;

    /** The revision that stood at the horizon. Earlier ones are forgotten. */
    private long oldestRevision;

    private long mergesErasedRevision;

    /** The horizon that its retention gave when that was last set or shortened. It is null if there is no retention. */
    private @Nullable LocalDate acceptedHorizon;

    /** The other dimensions that its definition refers to. */
    private String[] parents = {};

    @Transient
    private @Nullable Definition parsed;

    protected Dimension() {}

    Dimension(String name, Definition definition) {
        this.name = name;
        redefine(definition);
    }

    public long id() {
        return id;
    }

    public String name() {
        return name;
    }

    public Definition definition() {
        if (parsed == null) {
            parsed = StoredJson.readDefinition(definition);
        }
        return parsed;
    }

    /** The other dimensions that it refers to. */
    public List<String> parents() {
        return List.of(parents);
    }

    public long revision() {
        return revision;
    }

    public Instant revisedAt() {
        return revisedAt;
    }

    public int lastColumnId() {
        return lastColumnId;
    }

    public int lastFeedId() {
        return lastFeedId;
    }

    public int tableFormat() {
        return tableFormat;
    }

    public long versionCount() {
        return versionCount;
    }

    /** An upper bound on the weight of any one member's history. */
    public long heaviestMember() {
        return heaviestMember;
    }

    /** About how much heap its definition takes. */
    public long weight() {
        return 2 * Values.weightOf(definition);
    }

    /** The bytes of the largest version, overwrite or journal entry that it has had. */
    public long widestRow() {
        return widestRow;
    }

    public DimensionTables tables(JdbcTemplate jdbc, Sharding sharding) {
        return new DimensionTables(
                jdbc, sharding, id, new VersionLayout(definition()), widestRow, CellSet.fromBytes(everSharedCells));
    }

    public long lastSurrogateKey() {
        return lastSurrogateKey;
    }

    /** Whether a load or an inferred member has ever been stored. */
    public boolean isPopulated() {
        return populated;
    }

    /**
     * The clock's time. If an instance whose clock is a little ahead made the last revision, it is just after that
     * one's.
     */
    public Instant now(Clock clock) {
        return timeAfterLastRevision(clock.instant());
    }

    Instant timeAfterLastRevision(Instant now) {
        return now.isAfter(revisedAt) || isFromAWrongClock(revisedAt, now) ? now : revisedAt.plus(1, ChronoUnit.MICROS);
    }

    /** Whether a stored time is further ahead than another instance's clock could be. */
    public static boolean isFromAWrongClock(Instant stored, Instant now) {
        return stored.isAfter(now.plus(CLOCK_SKEW));
    }

    public final void redefine(Definition next) {
        definition = StoredJson.write(next);
        parsed = next;
        parents = next.references().stream()
                .map(Reference::dimension)
                .filter(Objects::nonNull)
                .distinct()
                .toArray(String[]::new);
        noteSharedCells();
        next.columns().forEach(column -> lastColumnId = Math.max(lastColumnId, column.id()));
        next.feeds().forEach(feed -> lastFeedId = Math.max(lastFeedId, feed.id()));
    }

    public void issuedKeysUpTo(long lastKey) {
        lastSurrogateKey = lastKey;
    }

    public void noteHeaviestMember(long bound) {
        heaviestMember = bound;
    }

    public void noteRowOf(long bytes) {
        widestRow = Math.max(widestRow, bytes);
    }

    public void noteTableFormat(int format) {
        tableFormat = format;
        // Format 1 did not record these.
        noteSharedCells();
    }

    public void noteVersionCount(long versions) {
        versionCount = versions;
    }

    /** Whether a merge load was ever stored. Until then, nothing needs to ask for a member's group. */
    public boolean hasHadMerges() {
        return hadMerges;
    }

    public void noteMerges() {
        hadMerges = true;
    }

    /** Whether a later revision erased a merge. It is then gone from the earlier revisions too. */
    public boolean hasErasedMergesSince(long earlierRevision) {
        return mergesErasedRevision > earlierRevision;
    }

    /** Notes that the revision that is made next erases a merge. */
    public void noteErasedMerges() {
        mergesErasedRevision = revision + 1;
    }

    /** The instant before which it has forgotten, if it has. */
    public Optional<Instant> horizon() {
        return Optional.ofNullable(horizon).map(definition().timeScale()::startOf);
    }

    public boolean hasForgotten(Instant time) {
        return horizon().filter(time::isBefore).isPresent();
    }

    public @Nullable LocalDate horizonDay() {
        return horizon;
    }

    public boolean hasYetToForgetBefore(LocalDate day) {
        return horizon == null || horizon.isBefore(day);
    }

    public long horizonRevision() {
        return horizonRevision;
    }

    public long oldestRevision() {
        return oldestRevision;
    }

    /** Moves the horizon, in the revision that is made next. */
    public void forgetBefore(LocalDate day, long revisionThen) {
        horizon = day;
        horizonRevision = revision + 1;
        oldestRevision = Math.max(oldestRevision, revisionThen);
    }

    public @Nullable LocalDate acceptedHorizon() {
        return acceptedHorizon;
    }

    public void acceptHorizon(@Nullable LocalDate day) {
        acceptedHorizon = day;
    }

    public void markPopulated() {
        populated = true;
    }

    void revise(Instant time, Effect effect) {
        versionCount += effect.versions().added() - effect.versions().removed();
        revision++;
        revisedAt = time;
    }

    private void noteSharedCells() {
        everSharedCells = CellSet.fromBytes(everSharedCells)
                .with(definition().sharedCells())
                .toBytes();
    }
}
