package dev.hindsight.definition;

import dev.hindsight.catalog.Dimensions;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.platform.Limits;
import org.springframework.stereotype.Service;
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

    /** The definition that the dimension would have, whether or not it exists. */
    public Definition read(String name, ObjectNode json) {
        var wanted = new DefinitionRequest(json, limits.columns());
        return dimensions.findByName(name).map(wanted::replacingThatOf).orElseGet(wanted::forNewDimension);
    }
}
