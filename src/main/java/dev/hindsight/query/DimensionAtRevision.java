package dev.hindsight.query;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.model.Definition;
import dev.hindsight.model.TimeScale;
import dev.hindsight.output.VersionPresenter;
import dev.hindsight.store.DimensionTables;
import java.time.Instant;

/**
 * One dimension at one revision. Everything read through it is of that revision, whatever is committed meanwhile, and
 * no connection is held between statements.
 *
 * @param now the time for {@code isCurrent}
 */
public record DimensionAtRevision(Dimension dimension, long revision, Instant now, DimensionTables tables) {

    public Definition definition() {
        return dimension.definition();
    }

    public TimeScale scale() {
        return definition().timeScale();
    }

    VersionPresenter presenter() {
        return new VersionPresenter(definition(), now);
    }

    public DimensionAtRevision at(long otherRevision) {
        return new DimensionAtRevision(dimension, otherRevision, now, tables);
    }
}
