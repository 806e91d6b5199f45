package dev.hindsight.cli.client;

import java.time.Duration;

/**
 * How long a command bears with a service that is down.
 *
 * @param timeout how long the service may give no sign of life
 */
public record Patience(int retries, Duration timeout) {}
