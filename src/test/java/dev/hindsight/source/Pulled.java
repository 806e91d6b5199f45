package dev.hindsight.source;

import dev.hindsight.testing.Api;
import dev.hindsight.testing.Reply;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A dimension with a source. Its name is unique, and serves for its table too. In JSON, {@code '} stands for {@code "}. */
public record Pulled(String name, Api api) {

    public static final String CITIES = "'columns': [{'name': 'id', 'type': 'integer'}, {'name': 'city'}]";

    /** Declares a dimension whose key is {@code id}, and whose definition has these further fields. */
    public static Pulled declare(Api service, String fields) {
        return declare(service, List.of("id"), fields);
    }

    public static Pulled declare(Api service, List<String> key, String fields) {
        var pulled = new Pulled("t" + UUID.randomUUID().toString().substring(0, 8), service).at(service);
        pulled.api
                .put("", ("{'key': ['" + String.join("', '", key) + "'], " + fields + "}").replace('\'', '"'))
                .expect(201);
        return pulled;
    }

    public static Pulled declare(String fields) {
        return declare(Services.PATIENT.api(), fields);
    }

    /** With a table of the same name, in which 1 is in Oslo and 2 in Rome. */
    public static Pulled cities(Origin origin, String fields) {
        Pulled pulled = declare(CITIES + fields);
        pulled.sql(origin, "create table $t (id int primary key, city varchar(20))");
        pulled.sql(origin, "insert into $t values (1, 'Oslo'), (2, 'Rome')");
        return pulled;
    }

    public Pulled at(Api service) {
        return new Pulled(name, service.under("/api/v1/dimensions/" + name));
    }

    /** Puts the table's name for {@code $t}. */
    public String named(String text) {
        return text.replace("$t", name);
    }

    public void sql(Origin origin, String... statements) {
        origin.execute(Stream.of(statements).map(this::named).toArray(String[]::new));
    }

    public Reply source(String connection, String fields) {
        return api.put(
                "/source",
                named("{'connection': '" + connection + "', " + fields + "}").replace('\'', '"'));
    }

    public Reply query(String connection, String query, Map<String, Object> more) {
        var source = new HashMap<>(more);
        source.putAll(Map.of("connection", connection, "query", named(query)));
        return api.put("/source", source);
    }

    public Reply run(String parameters) {
        return api.post("/source/runs" + parameters);
    }

    /** Oldest first. */
    List<JsonNode> loads() {
        var loads = new ArrayList<>(api.get("/loads").items());
        Collections.reverse(loads);
        return loads;
    }

    List<String> loads(String field) {
        return loads().stream().map(load -> load.path(field).asString()).toList();
    }

    /** Makes a run that must succeed, and gives its report. */
    public JsonNode pull() {
        return run("").expect(201).json();
    }

    /** Has its schedule make one run now, and gives the source's {@code lastRun}. It must run in {@link Services#PATIENT}. */
    JsonNode poll() {
        ScheduleTest.owe(Services.PATIENT.database(), this, Instant.now().toString());
        ScheduleTest.awaitNothingOwed(this);
        return api.get("/source").ok().path("lastRun");
    }

    public void revert(JsonNode load) {
        api.post("/loads/" + load.path("id") + "/revert").ok();
    }

    /** The city of each of a member's versions, oldest first. */
    public List<String> history(int id) {
        return api.get("/versions").items().stream()
                .filter(version -> version.at("/key/id").asInt() == id)
                .map(version -> version.at("/attributes/city").asString())
                .toList();
    }

    public List<String> cities() {
        return api.param("limit", 10_000).get("/members").items().stream()
                .map(member -> member.at("/attributes/city").asString())
                .toList();
    }
}
