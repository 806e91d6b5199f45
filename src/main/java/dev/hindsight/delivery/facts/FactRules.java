package dev.hindsight.delivery.facts;

import java.time.Duration;

/**
 * What one run is to do about facts.
 *
 * @param checkInterval the age of the last check of every fact, past which this run makes one
 * @param allowLoss whether it may change the keys of a table that was newly listed
 * @param dryRun whether it only counts
 */
public record FactRules(Duration checkInterval, boolean allowLoss, boolean dryRun) {}
