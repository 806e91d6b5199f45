package dev.hindsight.testing;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.atomic.AtomicLong;

/** A clock that runs, and that a test can move. */
public final class MovableClock extends Clock {

    private final AtomicLong millisAhead = new AtomicLong();

    public void forward(Duration time) {
        millisAhead.addAndGet(time.toMillis());
    }

    /** Moves it to just after an instant. */
    public void set(String instant) {
        millisAhead.set(Duration.between(Instant.now(), Instant.parse(instant)).toMillis() + 1);
    }

    @Override
    public Instant instant() {
        return Instant.now().plusMillis(millisAhead.get()).truncatedTo(ChronoUnit.MICROS);
    }

    @Override
    public ZoneId getZone() {
        return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
        throw new UnsupportedOperationException();
    }
}
