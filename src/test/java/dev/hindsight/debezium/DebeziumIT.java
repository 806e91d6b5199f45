package dev.hindsight.debezium;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.debezium.Capture.Encoding;
import dev.hindsight.testing.TestDimension;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/**
 * Debezium itself reads a busy database, and its events are loaded in shuffled and repeated batches. The dimension must
 * end equal to the table, and each member must pass only through states that its row had, in their order.
 */
class DebeziumIT {

    private static final long SEED = Long.getLong("random.seed", 1);

    /** A row, with a digest for its large value. The samples follow from the edit. */
    private record State(int id, long edit, String essay) {}

    @Test
    void postgresql(@TempDir Path folder) throws Exception {
        try (var source = new PostgresSource(folder)) {
            Map<Encoding, List<String>> events = capture(source);
            assertThat(events.get(Encoding.WITH_SCHEMAS)).anyMatch(event -> event.contains("unavailable_value"));
            events.forEach((encoding, stream) -> check(source, encoding, stream));
        }
    }

    @Test
    void mariadb() throws Exception {
        try (var source = new MariaDbSource()) {
            capture(source).forEach((encoding, stream) -> check(source, encoding, stream));
        }
    }

    @Test
    void postgresqlSwapsKeysAndStartsAnew(@TempDir Path folder) throws Exception {
        try (var source = new PostgresSource(folder)) {
            source.execute("ALTER TABLE whole DROP CONSTRAINT whole_pkey, ADD PRIMARY KEY (id) DEFERRABLE");
            swapKeysAndStartAnew(source, "id");
        }
    }

    @Test
    void mariadbSwapsKeysAndStartsAnew() throws Exception {
        try (var source = new MariaDbSource()) {
            swapKeysAndStartAnew(source, "edit");
        }
    }

    /** A stream's only transaction rotates the keys. A change that no connector sees follows, and then a new snapshot. */
    private static void swapKeysAndStartAnew(SourceDatabase source, String key) throws Exception {
        source.execute("INSERT INTO whole (id, edit, essay) VALUES (1, 1, 'Oslo'), (2, 2, 'Rome'), (3, 3, 'Bern')");
        TestDimension dimension = TestDimension.declare(
                key + ":integer, essay",
                "'grain': 'microsecond', 'loadDefaults': {'format': 'debezium', 'table': 'whole', 'unknown': 'ignore'}");
        try (var first = new Capture(source, Encoding.WITH_SCHEMAS)) {
            first.awaitEvent("\"snapshot\":\"last\"");
            source.execute("UPDATE whole SET %1$s = mod(%1$s, 3) + 1".formatted(key));
            source.execute("INSERT INTO signals VALUES ('the-end', 'log', '{\"message\": \"Done\"}')");
            first.awaitEvent("the-end");
            dimension.api().post("/loads", String.join("\n", first.events())).expect(201);
        }
        assertThat(dimension.query("select essay from $view_current order by " + key))
                .containsExactly("Bern", "Oslo", "Rome");

        source.execute("UPDATE whole SET essay = upper(essay)");
        try (var second = new Capture(source, Encoding.ISO_STRINGS)) {
            second.awaitEvent("\"snapshot\":\"last\"");
            dimension.api().post("/loads", String.join("\n", second.events())).expect(201);
        }
        assertThat(dimension.query("select essay from $view_current order by " + key))
                .containsExactly("BERN", "OSLO", "ROME");
    }

    /** The first snapshots are taken while the writers are at work, and so is an incremental one later. */
    private static Map<Encoding, List<String>> capture(SourceDatabase source) throws Exception {
        var writers = new Writers(source, SEED);
        try (writers) {
            writers.awaitCommits(100);
            try (var withSchemas = new Capture(source, Encoding.WITH_SCHEMAS);
                    var isoStrings = new Capture(source, Encoding.ISO_STRINGS);
                    var withoutSchemas = new Capture(source, Encoding.WITHOUT_SCHEMAS)) {
                List<Capture> captures = List.of(withSchemas, isoStrings, withoutSchemas);
                captures.forEach(capture -> capture.awaitEvent("\"op\":\"u\""));
                writers.awaitCommits(150);
                String tables = source.tables().stream()
                        .map(table -> '"' + source.qualified(table) + '"')
                        .collect(joining(","));
                source.execute("INSERT INTO signals VALUES ('again', 'execute-snapshot', '{\"data-collections\": ["
                        + tables + "]}')");
                captures.forEach(capture -> capture.awaitEvent("\"snapshot\":\"incremental\""));
                writers.awaitCommits(150);
                writers.close();
                source.execute("INSERT INTO signals VALUES ('the-end', 'log', '{\"message\": \"Done\"}')");
                captures.forEach(capture -> capture.awaitEvent("the-end"));
                return Map.of(
                        Encoding.WITH_SCHEMAS, withSchemas.events(),
                        Encoding.ISO_STRINGS, isoStrings.events(),
                        Encoding.WITHOUT_SCHEMAS, withoutSchemas.events());
            }
        }
    }

    private static void check(SourceDatabase source, Encoding encoding, List<String> events) {
        for (String table : source.tables()) {
            String samples = source.samples().stream()
                    .map(sample -> sample.name() + ":" + sample.type())
                    .collect(joining(", "));
            TestDimension dimension = TestDimension.declare(
                    "id:integer, edit:integer, essay, " + samples, "'grain': 'microsecond', 'timeZone': 'Europe/Oslo'");
            for (List<String> batch : shuffledAndRepeated(events)) {
                dimension
                        .api()
                        .param("format", "debezium")
                        .param("table", table)
                        .post("/loads", "[" + String.join(",", batch) + "]")
                        .expect(201);
            }

            List<JsonNode> versions = all(dimension, "/versions");
            versions.forEach(version -> checkSamples(source, encoding, version.get("attributes")));
            assertThat(all(dimension, "/members").stream().map(DebeziumIT::state))
                    .as("%s %s", table, encoding)
                    .isNotEmpty()
                    .isEqualTo(states(source, "SELECT id, edit, md5(essay) AS essay FROM " + table + " ORDER BY id"));
            Map<Integer, List<State>> past =
                    states(source, "SELECT id, edit, essay FROM audit WHERE source = '" + table + "' ORDER BY n")
                            .stream()
                            .collect(groupingBy(State::id));
            versions.stream()
                    .map(DebeziumIT::state)
                    .collect(groupingBy(State::id))
                    .forEach((id, states) -> assertThat(past.get(id))
                            .as("%s %s", table, encoding)
                            .containsSubsequence(states));
            assertThat(dimension.isConsistent()).isTrue();
        }
    }

    private static void checkSamples(SourceDatabase source, Encoding encoding, JsonNode attributes) {
        boolean filled = attributes.get("edit").longValue() % 2 == 0;
        for (Sample sample : source.samples()) {
            JsonNode value = attributes.get(sample.name());
            assertThat(value.isString() ? value.stringValue() : value.toString())
                    .as("%s %s", sample.sqlType(), encoding)
                    .isEqualTo(filled ? sample.shown() : "null");
        }
    }

    private static List<List<String>> shuffledAndRepeated(List<String> events) {
        var random = new Random(SEED);
        var shuffled = new ArrayList<>(events);
        Collections.shuffle(shuffled, random);
        var batches = new ArrayList<List<String>>();
        int from = 0;
        while (from < shuffled.size()) {
            int to = Math.min(shuffled.size(), from + 1 + random.nextInt(400));
            batches.addAll(Collections.nCopies(random.nextInt(4) == 0 ? 2 : 1, shuffled.subList(from, to)));
            from = to;
        }
        Collections.shuffle(batches, random);
        return batches;
    }

    private static List<JsonNode> all(TestDimension dimension, String path) {
        var items = new ArrayList<JsonNode>();
        String cursor = null;
        do {
            JsonNode page = dimension.api().param("cursor", cursor).get(path).ok();
            items.addAll(page.get("items").values());
            cursor = page.get("next").stringValue();
        } while (cursor != null);
        return items;
    }

    private static State state(JsonNode version) {
        JsonNode attributes = version.get("attributes");
        return new State(
                version.get("key").get("id").intValue(),
                attributes.get("edit").longValue(),
                DigestUtils.md5Hex(attributes.get("essay").asString("")));
    }

    private static List<State> states(SourceDatabase source, String query) {
        return source.login()
                .jdbc()
                .sql(query)
                .query((row, number) -> new State(row.getInt("id"), row.getLong("edit"), row.getString("essay")))
                .list();
    }
}
