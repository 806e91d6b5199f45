package dev.hindsight.catalog;

import dev.hindsight.model.Definition;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Transient;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.hibernate.annotations.DynamicUpdate;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.type.SqlTypes;
import org.jspecify.annotations.Nullable;

/** A dimension's row in the catalog. Whoever locks it has the dimension's {@link Turn}. */
@Entity
@DynamicUpdate
public class Dimension {

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private long id;

    private String name = "";

    @JdbcTypeCode(SqlTypes.JSON)
    private String definition = "";

    private long revision;
    private Instant revisedAt = Instant.EPOCH;
    private int lastColumnId;
    private long lastSurrogateKey;
    private boolean populated;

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
            parsed = StoredJson.read(definition, Definition.class);
        }
        return parsed;
    }

    public long revision() {
        return revision;
    }

    public int lastColumnId() {
        return lastColumnId;
    }

    public long lastSurrogateKey() {
        return lastSurrogateKey;
    }

    /** Whether a load or an inferred member has ever been stored. */
    public boolean isPopulated() {
        return populated;
    }

    /** The clock's time, but after the last revision's, even if another instance's clock made that one. */
    public Instant now(Clock clock) {
        Instant now = clock.instant();
        return now.isAfter(revisedAt) ? now : revisedAt.plus(1, ChronoUnit.MICROS);
    }

    public final void redefine(Definition next) {
        definition = StoredJson.write(next);
        parsed = next;
        next.columns().forEach(column -> lastColumnId = Math.max(lastColumnId, column.id()));
    }

    public void issuedKeysUpTo(long lastKey) {
        lastSurrogateKey = lastKey;
    }

    public void markPopulated() {
        populated = true;
    }

    void revise(Instant time) {
        revision++;
        revisedAt = time;
    }
}
