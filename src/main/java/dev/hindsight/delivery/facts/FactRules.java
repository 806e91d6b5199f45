package dev.hindsight.delivery.facts;

import java.time.Duration;

/**
 * What one run is to do about facts.
 *
 * @param checkInterval the age of the last check of every fact, past which this run makes one
 * @param allowLoss whether it may change the keys of a table that was newly listed
 * @param dryRun whether it only counts
 * @param givesWay whether it fails rather than wait for a locked fact, which could end the other transaction as a deadlock
 * @param mendsDirectly whether it takes the shortcut of {@link DirectMends}
 */
public record FactRules(
        Duration checkInterval, boolean allowLoss, boolean dryRun, boolean givesWay, boolean mendsDirectly) {

    /** A run that nobody waits for is tried again by itself, and so can give way. */
    public static FactRules unrequested(Duration checkInterval, boolean mendsDirectly) {
        return new FactRules(
                checkInterval, /* allowLoss= */ false, /* dryRun= */ false, /* givesWay= */ true, mendsDirectly);
    }

    /** A run that was asked for checks every fact. */
    public static FactRules requested(boolean allowLoss, boolean dryRun) {
        return new FactRules(Duration.ZERO, allowLoss, dryRun, /* givesWay= */ false, /* mendsDirectly= */ false);
    }
}
