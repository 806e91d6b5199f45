package dev.hindsight.random.model;

import dev.hindsight.random.model.Load.Said;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A row that could be read, with the time that it covers.
 *
 * @param number its place in the batch, from 1
 * @param start for which a bare date is the start of its day
 * @param end null if it is open
 */
record Span(
        int number,
        Said said,
        Instant start,
        @Nullable End end,
        @Nullable Long surrogateKey) {

    /** @param deletesAt when the member is deleted if no row meets this end */
    record End(Instant at, Instant deletesAt) {}

    int member() {
        return said.member();
    }

    boolean saysTheSameAs(Span other) {
        return said.saysTheSameAs(other.said) && Objects.equals(end, other.end);
    }
}
