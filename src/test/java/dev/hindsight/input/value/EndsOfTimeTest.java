package dev.hindsight.input.value;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Api;
import dev.hindsight.testing.TestService;
import java.util.UUID;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EndsOfTimeTest {

    @ParameterizedTest
    @CsvSource({
        "America/New_York, 9999-12-31 23:59:59, +10000-01-01T04:59:59Z",
        "Europe/Oslo,      0001-01-01T00:00:00+01:00, 0000-12-31T23:00:00Z",
        "Etc/GMT-12,       0001-01-01, 0000-12-31T12:00:00Z"
    })
    void aTimestampLoadsReadsBackAndLoadsAgain(String zone, String given, String inUtc) {
        Api dimension = TestService.shared()
                .api()
                .under("/api/v1/dimensions/ends_" + UUID.randomUUID().toString().substring(0, 8));
        dimension.put("", Api.json("""
                {"key": ["at"], "timeZone": "%s",
                 "columns": [{"name": "at", "type": "timestamp"}, {"name": "expires", "type": "timestamp"}]}
                """.formatted(zone))).expect(201);
        dimension
                .type("text/csv")
                .post("/loads", "at,expires\n" + given + "," + given)
                .expect(201);

        var attributes = dimension.get("/members/" + Api.encode(inUtc)).ok().path("attributes");
        assertThat(attributes.path("expires").asString()).isEqualTo(inUtc);
        String csv = dimension
                .accept("text/csv")
                .param("select", "at,expires")
                .param("filter", "expires.eq." + inUtc)
                .get("/members")
                .text();
        assertThat(csv.lines()).containsExactly("at,expires", inUtc + "," + inUtc);

        dimension.type("text/csv").post("/loads", csv).expect(201);
        dimension
                .post("/loads", Api.json("{\"at\": \"%s\", \"expires\": \"%s\"}".formatted(inUtc, inUtc)))
                .expect(201);
        assertThat(dimension.get("/versions").ok().path("items")).hasSize(1);
        assertThat(dimension.post("/verify").ok().path("consistent").asBoolean())
                .isTrue();
    }
}
