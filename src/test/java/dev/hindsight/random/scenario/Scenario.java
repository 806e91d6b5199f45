package dev.hindsight.random.scenario;

import java.util.List;

/** Some definitions and what is done to them. */
public record Scenario(Star star, List<Move> moves) {

    /** A step in one of the star's dimensions. */
    public record Move(int dimension, Step step) {}

    /** The most members that a scenario has. That is enough to reach the guards, which let fewer than ten pass. */
    public static final int MEMBERS = 16;

    /** Merges name only the first so many members. */
    public static final int MERGED_MEMBERS = 7;

    public static Scenario of(Definition alone, List<Step> steps) {
        return new Scenario(
                Star.of(List.of(alone)),
                steps.stream().map(step -> new Move(0, step)).toList());
    }

    /** A failure prints the requests as they were sent, which read better than these records. */
    @Override
    public String toString() {
        return "a scenario of " + moves.size() + " steps";
    }
}
