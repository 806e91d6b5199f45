package dev.hindsight.remote;

import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How long a target's database or catalog may take.
 *
 * @param connectTimeout to connect and log in
 * @param lockTimeout behind a lock of the target's other users, whose queries may queue up meanwhile
 * @param stallTimeout without an answer, or behind another run of the same target
 * @param statementTimeout for a statement that alters or writes the table
 */
@ConfigurationProperties(TargetTimeouts.PREFIX)
public record TargetTimeouts(
        @DefaultValue("10s") Duration connectTimeout,
        @DefaultValue("10s") Duration lockTimeout,
        @DefaultValue("5m") Duration stallTimeout,
        @DefaultValue("1h") Duration statementTimeout) {

    public static final String PREFIX = "hindsight.targets";

    public TargetTimeouts {
        RemoteDatabase.checkTimeouts(PREFIX, connectTimeout, lockTimeout, stallTimeout, statementTimeout);
    }
}
