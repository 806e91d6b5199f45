package dev.hindsight.random.scenario;

import java.util.List;

/** A definition and what is done to it. */
public record Scenario(Definition definition, List<Step> steps) {

    /** The most members that a scenario has. That is enough to reach the guards, which let fewer than ten pass. */
    public static final int MEMBERS = 16;

    /** Merges name only the first so many members. */
    public static final int MERGED_MEMBERS = 7;

    /** A failure prints the requests as they were sent, which read better than these records. */
    @Override
    public String toString() {
        return "a scenario of " + steps.size() + " steps";
    }
}
