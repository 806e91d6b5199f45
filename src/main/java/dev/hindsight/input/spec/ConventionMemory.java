package dev.hindsight.input.spec;

import java.util.Optional;

/**
 * What a feed's loads have decided about how one field is written, such as that its dates have the day first. A batch
 * asks only when a value raises the question.
 */
public interface ConventionMemory {

    /** The memory of a batch that belongs to no feed. It holds nothing. */
    ConventionMemory NONE = new ConventionMemory() {
        @Override
        public Optional<Decision> earlier() {
            return Optional.empty();
        }

        @Override
        public void remember(Decision decision) {}
    };

    /**
     * One load's decision, as it is stored.
     *
     * @param way {@code POINT}, {@code COMMA}, {@code DMY} or {@code MDY}
     * @param reliedOn whether a value such as {@code 1.234} has had its meaning from it
     */
    record Decision(String way, boolean reliedOn) {}

    /** The decision of the feed's latest load that made one, and still counts. */
    Optional<Decision> earlier();

    /** Takes this batch's decision, in place of any that it has told before. */
    void remember(Decision decision);

    /** A view that follows the feed's decisions, and leaves none for later batches. */
    default ConventionMemory readOnly() {
        return new ConventionMemory() {
            @Override
            public Optional<Decision> earlier() {
                return ConventionMemory.this.earlier();
            }

            @Override
            public void remember(Decision decision) {}
        };
    }
}
