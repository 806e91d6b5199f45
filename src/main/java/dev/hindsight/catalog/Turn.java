package dev.hindsight.catalog;

import dev.hindsight.model.definition.Definition;
import dev.hindsight.store.DimensionTables;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The sole right to change one dimension, for one transaction. */
public final class Turn {

    private final Dimension dimension;
    private final Instant time;
    private DimensionTables tables;
    private final Turns turns;
    private boolean expectsFewRows;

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
        // A redefinition changes the tables' layout in the middle of its turn.
        tables = tables.under(definition());
        return tables;
    }

    /**
     * Declares that the turn's load is small. PostgreSQL then keeps its plans, and the writer uses no other thread, since
     * planning a statement or waking a thread takes longer than writing a few rows.
     */
    public void expectFewRows() {
        expectsFewRows = true;
        tables.jdbc().execute("set local plan_cache_mode = auto");
    }

    public boolean expectsFewRows() {
        return expectsFewRows;
    }

    /** The revision that this turn makes, if it makes one. */
    public long nextRevision() {
        return dimension.revision() + 1;
    }

    public Revision revise(Revision.Cause cause, @Nullable Long loadId, String madeBy, Effect effect) {
        return turns.revise(dimension, cause, loadId, madeBy, effect);
    }
}
