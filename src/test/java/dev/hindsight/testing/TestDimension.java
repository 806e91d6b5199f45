package dev.hindsight.testing;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;
import tools.jackson.databind.JsonNode;

/**
 * A dimension with a name of its own. Rows go in and come out as small tables of text, so that a test reads as a table
 * before and a table after.
 */
public final class TestDimension {

    private final TestService service;
    private final String name =
            "t_" + UUID.randomUUID().toString().replace("-", "").substring(0, 16);

    private TestDimension(TestService service) {
        this.service = service;
    }

    /** An integer key {@code id} and a {@code city}, by the day. */
    public static TestDimension cities() {
        return declare("id:integer, city", "");
    }

    /** A dimension with the key {@code id}, a {@code parent} that refers to the other one as {@code up}, and these columns. */
    public static TestDimension childOf(TestDimension parent, String columns) {
        return declare(parent.service, "id:integer, parent:integer, " + columns, parent.asParent());
    }

    /** The setting by which a column {@code parent} refers to this dimension as {@code up}. */
    public String asParent() {
        return "'references': [{'name': 'up', 'dimension': '" + name + "', 'columns': ['parent']}]";
    }

    public static TestDimension declare(String columns, String settings) {
        return declare(TestService.shared(), columns, settings);
    }

    public static TestDimension declare(TestService service, String columns, String settings) {
        var dimension = new TestDimension(service);
        dimension
                .api()
                .put("", definition(columns, settings.replace("$name", dimension.name)))
                .expect(201);
        return dimension;
    }

    /**
     * A definition whose key is its first column and whose grain is a day, unless the settings say otherwise.
     *
     * @param columns each {@code name}, {@code name:type} or {@code name:type:scdType}; {@code old>name} renames,
     *     and {@code name=up.name} follows
     * @param settings further JSON fields, with single quotes
     */
    public static Map<String, Object> definition(String columns, String settings) {
        List<Map<String, Object>> listed = new ArrayList<>();
        for (String column : columns.split(", ", -1)) {
            String[] parts = column.split(":", -1);
            String[] followed = parts[0].split("=", -1);
            String[] names = followed[0].split(">", -1);
            Map<String, Object> fields = new HashMap<>(Map.of("name", names[names.length - 1]));
            fields.put("renamedFrom", names.length > 1 ? names[0] : null);
            fields.put("from", followed.length > 1 ? followed[1] : null);
            fields.put("type", parts.length > 1 && !parts[1].isEmpty() ? parts[1] : null);
            fields.put("scdType", parts.length > 2 ? Integer.valueOf(parts[2]) : null);
            listed.add(fields);
        }
        Map<String, Object> definition =
                new HashMap<>(Map.of("key", List.of(listed.get(0).get("name")), "columns", listed, "grain", "day"));
        Api.json("{" + settings.replace('\'', '"') + "}").forEachEntry(definition::put);
        return definition;
    }

    public String name() {
        return name;
    }

    public Api api() {
        return api(service);
    }

    public TestService service() {
        return service;
    }

    /** The same dimension through another instance. */
    public Api api(TestService instance) {
        return instance.api().under("/api/v1/dimensions/" + name);
    }

    public Reply redefine(String query, String columns, String settings) {
        return api().put(query, definition(columns, settings.replace("$name", name)));
    }

    /** Posts lines of CSV. */
    public Reply post(String query, String... lines) {
        return api().type("text/csv").post("/loads?" + query, String.join("\n", lines) + "\n");
    }

    public JsonNode load(String effectiveAt, String... lines) {
        return post("effectiveAt=" + effectiveAt, lines).expect(201).json();
    }

    public JsonNode full(String effectiveAt, String... lines) {
        return post("mode=full&allowMassDelete=true&effectiveAt=" + effectiveAt, lines)
                .expect(201)
                .json();
    }

    public JsonNode merge(String effectiveAt, String... lines) {
        return post("mode=merge&effectiveAt=" + effectiveAt, lines).expect(201).json();
    }

    public JsonNode revert(JsonNode report) {
        return api().post("/loads/" + report.get("id") + "/revert").ok();
    }

    public JsonNode forget(String before) {
        return api().post("/forget?before=" + before + "&confirm=" + name).ok();
    }

    /** Every item of a list, fetched in small pages. */
    public List<JsonNode> items(String path) {
        List<JsonNode> items = new ArrayList<>();
        String cursor = null;
        do {
            JsonNode page =
                    api().param("limit", 3).param("cursor", cursor).get(path).ok();
            items.addAll(page.get("items").values());
            cursor = page.get("next").stringValue();
        } while (cursor != null);
        return items;
    }

    /** Each version of a list as {@code key attributes validFrom validTo}. */
    public List<String> table(String path) {
        return items(path).stream()
                .map(row -> Stream.of(
                                row.get("key").values(),
                                row.get("attributes").values(),
                                List.of(row.get("validFrom"), row.get("validTo")))
                        .flatMap(Collection::stream)
                        .map(value -> value.isString() ? value.stringValue() : value.toString())
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    public List<String> history() {
        return table("/versions");
    }

    public List<Long> keys() {
        return items("/versions").stream()
                .map(row -> row.get("surrogateKey").longValue())
                .toList();
    }

    public boolean isConsistent() {
        return api().post("/verify").ok().get("consistent").booleanValue();
    }

    /** Fills in {@code $view}, the dimension's name in SQL, and {@code $store}, the start of its tables' names. */
    public String expand(String sql) {
        long id = service.jdbc()
                .sql("select id from hindsight.dimension where name = ?")
                .param(name)
                .query(Long.class)
                .single();
        return sql.replace("$view", "dimensions." + name)
                .replace("$store", "hindsight_store.d" + id)
                .replace("$name", name);
    }

    public void execute(String sql) {
        service.bean(JdbcTemplate.class).execute(expand(sql));
    }

    /** Each row of a query, with spaces between its values. */
    public List<String> query(String sql) {
        return service.bean(JdbcTemplate.class).query(expand(sql), (row, number) -> {
            var values = new StringJoiner(" ");
            for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
                Object value = row.getObject(column);
                values.add(
                        value instanceof java.sql.Timestamp time
                                ? time.toInstant().toString()
                                : String.valueOf(value));
            }
            return values.toString();
        });
    }
}
