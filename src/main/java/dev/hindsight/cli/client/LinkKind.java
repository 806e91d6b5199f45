package dev.hindsight.cli.client;

import dev.hindsight.cli.terminal.Words;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The two ways in which a dimension is linked to another database. */
public enum LinkKind {
    SOURCE,
    TARGET;

    public String noun() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The field of a file that lists the links of this kind. */
    public String section() {
        return noun() + "s";
    }

    /** The field that identifies a link. */
    public String idField() {
        return this == SOURCE ? "feed" : "id";
    }

    /** The id of a link that gives none. It is empty for a kind whose id must be given. */
    public String defaultId() {
        return this == SOURCE ? "main" : "";
    }

    /** The service's answer, less its id and the fields that tell how its runs stand. */
    public ObjectNode declaredIn(ObjectNode report) {
        return report.remove(
                this == SOURCE
                        ? List.of("feed", "nextRun", "lastRun")
                        : List.of("id", "revision", "status", "detail", "checkedAt", "warnings", "metadataLocation"));
    }

    public Address address(Address dimension, String id) {
        return this == SOURCE
                ? dimension.resolve("source").with("feed", id)
                : dimension.resolve("targets").resolve(id);
    }

    /** The service's answer for each of a dimension's links of this kind, by id. */
    public Map<String, ObjectNode> findAll(Service service, Address dimension, JsonNode definition) {
        Map<String, ObjectNode> links = new LinkedHashMap<>();
        if (this == SOURCE) {
            for (JsonNode feed : definition.path("feeds")) {
                String name = Words.text(feed, "name");
                service.find(address(dimension, name)).ifPresent(source -> links.put(name, source));
            }
        } else {
            service.items(dimension.resolve("targets"))
                    .forEach(target -> links.put(Words.text(target, "id"), (ObjectNode) target));
        }
        return links;
    }
}
