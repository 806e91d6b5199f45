package dev.hindsight.cli.plan;

import dev.hindsight.cli.client.Address;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.node.ObjectNode;

/** The two ways in which a dimension is linked to another database. */
enum LinkKind {
    SOURCE,
    TARGET;

    String noun() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The field of a file that lists the links of this kind. */
    String section() {
        return noun() + "s";
    }

    /** The field that identifies a link. */
    String idField() {
        return this == SOURCE ? "feed" : "id";
    }

    /** The id of a link that gives none. It is empty for a kind whose id must be given. */
    String defaultId() {
        return this == SOURCE ? "main" : "";
    }

    /** The service's answer, less its id and the fields that tell how its runs stand. */
    ObjectNode declaredIn(ObjectNode report) {
        return report.remove(
                this == SOURCE
                        ? List.of("feed", "nextRun", "lastRun")
                        : List.of("id", "revision", "status", "detail", "checkedAt"));
    }

    Address address(Address dimension, String id) {
        return this == SOURCE
                ? dimension.resolve("source").with("feed", id)
                : dimension.resolve("targets").resolve(id);
    }
}
