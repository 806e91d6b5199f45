package dev.hindsight.remote.read;

import dev.hindsight.remote.RemoteDatabase;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How long a source may take. It is read in its dimension's turn, so every wait has an end.
 *
 * @param connectTimeout to connect and log in
 * @param stallTimeout without an answer, as before the first row or behind a lock
 * @param queryTimeout to read all rows, and again to set their flags
 * @param retryDelay before a scheduled run that found its source down is tried again; it doubles each time
 * @param pollInterval between looks for runs that are due
 */
@ConfigurationProperties(SourceSettings.PREFIX)
public record SourceSettings(
        @DefaultValue("10s") Duration connectTimeout,
        @DefaultValue("5m") Duration stallTimeout,
        @DefaultValue("1h") Duration queryTimeout,
        @DefaultValue("1m") Duration retryDelay,
        @DefaultValue("1s") Duration pollInterval) {

    static final String PREFIX = "hindsight.sources";

    public SourceSettings {
        RemoteDatabase.checkTimeouts(PREFIX, connectTimeout, stallTimeout, queryTimeout);
    }
}
