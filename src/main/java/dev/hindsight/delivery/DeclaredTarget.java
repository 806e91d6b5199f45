package dev.hindsight.delivery;

import dev.hindsight.model.definition.Definition;
import java.time.Instant;

/** A target, with its dimension's name and latest revision. */
record DeclaredTarget(Target target, String dimension, long latestRevision) {

    TargetReport.Standing standing(Instant now) {
        return target.standing(latestRevision, now);
    }

    TargetReport report(Definition definition, Instant now) {
        return TargetReport.of(target.name(), target.stored().under(definition), standing(now));
    }
}
