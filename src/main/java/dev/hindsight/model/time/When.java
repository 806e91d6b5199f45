package dev.hindsight.model.time;

import java.time.Instant;
import java.time.LocalDate;

/** A time as a user gave it. A bare date stays one, since its meaning depends on where it is used. */
public sealed interface When {

    record Day(LocalDate date) implements When {
        @Override
        public String toString() {
            return date.toString();
        }
    }

    record Moment(Instant instant) implements When {
        @Override
        public String toString() {
            return instant.toString();
        }
    }
}
