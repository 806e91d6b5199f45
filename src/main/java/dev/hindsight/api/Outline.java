package dev.hindsight.api;

import io.swagger.v3.oas.models.tags.Tag;
import java.util.List;
import java.util.stream.Stream;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The API's outline. Swagger UI shows its sections in this order, in which their examples can be tried. */
@Configuration
public class Outline {

    public static final String DIMENSIONS = "/api/v1/dimensions";
    public static final String DIMENSION = DIMENSIONS + "/{name}";

    public static final String DECLARE = "Declare";
    public static final String LOAD = "Load";
    public static final String READ = "Read";
    public static final String FACTS = "Facts";
    public static final String AUDIT = "Audit";
    public static final String MEND = "Mend";
    public static final String PULL = "Pull";
    public static final String REMOVE = "Remove";

    @Bean
    OpenApiCustomizer sectionsInOrder() {
        return api -> {
            api.setTags(List.of(
                    section(DECLARE, "Start here: say what a dimension's key and columns are."),
                    section(LOAD, "Send batches, in any order."),
                    section(READ, "Ask what was true on a date."),
                    section(FACTS, "Surrogate keys for fact tables, and what keeps a copy in step."),
                    section(AUDIT, "Why the history is what it is."),
                    section(MEND, "Take a load back, or check the stored history."),
                    section(PULL, "Load from a database that the server's configuration names."),
                    section(REMOVE, "Erase a member or drop a dimension, for good.")));
            api.getPaths().values().stream()
                    .flatMap(path -> path.readOperations().stream())
                    .flatMap(operation ->
                            Stream.ofNullable(operation.getParameters()).flatMap(List::stream))
                    .filter(parameter -> "path".equals(parameter.getIn()))
                    .forEach(parameter -> {
                        if (parameter.getName().equals("name")) {
                            parameter.description("The dimension").example("customers");
                        } else if (parameter.getName().equals("key")) {
                            parameter
                                    .description("The key's values, each percent-encoded, joined by commas")
                                    .example("1");
                        }
                    });
        };
    }

    private static Tag section(String name, String description) {
        return new Tag().name(name).description(description);
    }
}
