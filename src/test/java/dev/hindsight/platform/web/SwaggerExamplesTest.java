package dev.hindsight.platform.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.api.ApiOutline;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Presses "Execute" on every operation of a new service, in the order and with the values that Swagger UI shows. */
@Slow
class SwaggerExamplesTest {

    private record Operation(String method, String path, JsonNode spec) {

        boolean needsAnotherDatabase() {
            return List.of(ApiOutline.PULL, ApiOutline.DELIVER)
                    .contains(spec.at("/tags/0").asString());
        }

        boolean cannotBeUndone() {
            return spec.at("/tags/0").asString().equals(ApiOutline.REMOVE);
        }

        boolean needsAFile() {
            return Set.copyOf(spec.at("/requestBody/content").propertyNames()).equals(Set.of("multipart/form-data"));
        }
    }

    private JsonNode document;

    @Test
    void everyExampleWorksInTheOrderShownAndAnswersAsDocumented() {
        Map<String, Reply> answers = new LinkedHashMap<>();
        try (var service = TestService.start(TestDatabase.fresh())) {
            document = service.api().get("/v3/api-docs").ok();
            for (Operation operation : inOrderShown()) {
                String id = operation.spec().get("operationId").asString();
                assertThat(id).as("a name for a generated method").matches("[a-zA-Z]+");
                if (id.equals("getSnapshot")) {
                    service.api()
                            .type("text/csv")
                            .post(
                                    "/api/v1/dimensions/swagger_example/loads?mode=full&effectiveAt=2024-03-01",
                                    "id,name,city\n1,Fjord Foods,Oslo\n2,Tiber Tools,Rome\n")
                            .expect(201);
                }
                if (operation.cannotBeUndone()) {
                    assertThat(operation.spec().get("parameters"))
                            .as("what %s has filled in", id)
                            .filteredOn(parameter -> Set.of("name", "key", "confirm")
                                    .contains(parameter.get("name").asString()))
                            .isNotEmpty()
                            .allMatch(parameter -> parameter.findValue("example") == null);
                } else if (!operation.needsAnotherDatabase() && !operation.needsAFile()) {
                    answers.put(
                            id,
                            execute(
                                    service.api(),
                                    id.equals("listHierarchy") ? onAHierarchy(service, operation) : operation));
                }
            }
        }

        assertThat(answers.keySet()).startsWith("define").containsSubsequence("load", "listMembers", "revert");
        assertThat(answers.get("load").json().get("mode").asString()).isEqualTo("incremental");
        assertThat(List.of("listMembers", "getMember", "listMemberVersions", "listVersions", "diff", "getSnapshot"))
                .allSatisfy(id -> assertThat(answers.get(id).text()).contains("Oslo"));
        assertThat(List.of("lookUp", "listChanges", "listLoads", "listObservations", "listHierarchy"))
                .allSatisfy(id -> assertThat(answers.get(id).items()).isNotEmpty());
    }

    /** The example's dimension does not refer to itself. */
    private static Operation onAHierarchy(TestService service, Operation operation) {
        TestDimension staff = TestDimension.declare(
                service,
                "id:integer, parent:integer",
                "'references': [{'name': 'up', 'dimension': '$name', 'columns': ['parent']}]");
        staff.load("2024-01-01", "id,parent", "1,", "2,1");
        return new Operation(operation.method(), operation.path().replace("{name}", staff.name()), operation.spec());
    }

    private List<Operation> inOrderShown() {
        List<String> sections = document.get("tags").findValuesAsString("name");
        List<Operation> all = new ArrayList<>();
        document.get("paths")
                .forEachEntry((path, methods) -> methods.forEachEntry(
                        (method, spec) -> all.add(new Operation(method.toUpperCase(Locale.ROOT), path, spec))));
        assertThat(all)
                .extracting(operation -> operation.spec().at("/tags/0").asString())
                .isSubsetOf(sections);
        return sections.stream()
                .flatMap(section -> all.stream()
                        .filter(operation ->
                                operation.spec().at("/tags/0").asString().equals(section)))
                .toList();
    }

    private Reply execute(Api client, Operation operation) {
        JsonNode firstDocumented = operation.spec().get("responses").findValue("content");
        Api api = client.accept(firstDocumented.propertyNames().iterator().next());
        String path = operation.path();
        for (JsonNode parameter : operation.spec().path("parameters")) {
            String name = parameter.get("name").asString();
            JsonNode shown = firstOf(parameter, "/example", "/schema/example", "/schema/default");
            if (shown.isMissingNode()) {
                assertThat(parameter.path("required").asBoolean(false))
                        .as("%s lacks an example of %s", path, name)
                        .isFalse();
                continue;
            }
            switch (parameter.get("in").asString()) {
                case "path" ->
                    path = path.replace(
                            "{" + name + "}",
                            Api.encode(shown.isArray() ? shown.get(0).asString() : shown.asString()));
                case "header" -> api = api.header(name, shown.asString());
                default -> api = api.param(name, shown.asString());
            }
        }
        JsonNode body = null;
        if (operation.spec().has("requestBody")) {
            var first = operation
                    .spec()
                    .at("/requestBody/content")
                    .properties()
                    .iterator()
                    .next();
            assertThat(first.getKey()).isEqualTo("application/json");
            body = first.getValue().required("example");
        }
        Reply reply = api.send(operation.method(), path, body);

        JsonNode documented = operation.spec().at("/responses/" + reply.status());
        assertThat(documented.isMissingNode())
                .as("%s %s gave %s", operation.method(), path, reply.text())
                .isFalse();
        documented.path("content").forEachEntry((type, media) -> {
            if (type.equals("application/json")) {
                assertFits(reply.json(), media.get("schema"), operation.path());
            } else {
                assertThat(media.at("/schema/type").asString()).isEqualTo("string");
            }
        });
        return reply;
    }

    /** What a generated client relies on: types, nulls, required fields, and no field that it does not know. */
    private void assertFits(JsonNode value, JsonNode schema, String where) {
        if (schema.has("$ref")) {
            assertFits(value, document.at(schema.get("$ref").asString().substring(1)), where);
        } else if (schema.has("oneOf")) {
            assertFits(value, schema.get("oneOf").get(value.isNull() ? 1 : 0), where);
        } else if (schema.has("type")) {
            String kind = value.getNodeType().name().toLowerCase(Locale.ROOT);
            assertThat(schema.get("type").toString())
                    .as(where)
                    .containsAnyOf(kind, value.isIntegralNumber() ? "integer" : kind);
            if (schema.has("enum")) {
                assertThat(schema.get("enum")).as(where).contains(value);
            }
            schema.path("required")
                    .forEach(name -> assertThat(value.propertyNames()).as(where).contains(name.asString()));
            if (value.isArray()) {
                value.forEach(item -> assertFits(item, schema.required("items"), where));
            }
            value.forEachEntry((name, field) -> {
                JsonNode known = firstOf(schema, "/properties/" + name, "/additionalProperties");
                assertThat(known.isMissingNode())
                        .as("%s.%s is not documented", where, name)
                        .isFalse();
                assertFits(field, known, where + "." + name);
            });
        }
    }

    private static JsonNode firstOf(JsonNode node, String... pointers) {
        return Stream.of(pointers)
                .map(node::at)
                .reduce((one, other) -> one.isMissingNode() ? other : one)
                .orElseThrow();
    }
}
