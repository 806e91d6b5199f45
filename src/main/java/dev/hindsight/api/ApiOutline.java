package dev.hindsight.api;

import io.swagger.v3.oas.models.Operation;
import io.swagger.v3.oas.models.Paths;
import io.swagger.v3.oas.models.media.JsonSchema;
import io.swagger.v3.oas.models.tags.Tag;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The API's outline. Swagger UI shows its sections in this order, in which their examples can be tried. */
@Configuration
public class ApiOutline {

    public static final String DIMENSIONS = "/api/v1/dimensions";
    public static final String DIMENSION = DIMENSIONS + "/{name}";

    public static final String DECLARE = "Declare";
    public static final String LOAD = "Load";
    public static final String READ = "Read";
    public static final String FACTS = "Facts";
    public static final String AUDIT = "Audit";
    public static final String MEND = "Mend";
    public static final String PULL = "Pull";
    public static final String DELIVER = "Deliver";
    public static final String REMOVE = "Remove";

    private static final String EXAMPLE_NAME = "swagger_example";

    /** The paths under a dimension that come first in their sections, in this order. */
    private static final List<String> LEADING_PATHS = List.of(
            "/loads",
            "/loads/{id}",
            "/members",
            "/members/{key}",
            "/members/{key}/versions",
            "/versions",
            "/diff",
            "/snapshots",
            "/snapshots/{date}",
            "/merges",
            "/orphans",
            "/hierarchy",
            "/lookups",
            "/versions/{surrogateKey}",
            "/versions/{surrogateKey}/latest",
            "/verify",
            "/rebuild",
            "/members/{key}/erase",
            "/erasures",
            "/members/{key}/readmit",
            "/forget",
            "");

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
                    section(DELIVER, "Keep a table in another database equal to the dimension."),
                    section(REMOVE, "Erase a member or drop a dimension, for good."),
                    section("Access", "What an API key may do.")));
            api.setPaths(inOrder(api.getPaths()));
            api.getPaths().values().stream()
                    .flatMap(path -> path.readOperations().stream())
                    .forEach(ApiOutline::describePath);
        };
    }

    /** The examples name a dimension that nobody has in earnest, and nothing that cannot be undone is ready to run. */
    private static void describePath(Operation operation) {
        boolean isFinal = operation.getTags() != null && operation.getTags().contains(REMOVE);
        Stream.ofNullable(operation.getParameters())
                .flatMap(List::stream)
                .filter(parameter -> "path".equals(parameter.getIn()))
                .forEach(parameter -> {
                    if (parameter.getName().equals("name")) {
                        parameter.description("The dimension").example(isFinal ? null : EXAMPLE_NAME);
                    } else if (parameter.getName().equals("key")) {
                        // As a list, a client encodes each value by itself, and not the commas between them.
                        parameter
                                .description(
                                        "One value for each of the key's columns. In the URL, each is percent-encoded, and commas join them.")
                                .schema(listOfText())
                                .example(isFinal ? null : List.of("1"));
                    }
                });
    }

    private static JsonSchema listOfText() {
        var list = new JsonSchema();
        list.setTypes(Set.of("array"));
        list.setItems(new JsonSchema().types(Set.of("string")));
        return list;
    }

    private static Paths inOrder(Paths paths) {
        var ordered = new Paths();
        paths.keySet().stream()
                .sorted(Comparator.comparingInt(ApiOutline::rank).thenComparing(Comparator.naturalOrder()))
                .forEach(path -> ordered.addPathItem(path, paths.get(path)));
        return ordered;
    }

    private static int rank(String path) {
        int rank = LEADING_PATHS.indexOf(path.replace(DIMENSION, ""));
        return rank < 0 ? LEADING_PATHS.size() : rank;
    }

    private static Tag section(String name, String description) {
        return new Tag().name(name).description(description);
    }
}
