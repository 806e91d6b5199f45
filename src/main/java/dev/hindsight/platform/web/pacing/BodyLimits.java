package dev.hindsight.platform.web.pacing;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * How slowly request bodies may arrive. Each one that the service waits for holds a thread.
 *
 * @param bodyRate the least that a sender must average in a second
 * @param bodyLag how far a sender may fall behind that rate, which is also its longest pause
 * @param waitingBodies that one instance waits for at once; keep it well below Tomcat's threads
 */
@ConfigurationProperties("hindsight.limits")
record BodyLimits(
        @DefaultValue("1KB") DataSize bodyRate,
        @DefaultValue("60s") Duration bodyLag,
        @DefaultValue("100") int waitingBodies) {

    BodyLimits {
        if (bodyRate.toBytes() < 1 || bodyLag.toMillis() < 1 || waitingBodies < 1) {
            throw new IllegalArgumentException("body-rate, body-lag and waiting-bodies must be above zero");
        }
    }

    /**
     * How far a sender is behind the rate after one more wait. Only the time that the service spends waiting for it
     * counts. A sender is never ahead, so a quick start does not buy a long trickle.
     */
    Duration lagAfter(Duration lag, Duration waited, int bytesReceived) {
        Duration next = lag.plus(waited).minus(Duration.ofSeconds(bytesReceived).dividedBy(bodyRate.toBytes()));
        return next.isNegative() ? Duration.ZERO : next;
    }

    Problem tooSlow() {
        return ErrorCode.MALFORMED_BODY.problem(
                "The body stalled or came too slowly, and nothing of it was kept. It must average %d bytes a second, and may fall %d seconds behind that. Write it to a file before you send it, or raise hindsight.limits.body-lag."
                        .formatted(bodyRate.toBytes(), bodyLag.toSeconds()));
    }

    Problem tooMany() {
        return ErrorCode.BUSY.problem(
                "The service was waiting for %d bodies, and this one was the slowest. Nothing of it was kept. Send it again, or raise hindsight.limits.waiting-bodies."
                        .formatted(waitingBodies));
    }
}
