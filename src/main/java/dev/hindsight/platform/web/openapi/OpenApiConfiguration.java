package dev.hindsight.platform.web.openapi;

import dev.hindsight.platform.ProblemBody;
import io.swagger.v3.core.converter.ModelConverters;
import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.JsonSchema;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.responses.ApiResponse;
import io.swagger.v3.oas.models.security.SecurityRequirement;
import io.swagger.v3.oas.models.security.SecurityScheme;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springdoc.core.customizers.OperationCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** What the OpenAPI document says of all operations alike. */
@Configuration(proxyBeanMethods = false)
class OpenApiConfiguration {

    private static final String SCHEME = "apiKey";

    @Bean
    OpenAPI openApi() {
        var bearer = new SecurityScheme()
                .type(SecurityScheme.Type.HTTP)
                .scheme("bearer")
                .description("An API key. None is needed while the service runs on loopback with no keys set.");
        return new OpenAPI()
                .info(new Info()
                        .title("Hindsight")
                        .version("1")
                        .description("Slowly changing dimensions, as a function of their loads. Declare a dimension,"
                                + " load batches in any order, and ask as of any time."
                                + " Every refusal has a [code](/docs/errors)."))
                .components(new Components().addSecuritySchemes(SCHEME, bearer))
                .addSecurityItem(new SecurityRequirement().addList(SCHEME));
    }

    @Bean
    OpenApiCustomizer problemResponses() {
        return api -> {
            ModelConverters.getInstance(true).readAll(ProblemBody.class).forEach(api::schema);
            var problem = new ApiResponse()
                    .description("The request was refused, or failed.")
                    .content(new Content()
                            .addMediaType(
                                    "application/problem+json",
                                    new MediaType().schema(new Schema<>().$ref("Problem"))));
            api.getPaths().values().stream()
                    .flatMap(path -> path.readOperations().stream())
                    .forEach(operation -> operation.getResponses().addApiResponse("default", problem));
        };
    }

    /** Documents every format but JSON as text, since only JSON has the shape that a handler returns. */
    @Bean
    OperationCustomizer exportsAsText() {
        return (operation, handler) -> {
            operation.getResponses().values().stream()
                    .map(ApiResponse::getContent)
                    .filter(Objects::nonNull)
                    .forEach(content -> content.replaceAll((type, media) -> type.equals("application/json")
                            ? media
                            : new MediaType().schema(new JsonSchema().types(Set.of("string")))));
            return operation;
        };
    }

    /** A parameter that is null in Java is one that was left out. Tools would offer to send a null. */
    @Bean
    OpenApiCustomizer parametersAreNeverNull() {
        return api -> api.getPaths().values().stream()
                .flatMap(path -> path.readOperations().stream())
                .flatMap(operation ->
                        Stream.ofNullable(operation.getParameters()).flatMap(List::stream))
                .forEach(parameter -> {
                    Schema<?> schema = parameter.getSchema();
                    if (schema.getTypes() != null) {
                        schema.setTypes(schema.getTypes().stream()
                                .filter(type -> !type.equals("null"))
                                .collect(Collectors.toSet()));
                    }
                });
    }
}
