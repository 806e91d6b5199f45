package dev.hindsight.history.ledger;

import java.time.Instant;

/** A place in the order of observations: by exact time, then by arrival. */
public record Position(Instant time, long arrival) implements Comparable<Position> {

    @Override
    public int compareTo(Position other) {
        int byTime = time.compareTo(other.time);
        return byTime != 0 ? byTime : Long.compare(arrival, other.arrival);
    }
}
