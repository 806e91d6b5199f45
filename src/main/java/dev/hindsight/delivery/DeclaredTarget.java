package dev.hindsight.delivery;

import java.time.Instant;

/** A target, with its dimension's name and latest revision. */
record DeclaredTarget(Target target, String dimension, long latestRevision) {

    TargetReport report(Instant now) {
        return target.report(latestRevision, now);
    }
}
