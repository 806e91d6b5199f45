package dev.hindsight.platform;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Api;
import dev.hindsight.testing.TestService;
import org.junit.jupiter.api.Test;

class HealthTest {

    private final Api api = TestService.shared().api();

    @Test
    void isUpOnceStarted() {
        assertThat(api.get("/actuator/health").ok().path("status").asString()).isEqualTo("UP");
    }

    @Test
    void publishesMetrics() {
        assertThat(api.get("/actuator/prometheus").expect(200).text()).contains("hikaricp_connections_max");
    }
}
