package dev.hindsight.remote.read;

import java.time.Duration;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.Assert;

/**
 * How long a source may take. It is read in its dimension's turn, so every wait has an end.
 *
 * @param connectTimeout to connect and log in
 * @param stallTimeout without an answer, as before the first row or behind a lock
 * @param queryTimeout to read all rows, and again to set their flags
 * @param retryDelay before a scheduled run that found its source down is tried again; it doubles each time
 * @param pollInterval between looks for runs that are due
 */
@ConfigurationProperties("hindsight.sources")
public record SourceSettings(
        @DefaultValue("10s") Duration connectTimeout,
        @DefaultValue("5m") Duration stallTimeout,
        @DefaultValue("1h") Duration queryTimeout,
        @DefaultValue("1m") Duration retryDelay,
        @DefaultValue("1s") Duration pollInterval) {

    public SourceSettings {
        // To a driver, zero means for ever.
        Assert.isTrue(
                Stream.of(connectTimeout, stallTimeout, queryTimeout)
                        .allMatch(timeout -> timeout.toSeconds() >= 1 && timeout.toDays() <= 7),
                "Each timeout under hindsight.sources must be from 1s to 7d.");
    }
}
