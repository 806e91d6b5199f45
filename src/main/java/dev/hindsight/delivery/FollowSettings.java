package dev.hindsight.delivery;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How often targets are looked at.
 *
 * @param pollInterval between looks for targets that are behind
 * @param checkInterval between visits to a target that seems current, to see whether it was restored or dropped
 * @param factCheckInterval between runs that check every fact
 * @param retryDelay before a target that failed is tried again; it doubles each time, up to the check interval
 */
@ConfigurationProperties("hindsight.targets")
record FollowSettings(
        @DefaultValue("1s") Duration pollInterval,
        @DefaultValue("1m") Duration checkInterval,
        @DefaultValue("1d") Duration factCheckInterval,
        @DefaultValue("2s") Duration retryDelay) {

    private static final int MAX_DOUBLINGS = 16;

    Duration delayAfter(int earlierFailures) {
        return Collections.min(
                List.of(retryDelay.multipliedBy(1L << Math.min(earlierFailures, MAX_DOUBLINGS)), checkInterval));
    }
}
