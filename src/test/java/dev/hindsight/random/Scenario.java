package dev.hindsight.random;

import java.util.List;

/** A definition and what is done to it. */
record Scenario(Definition definition, List<Step> steps) {

    /** A failure prints the requests as they were sent, which read better than these records. */
    @Override
    public String toString() {
        return "a scenario of " + steps.size() + " steps";
    }
}
