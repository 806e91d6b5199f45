package dev.hindsight.remote.read;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/**
 * What another database's clock says.
 *
 * @param shown the same moment in the server's own zone
 */
public record ServerClock(Instant now, LocalDateTime shown) {

    public ServerClock inUtc() {
        return new ServerClock(now, LocalDateTime.ofInstant(now, ZoneOffset.UTC));
    }

    public ServerClock minus(Duration elapsed) {
        return new ServerClock(now.minus(elapsed), shown.minus(elapsed));
    }
}
