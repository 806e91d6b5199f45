package dev.hindsight.catalog;

import java.time.Clock;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** The earlier of the service's time and the database's. Forgetting goes by it, so that one clock that is ahead destroys nothing. */
@Component
public record CautiousClock(Clock service, JdbcTemplate jdbc) {

    public Instant now() {
        Instant database = Objects.requireNonNull(jdbc.queryForObject("select clock_timestamp()", OffsetDateTime.class))
                .toInstant();
        return Collections.min(List.of(service.instant(), database));
    }
}
