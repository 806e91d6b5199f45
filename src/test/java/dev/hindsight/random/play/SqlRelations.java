package dev.hindsight.random.play;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.random.draw.Dice;
import dev.hindsight.random.model.Model;
import dev.hindsight.random.scenario.Column;
import dev.hindsight.random.scenario.Values;
import dev.hindsight.testing.Api;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Checks that the SQL relations show what the API does, which lays overwritten values over versions by other queries. */
record SqlRelations(Model model, Remote remote, JdbcClient jdbc) {

    void latest(Dice dice) {
        String relation = dice.percent(50)
                ? remote.relation() + "_history"
                : remote.relation() + "_keys version where issued_key = surrogate_key";
        ofApi("/versions").mustMatch(ofSql("select * from " + relation), relation);
    }

    /** Each issued key, and -1, must lead to the model's version, with the values that the API shows for that. */
    void throughMerges(Display display) {
        String relation = remote.relation() + "_latest";
        List<String> expected = new ArrayList<>(List.of("-1 to -1"));
        Set<String> shown = new HashSet<>();
        for (int key = 1; key <= model.keys().issued(); key++) {
            String latest = display.keyOrUnknown(model.latest(key));
            expected.add(display.key(key) + " to " + latest);
            shown.add(latest);
        }
        assertThat(jdbc.sql("select issued_key || ' to ' || coalesce(surrogate_key, -1) from " + relation)
                        .query(String.class)
                        .list())
                .as(relation)
                .containsExactlyInAnyOrderElementsOf(expected);
        new Grid(ofApi("/versions").rows().stream()
                        .filter(row -> shown.contains(row.get("key")))
                        .toList())
                .mustMatch(
                        ofSql("select distinct on (surrogate_key) * from " + relation + " where surrogate_key <> -1"),
                        relation);
    }

    void knownEarlier(Dice dice) {
        JsonNode revision = dice.oneOf(remote.all("/revisions"));
        String call = "%s_history_known_at('%s')"
                .formatted(remote.relation(), revision.required("madeAt").asString());
        ofApi("/versions?revision=" + revision.required("revision")).mustMatch(ofSql("select * from " + call), call);
    }

    /** At day grain a report has only the day. */
    Instant timeOfLoad(long id) {
        return jdbc.sql("select effective_at from hindsight.load where id = ?")
                .param(id)
                .query(OffsetDateTime.class)
                .single()
                .toInstant();
    }

    private Grid ofApi(String path) {
        return grid(remote.all(path).stream().map(version -> {
            ObjectNode row = Api.JSON.createObjectNode().setAll((ObjectNode) version.required("attributes"));
            for (String aspect : List.of("previous", "current")) {
                version.required(aspect).forEachEntry((name, value) -> row.set(aspect + "_" + name, value));
            }
            return row.set("surrogate_key", version.required("surrogateKey"))
                    .set("row_updated_at", version.required("updatedAt"));
        }));
    }

    private Grid ofSql(String query) {
        return grid(
                jdbc
                        .sql("select to_jsonb(version)::text from (" + query + ") version")
                        .query(String.class)
                        .list()
                        .stream()
                        .map(Api::json));
    }

    private Grid grid(Stream<JsonNode> rows) {
        return new Grid(rows.sorted(Comparator.comparingLong(
                        row -> row.required("surrogate_key").longValue()))
                .map(this::cells)
                .toList());
    }

    private Map<String, String> cells(JsonNode row) {
        Map<String, String> cells = Grid.row(
                "key",
                row.required("surrogate_key"),
                "updated",
                Values.meaning(row.required("row_updated_at"), "timestamp"));
        for (Column column : model.definition().columns()) {
            Stream.of("", "previous_", "current_")
                    .map(prefix -> prefix + column.name())
                    .filter(row::has)
                    .forEach(name -> cells.put(
                            name,
                            Values.meaning(row.required(name), column.domain().type())));
        }
        return cells;
    }
}
