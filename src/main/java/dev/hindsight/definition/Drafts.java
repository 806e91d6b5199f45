package dev.hindsight.definition;

import dev.hindsight.catalog.Dimensions;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.platform.Limits;
import dev.hindsight.platform.StrictJson;
import java.util.Objects;
import java.util.Optional;
import org.springframework.stereotype.Service;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads definitions that are yet to be declared. A dry run may bring those that it depends on, so that all can be checked first. */
@Service
public class Drafts {

    private static final int MAX_PARENTS = 100;

    private final Dimensions dimensions;
    private final Limits limits;

    Drafts(Dimensions dimensions, Limits limits) {
        this.dimensions = dimensions;
        this.limits = limits;
    }

    /** Takes the field {@code dimension} out of a dry run's body, and reads the definition in it. */
    public Optional<Definition> takeFrom(ObjectNode body, String name) {
        var parents = new ParentDefinitions(dimensions);
        return Optional.ofNullable(body.remove("dimension"))
                .map(draft -> parents.wouldHave(withParents(name, requireObject("dimension", draft), parents)));
    }

    DefinitionRequest read(String name, ObjectNode body) {
        return new DefinitionRequest(name, body, limits.columns(), new ParentDefinitions(dimensions));
    }

    /** Reads the body of a dry run, whose field {@code parents} may have the definitions of other dimensions by name. */
    DefinitionRequest readWithParents(String name, ObjectNode body) {
        return withParents(name, body, new ParentDefinitions(dimensions));
    }

    private DefinitionRequest withParents(String name, ObjectNode body, ParentDefinitions parents) {
        JsonNode drafts = Objects.requireNonNullElseGet(body.remove("parents"), body::objectNode);
        if (!drafts.isObject() || drafts.size() > MAX_PARENTS) {
            throw StrictJson.fault(
                    "parents",
                    "must be a JSON object with up to " + MAX_PARENTS + " definitions, by their dimensions' names");
        }
        drafts.forEachEntry((parent, draft) -> {
            DefinitionRules.checkName(parent);
            parents.addDraft(new DefinitionRequest(
                    parent, requireObject("parents." + parent, draft), limits.columns(), parents));
        });
        return new DefinitionRequest(name, body, limits.columns(), parents);
    }

    private static ObjectNode requireObject(String field, JsonNode draft) {
        if (draft instanceof ObjectNode object) {
            return object;
        }
        throw StrictJson.fault(field, "must be a dimension's definition, as a JSON object");
    }
}
