package dev.hindsight.random.scenario;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One load with {@code mode=merge}, as it is sent. */
public record MergeBatch(String effectiveAt, boolean csv, int maxRejects, List<Line> lines) {

    /**
     * One row of the batch.
     *
     * @param member null if the key is blank
     * @param into null if it is blank
     * @param at null if the line has the load's time
     */
    public record Line(
            @Nullable Integer member,
            @Nullable Integer into,
            boolean deleted,
            @Nullable String at) {}

    public MergeBatch withLines(List<Line> others) {
        return new MergeBatch(effectiveAt, csv, maxRejects, others);
    }
}
