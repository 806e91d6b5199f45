package dev.hindsight.definition;

import dev.hindsight.catalog.Dimensions;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.platform.Limits;
import dev.hindsight.platform.StrictJson;
import java.util.Optional;
import org.springframework.stereotype.Service;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads a definition that is yet to be declared, so that what depends on it can be checked first. */
@Service
public class Drafts {

    private final Dimensions dimensions;
    private final Limits limits;

    Drafts(Dimensions dimensions, Limits limits) {
        this.dimensions = dimensions;
        this.limits = limits;
    }

    /** Takes the field {@code dimension} out of a dry run's body, and reads the definition in it. */
    public Optional<Definition> takeFrom(ObjectNode body, String name) {
        JsonNode draft = body.remove("dimension");
        if (draft != null && !draft.isObject()) {
            throw StrictJson.fault("dimension", "must be a dimension's definition, as a JSON object");
        }
        return Optional.ofNullable(draft).map(json -> read(name, (ObjectNode) json));
    }

    /** The definition that the dimension would have, whether or not it exists. */
    private Definition read(String name, ObjectNode json) {
        var wanted = new DefinitionRequest(json, limits.columns());
        return dimensions.findByName(name).map(wanted::replacingThatOf).orElseGet(wanted::forNewDimension);
    }
}
