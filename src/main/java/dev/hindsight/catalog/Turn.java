package dev.hindsight.catalog;

import dev.hindsight.model.definition.Definition;
import dev.hindsight.store.DimensionTables;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The sole right to change one dimension, for one transaction. */
public final class Turn {

    private final Dimension dimension;
    private final Instant time;
    private final DimensionTables tables;
    private final Turns turns;

    Turn(Dimension dimension, Instant time, DimensionTables tables, Turns turns) {
        this.dimension = dimension;
        this.time = time;
        this.tables = tables;
        this.turns = turns;
    }

    public Dimension dimension() {
        return dimension;
    }

    public Definition definition() {
        return dimension.definition();
    }

    /** The moment at which the turn began. */
    public Instant time() {
        return time;
    }

    /** The dimension's tables, on this turn's connection. They may be used from another thread. */
    public DimensionTables tables() {
        return tables;
    }

    /** Lets PostgreSQL keep its plans from here on. For a few rows, planning a statement takes longer than running it. */
    public void expectFewRows() {
        tables.jdbc().execute("set local plan_cache_mode = auto");
    }

    /** The revision that this turn makes, if it makes one. */
    public long nextRevision() {
        return dimension.revision() + 1;
    }

    public Revision revise(Revision.Cause cause, @Nullable Long loadId, String madeBy, Effect effect) {
        return turns.revise(dimension, cause, loadId, madeBy, effect);
    }
}
