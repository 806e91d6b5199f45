package dev.hindsight.platform.web;

import static dev.hindsight.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Api;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class OpenApiTest {

    private final Api api = Probe.service().api();
    private final JsonNode document = api.get("/v3/api-docs").ok();

    @Test
    void everyOperationMayAnswerWithAProblem() {
        assertThat(document.path("paths").valueStream().flatMap(JsonNode::valueStream))
                .isNotEmpty()
                .allSatisfy(operation -> assertThat(operation
                                .at("/responses/default/content/application~1problem+json/schema/$ref")
                                .asString())
                        .isEqualTo("#/components/schemas/Problem"));
        assertThat(document.at("/components/schemas/Problem/properties").propertyNames())
                .containsExactlyInAnyOrder("type", "title", "status", "detail", "code", "errors");
        assertThat(document.at("/components/schemas/RowError/properties").propertyNames())
                .contains("row");
    }

    @Test
    void noParameterIsAFieldOfSomeConstant() {
        assertThat(document.path("paths").findValues("parameters").stream()
                        .flatMap(JsonNode::valueStream)
                        .map(parameter -> parameter.path("name").asString()))
                .contains("effectiveAt")
                .allMatch(name -> name.matches("[a-z][A-Za-z]*|[A-Z][a-z]+(-[A-Z][a-z]+)*"));
    }

    @Test
    void enumsAreSpeltAsTheApiSpellsThem() {
        JsonNode choices = json("[\"slow\", \"very-fast\"]");

        assertThat(document.at("/components/schemas/Options/properties/pace/enum"))
                .containsAll(choices);
        assertThat(document.at("/paths/~1api~1probe~1options/get/parameters/0/schema/enum"))
                .containsAll(choices);
        assertThat(document.at("/paths/~1api~1probe~1tags/get/parameters/1/schema/enum"))
                .isEqualTo(choices);
    }

    @Test
    void aTargetHasItsIntervalAndOnlyItsReportTheMetadataLocation() {
        assertThat(document.at("/components/schemas/TargetDefinition/properties")
                        .propertyNames())
                .contains("minInterval")
                .doesNotContain("metadataLocation");
        assertThat(document.at("/components/schemas/TargetReport/properties").propertyNames())
                .contains("minInterval", "metadataLocation");
    }

    @Test
    void theCallerIsAKeyAndNoParameter() {
        assertThat(document.at("/components/securitySchemes/apiKey/scheme").asString())
                .isEqualTo("bearer");
        assertThat(document.at("/paths/~1api~1v1~1caller/get").propertyNames())
                .contains("responses")
                .doesNotContain("parameters", "requestBody");
    }

    @Test
    void swaggerUiIsReadyToTry() {
        assertThat(api.get("/swagger-ui").header("Location")).endsWith("/swagger-ui.html");
        assertThat(api.get("/swagger-ui.html").header("Location")).endsWith("/swagger-ui/index.html");
        assertThat(api.get("/v3/api-docs/swagger-config")
                        .ok()
                        .path("tryItOutEnabled")
                        .asBoolean())
                .isTrue();
    }
}
