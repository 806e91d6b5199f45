package dev.hindsight.cli.plan;

import dev.hindsight.cli.client.Address;
import java.util.Locale;
import java.util.Map;

/** The two ways in which a dimension is linked to another database. */
enum LinkKind {
    SOURCE,
    TARGET;

    String noun() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The field of a file that lists them. */
    String section() {
        return noun() + "s";
    }

    /** The field that tells one from the others. */
    String idField() {
        return this == SOURCE ? "feed" : "id";
    }

    /** What the service fills in for a field that is left out. */
    Map<String, String> defaults() {
        return this == SOURCE ? Map.of("feed", "main", "mode", "incremental") : Map.of();
    }

    Address address(Address dimension, String id) {
        return this == SOURCE
                ? dimension.resolve("source").with("feed", id)
                : dimension.resolve("targets").resolve(id);
    }

    String pathInOpenApi() {
        return "/api/v1/dimensions/{name}/" + (this == SOURCE ? "source" : "targets/{id}");
    }
}
