package dev.hindsight.api;

import io.swagger.v3.oas.models.Paths;
import io.swagger.v3.oas.models.tags.Tag;
import java.util.Comparator;
import java.util.List;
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
