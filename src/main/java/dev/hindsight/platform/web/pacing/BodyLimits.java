package dev.hindsight.platform.web.pacing;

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
public record BodyLimits(
        @DefaultValue("1KB") DataSize bodyRate,
        @DefaultValue("60s") Duration bodyLag,
        @DefaultValue("100") int waitingBodies) {

    public BodyLimits {
        if (bodyRate.toBytes() < 1 || bodyLag.toMillis() < 1 || waitingBodies < 1) {
            throw new IllegalArgumentException("body-rate, body-lag and waiting-bodies must be above zero");
        }
    }
}
