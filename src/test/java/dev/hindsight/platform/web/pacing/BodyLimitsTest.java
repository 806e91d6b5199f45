package dev.hindsight.platform.web.pacing;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.util.unit.DataSize;

class BodyLimitsTest {

    @Test
    void aSenderCatchesUpButNeverGetsAhead() {
        var limits = new BodyLimits(DataSize.ofBytes(1000), Duration.ofSeconds(60), 1);

        Duration afterBurst = limits.lagAfter(Duration.ZERO, Duration.ZERO, 1_000_000);
        Duration afterTrickle = limits.lagAfter(afterBurst, Duration.ofSeconds(20), 1000);
        Duration afterCatchingUp = limits.lagAfter(afterTrickle, Duration.ofSeconds(1), 15_000);

        assertThat(List.of(afterBurst, afterTrickle, afterCatchingUp))
                .map(Duration::toSeconds)
                .containsExactly(0L, 19L, 5L);
    }
}
