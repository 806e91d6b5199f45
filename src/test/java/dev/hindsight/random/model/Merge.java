package dev.hindsight.random.model;

import java.time.Instant;
import java.util.Comparator;

/** A stored row of a merge load. One that ends a merge has its own member as {@code into}. */
public record Merge(int member, int into, Instant at, int arrival) {

    /** Members are numbered in the order of their keys. */
    static final Comparator<Merge> ORDER =
            Comparator.comparing(Merge::at).thenComparing(Merge::arrival).thenComparing(Merge::member);

    boolean names(int other) {
        return member == other || into == other;
    }
}
