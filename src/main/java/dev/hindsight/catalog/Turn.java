package dev.hindsight.catalog;

import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Reference;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.follow.FollowedChanges;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The sole right to change one dimension, for one transaction. */
public final class Turn {

    private final Dimension dimension;
    private final Instant time;
    private DimensionTables tables;
    private final Turns turns;
    private final Star star;
    private final long revisionBefore;
    private final FollowedChanges followedChanges;
    private boolean expectsFewRows;

    Turn(
            Dimension dimension,
            Instant time,
            DimensionTables tables,
            Turns turns,
            Star star,
            FollowedChanges followedChanges) {
        this.dimension = dimension;
        this.time = time;
        this.tables = tables;
        this.turns = turns;
        this.star = star;
        this.followedChanges = followedChanges;
        revisionBefore = dimension.revision();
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

    /** The revision that the turn found. */
    public long revisionBefore() {
        return revisionBefore;
    }

    /** Makes a revision of this dimension alone. Where followers may have to change too, it is made by {@code Followers}. */
    public Revision revise(Revision.Cause cause, @Nullable Long loadId, String madeBy, Effect effect) {
        return turns.revise(
                dimension, turns.now(), now -> new Revision(dimension, cause, loadId, now, madeBy, effect), effect);
    }

    /** Makes the revision that follows from another dimension's. It has that one's time, so that {@code knownAt} finds both or neither. */
    public void reviseAfter(Dimension other, Revision ofOther, Revision.Cause cause, Effect effect) {
        turns.revise(
                dimension,
                ofOther.madeAt(),
                now -> new Revision(dimension, cause, ofOther.loadId(), now, ofOther.madeBy(), effect).following(other),
                effect);
    }

    /** Leaves nothing stored of the transaction, whatever is written in it. */
    public void undoAtEnd() {
        star.undoAtEnd();
    }

    /** The turns that were taken with the transaction's first: those of all dimensions that refer to that one, each after its parents. */
    public List<Turn> descendants() {
        List<Turn> family = star.family();
        return family.subList(1, family.size());
    }

    /**
     * The turn of a reference's parent. Unless the transaction is changing that parent, it is only for reading. There is none while
     * a definition is previewed whose parent is not declared yet.
     */
    public Optional<Turn> parent(Reference reference) {
        return star.find(reference.dimensionFrom(dimension.name()));
    }

    /** Whether the transaction may change this dimension, which it may not if that is only a parent of one that it changes. */
    public boolean mayChange() {
        return star.family().contains(this);
    }

    /** The columns, of this definition of the dimension, that it follows itself or that any other follows. */
    public List<Column> followedColumns(Definition own) {
        Set<Integer> ids = new HashSet<>();
        for (Turn child : star.family()) {
            Definition ofChild = child.equals(this) ? own : child.definition();
            ofChild.references().stream()
                    .filter(reference ->
                            reference.dimensionFrom(child.dimension.name()).equals(dimension.name()))
                    .flatMap(reference -> ofChild.following(reference).stream())
                    .forEach(column -> ids.add(column.sourceId()));
        }
        return own.columns().stream()
                .filter(column -> ids.contains(column.id()))
                .toList();
    }

    public FollowedChanges followedChanges() {
        return followedChanges;
    }
}
