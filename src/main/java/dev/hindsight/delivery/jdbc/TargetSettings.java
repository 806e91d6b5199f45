package dev.hindsight.delivery.jdbc;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.Assert;

/**
 * How often targets are looked at, and how long they may take.
 *
 * @param pollInterval between looks for targets that are behind
 * @param checkInterval between visits to a target that seems current, to see whether it was restored or dropped
 * @param retryDelay before a target that failed is tried again; it doubles each time, up to the check interval
 * @param connectTimeout to connect and log in
 * @param lockTimeout behind a lock of the target's other users, whose queries may queue up meanwhile
 * @param stallTimeout without an answer, or behind another run of the same target
 * @param statementTimeout for a statement that alters or writes the table
 */
@ConfigurationProperties("hindsight.targets")
public record TargetSettings(
        @DefaultValue("1s") Duration pollInterval,
        @DefaultValue("1m") Duration checkInterval,
        @DefaultValue("2s") Duration retryDelay,
        @DefaultValue("10s") Duration connectTimeout,
        @DefaultValue("10s") Duration lockTimeout,
        @DefaultValue("5m") Duration stallTimeout,
        @DefaultValue("1h") Duration statementTimeout) {

    private static final int MAX_DOUBLINGS = 16;

    public TargetSettings {
        // To a driver, zero means for ever.
        Assert.isTrue(
                Stream.of(connectTimeout, lockTimeout, stallTimeout, statementTimeout)
                        .allMatch(timeout -> timeout.toSeconds() >= 1 && timeout.toDays() <= 7),
                "Each timeout under hindsight.targets must be from 1s to 7d.");
    }

    public Duration delayAfter(int earlierFailures) {
        return Collections.min(
                List.of(retryDelay.multipliedBy(1L << Math.min(earlierFailures, MAX_DOUBLINGS)), checkInterval));
    }
}
