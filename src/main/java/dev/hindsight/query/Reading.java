package dev.hindsight.query;

import dev.hindsight.model.Definition;
import dev.hindsight.model.TimeScale;
import dev.hindsight.publish.Presenter;
import dev.hindsight.store.Dimension;
import dev.hindsight.store.Tables;
import java.time.Instant;

/**
 * One dimension at one revision. Everything read through it is of that revision, whatever is committed meanwhile, and
 * no connection is held between statements.
 *
 * @param now the time for {@code isCurrent}
 */
public record Reading(Dimension dimension, long revision, Instant now, Tables tables) {

    public Definition definition() {
        return dimension.definition();
    }

    public TimeScale scale() {
        return definition().timeScale();
    }

    Presenter presenter() {
        return new Presenter(definition(), now);
    }

    public Reading at(long otherRevision) {
        return new Reading(dimension, otherRevision, now, tables);
    }
}
