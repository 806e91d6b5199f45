package dev.hindsight.platform.web.pacing;

import java.time.Duration;

/**
 * How far a sender is behind the least rate. Only the time that the service spends waiting for it counts. A sender is
 * never ahead, so a quick start does not buy a long trickle.
 */
public record SenderLag(Duration behind) {

    public static final SenderLag NONE = new SenderLag(Duration.ZERO);

    public SenderLag after(Duration waited, int bytesReceived, BodyLimits limits) {
        Duration earned =
                Duration.ofSeconds(bytesReceived).dividedBy(limits.bodyRate().toBytes());
        Duration next = behind.plus(waited).minus(earned);
        return next.isNegative() ? NONE : new SenderLag(next);
    }

    /** How much longer the service may wait for the sender. */
    public Duration timeLeft(BodyLimits limits) {
        return limits.bodyLag().minus(behind);
    }
}
