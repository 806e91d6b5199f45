package dev.hindsight.cli.plan;

import static dev.hindsight.cli.terminal.Words.text;

import dev.hindsight.cli.client.Address;
import dev.hindsight.cli.client.Service;
import java.util.Collection;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Checks a source or a target before its dimension exists, when the service cannot yet be asked about it. Their fields
 * are taken from the service's OpenAPI document, and so are those of the release that it runs.
 */
final class LinkRules {

    private static final int CRON_FIELDS = 6;

    private final JsonNode openApi;
    private final List<String> connections;

    LinkRules(Service service) {
        openApi = service.get(new Address("/v3/api-docs", ""));
        connections = service.items(Address.API.resolve("connections"))
                .map(connection -> text(connection, "id"))
                .toList();
    }

    /** The fields that are declared, and not the state that the service reports with them. */
    Collection<String> fieldsOf(LinkKind kind) {
        return schemaOf(kind).path("properties").propertyNames();
    }

    /** Gives the link's body as the service would store it. */
    ObjectNode check(LinkKind kind, DimensionFile.Link link) {
        ObjectNode body = link.body().deepCopy();
        Place place = link.place();
        checkObject(body, schemaOf(kind), place);
        if (!connections.contains(text(body, "connection"))) {
            throw place.field("connection")
                    .fault("connection is " + body.get("connection") + ", and the service has "
                            + (connections.isEmpty() ? "none" : "only " + String.join(", ", connections)) + ".");
        }
        if (body.hasNonNull("table") == body.hasNonNull("query")) {
            throw place.fault("A source needs either table or query, and not both.");
        }
        String schedule = text(body, "schedule").strip();
        if (body.hasNonNull("schedule") && !schedule.startsWith("@") && schedule.split("\\s+").length != CRON_FIELDS) {
            throw place.field("schedule")
                    .fault("schedule must be cron with six fields, seconds first, such as \"0 0 2 * * *\".");
        }
        kind.defaults().forEach((field, value) -> {
            if (!body.hasNonNull(field)) {
                body.put(field, value);
            }
        });
        return body.without(kind.idField());
    }

    private void checkObject(ObjectNode object, JsonNode schema, Place place) {
        JsonNode declared = schema.path("properties");
        for (String name : List.copyOf(object.propertyNames())) {
            if (!declared.has(name)) {
                throw place.field(name)
                        .fault(name + " is not a field. The fields are " + String.join(", ", declared.propertyNames())
                                + ".");
            }
            if (object.hasNonNull(name)) {
                object.set(name, checkValue(object.get(name), resolve(declared.get(name)), place.field(name)));
            }
        }
        for (JsonNode required : schema.path("required")) {
            if (!object.has(required.asString())) {
                throw place.fault(place.path() + " has no " + required.asString() + ".");
            }
        }
    }

    /** Gives a choice in the service's own letter case. */
    private JsonNode checkValue(JsonNode value, JsonNode schema, Place place) {
        if (schema.has("enum")) {
            return schema.get("enum")
                    .valueStream()
                    .filter(choice -> choice.toString().equalsIgnoreCase(value.toString()))
                    .findFirst()
                    .orElseThrow(() -> place.fault(
                            place.path() + " is " + value + ", and must be one of " + schema.get("enum") + "."));
        }
        String type = schema.has("properties") ? "object" : firstType(schema);
        boolean fits = switch (type) {
            case "string" -> value.isValueNode();
            case "integer" -> value.toString().matches("-?\\d+");
            case "boolean" -> value.isBoolean();
            default -> value.isObject() || !schema.has("properties");
        };
        if (!fits) {
            throw place.fault(place.path() + " is " + value + ", and must be of type " + type + ".");
        }
        if (value instanceof ObjectNode object && schema.has("properties")) {
            checkObject(object, schema, place);
        }
        return value;
    }

    /** A field that may be null has a list of types, with null last. */
    private static String firstType(JsonNode schema) {
        JsonNode type = schema.path("type");
        return (type.isArray() ? type.get(0) : type).asString("");
    }

    private JsonNode schemaOf(LinkKind kind) {
        return resolve(openApi.path("paths")
                .path(kind.pathInOpenApi())
                .at("/put/requestBody/content/application~1json/schema"));
    }

    private JsonNode resolve(JsonNode schema) {
        JsonNode reference = schema.has("properties") ? null : schema.findValue("$ref");
        return reference == null ? schema : openApi.at(reference.asString().substring(1));
    }
}
