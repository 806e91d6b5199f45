package dev.hindsight.catalog;

import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.value.Values;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.type.SqlTypes;
import org.jspecify.annotations.Nullable;

/** What made one revision of a dimension, when, and to what effect. */
@Entity
public class Revision {

    /** Who makes the revision in which an upgrade applies a new rule of history. */
    public static final String MADE_BY_UPGRADE = "upgrade";

    public enum Cause {
        DECLARE,
        LOAD,
        REVERT,
        REDEFINE,
        INFER,
        ERASE,
        REBUILD,
        FORGET,
        /** A parent changed. If it was erased from, or changed this dimension's definition, the cause is that instead. */
        FOLLOW
    }

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    @SuppressWarnings("UnusedVariable") // Hibernate reads it.
    private long id;

    @SuppressWarnings("UnusedVariable") // Queries read it.
    private long dimensionId;

    private long number;

    @Enumerated(EnumType.STRING)
    private Cause cause = Cause.DECLARE;

    private @Nullable Long loadId;
    private Instant madeAt = Instant.EPOCH;
    private String madeBy = "";

    /** The highest surrogate key so far. Stored format 1 did not record it. */
    @SuppressWarnings("UnusedVariable") // The change feed's query reads it.
    private @Nullable Long lastSurrogateKey;

    /** The definition that this revision declared, if any. Stored format 1 did not record it. */
    @JdbcTypeCode(SqlTypes.JSON)
    private @Nullable String definition;

    /** The dimension whose change this revision follows. */
    private @Nullable String followed;

    /** What became of the dimensions that follow this one, unless none changed. */
    @JdbcTypeCode(SqlTypes.JSON)
    private @Nullable String followers;

    @Embedded
    private MemberCounts members = Effect.NONE.members();

    @Embedded
    private VersionCounts versions = Effect.NONE.versions();

    protected Revision() {}

    Revision(Dimension dimension, Cause cause, @Nullable Long loadId, Instant madeAt, String madeBy, Effect effect) {
        this.dimensionId = dimension.id();
        this.number = dimension.revision();
        this.cause = cause;
        this.lastSurrogateKey = dimension.lastSurrogateKey();
        this.definition =
                cause == Cause.DECLARE || cause == Cause.REDEFINE ? StoredJson.write(dimension.definition()) : null;
        this.loadId = loadId;
        this.madeAt = madeAt;
        this.madeBy = madeBy;
        this.members = effect.members();
        this.versions = effect.versions();
    }

    Revision following(Dimension other) {
        followed = other.name();
        return this;
    }

    public void noteFollowers(List<FollowerEffect> effects) {
        followers = effects.isEmpty() ? null : StoredJson.write(effects);
    }

    public List<FollowerEffect> followers() {
        return followers == null ? List.of() : List.of(StoredJson.read(followers, FollowerEffect[].class));
    }

    public @Nullable String followed() {
        return followed;
    }

    public long number() {
        return number;
    }

    public Cause cause() {
        return cause;
    }

    public @Nullable Long loadId() {
        return loadId;
    }

    public Instant madeAt() {
        return madeAt;
    }

    public String madeBy() {
        return madeBy;
    }

    public Optional<Definition> definition() {
        return Optional.ofNullable(definition).map(StoredJson::readDefinition);
    }

    /** About how much heap it takes. */
    public long weight() {
        return Values.weightOf(definition) + Values.weightOf(followers);
    }

    public Effect effect() {
        return new Effect(members, versions);
    }
}
