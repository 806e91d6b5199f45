package dev.hindsight.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.platform.Secrets;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import tools.jackson.databind.JsonNode;

class ChangeEventsTest {

    private static final String OSLO = "1 Oslo 2024-01-01 9999-12-31";

    /** The service is shared, so each test has tables of its own. */
    private final String schema = Secrets.generate();

    private String follows(String table) {
        return "'loadDefaults': {'table': '" + schema + "." + table + "'}";
    }

    private TestDimension following(String table) {
        return TestDimension.declare("id:integer, city", follows(table));
    }

    private String event(String table, int lsn, String fields) {
        return """
                {"op": "u", "after": {"id": 1, %s}, "source": {"connector": "postgresql", "db": "shop", "schema": "%s",
                 "table": "%s", "lsn": %d, "ts_ms": 1704110400000}}
                """.formatted(fields.replace('\'', '"'), schema, table, lsn);
    }

    private static Reply send(String... events) {
        return TestService.shared().api().post("/api/v1/change-events", "[" + String.join(",", events) + "]");
    }

    private static List<String> statuses(TestDimension dimension) {
        return dimension.items("/loads").stream()
                .map(load -> load.get("status").asString())
                .toList();
    }

    @Test
    void eachEventGoesToEveryFeedThatFollowsItsTable() {
        TestDimension customers = following("customer");
        TestDimension idle = following("idle");
        TestDimension merged = TestDimension.declare(
                "id:integer, city, phone",
                follows("customer")
                        + ", 'feeds': [{'name': 'crm', 'loadDefaults': {'missing': 'keep', 'table': '" + schema
                        + ".customer'}}, {'name': 'erp', 'loadDefaults':"
                        + " {'table': ['unused', 'shop." + schema
                        + ".account'], 'unknown': 'ignore', 'missing': 'keep'}}]");

        JsonNode answer = send(
                        event("customer", 1, "'city': 'Oslo'"),
                        event("account", 2, "'phone': '555', 'debt': 7"),
                        event("orders", 3, "'total': 9"),
                        event("orders", 4, "'total': 10"),
                        "{\"ts_ms\": 1704110400000}")
                .ok();

        assertThat(answer.get("loads").findValuesAsString("feed")).containsExactlyInAnyOrder("main", "crm", "erp");
        assertThat(answer.get("loads").findValuesAsString("origin")).containsOnly("change-events");
        assertThat(answer.get("skipped").intValue()).isEqualTo(2);
        assertThat(customers.history()).containsExactly(OSLO);
        assertThat(merged.history()).containsExactly("1 Oslo 555 2024-01-01 9999-12-31");
        assertThat(statuses(idle)).isEmpty();
    }

    @Test
    void aBatchThatOneDimensionRefusesIsNeitherLostNorLoadedTwice() {
        TestDimension willing = following("a");
        TestDimension refusing = following("b");
        String[] batch = {event("b", 1, "'city': 'Oslo', 'zip': '0150'"), event("a", 2, "'city': 'Oslo'")};

        send(batch).refused(ErrorCode.UNKNOWN_COLUMN, refusing.name(), "zip");
        assertThat(willing.history()).containsExactly(OSLO);
        refusing.redefine("", "id:integer, city, zip", follows("b")).ok();
        JsonNode answer = send(batch).ok();

        assertThat(send(batch).ok().findValues("id")).isEqualTo(answer.findValues("id"));
        assertThat(statuses(willing)).containsExactly("applied");
        assertThat(statuses(refusing)).containsExactly("applied", "failed");
        assertThat(refusing.history()).containsExactly("1 Oslo 0150 2024-01-01 9999-12-31");
    }

    @Test
    void aFeedLoadsItsEventsOnceHoweverTheBatchAndTheSettingsAreMendedForAnother() {
        TestDimension willing = following("a");
        TestDimension refusing = following("b");
        String own = event("a", 2, "'city': 'Oslo'");
        String truncate = event("b", 1, "'city': null").replace("\"u\"", "\"t\"");

        send(truncate, own).refused(ErrorCode.INVALID_VALUE, refusing.name(), "Leave it out", "loadDefaults");
        send(own).ok();
        willing.redefine(
                        "",
                        "id:integer, city",
                        "'feeds': [{'name': 'crm', 'renamedFrom': 'main'}], "
                                + follows("a").replace("{", "{'maxRejects': 5, "))
                .ok();
        TestService.shared()
                .api()
                .type("application/x-ndjson")
                .post("/api/v1/change-events", own.replace("\n", "") + "\n" + event("b", 3, "'city': 'Rome'"))
                .ok();

        assertThat(statuses(willing)).containsExactly("applied");
        assertThat(refusing.history()).containsExactly("1 Rome 2024-01-01 9999-12-31");
    }

    @Test
    void eventsThatDifferInAnyWayOrHaveANewColumnToFillLoadAnew() {
        String ignoring = follows("a").replace("{", "{'unknown': 'ignore', ");
        TestDimension customers = TestDimension.declare("id:integer, city", ignoring);
        String event = event("a", 1, "'city': 'Oslo', 'zip': '0150'");

        send(event).ok();
        send(event.replace("\"lsn\": 1", "\"lsn\": 2")).ok();
        send(event.replace("\"op\"", "\"ts_ms\": 5, \"op\"")).ok();
        send(event.replace("Oslo", "Rome")).ok();
        send("{\"schema\": {}, \"payload\": " + event + "}").ok();
        send(event, event).ok();
        customers.redefine("", "id:integer, city, zip", ignoring).ok();
        send(event).ok();

        assertThat(statuses(customers)).hasSize(7).containsOnly("applied");
        assertThat(customers.history()).containsExactly("1 Oslo 0150 2024-01-01 9999-12-31");
    }

    @Test
    void aBatchThatWasTakenBackLoadsAgain() {
        TestDimension customers = following("customer");
        String event = event("customer", 1, "'city': 'Oslo'");
        customers.revert(send(event).ok().at("/loads/0"));

        send(event).ok();
        send(event).ok();

        assertThat(statuses(customers)).containsExactly("applied", "reverted");
        assertThat(customers.history()).containsExactly(OSLO);
    }

    @Test
    void aDeleteWithAStandInKeyCanBeSetAsideAndShowsItsPrimaryKey() {
        TestDimension customers = TestDimension.declare(
                "id:integer, pk:integer, city",
                "'loadDefaults': {'maxRejects': 1, 'table': '" + schema + ".customer'}");
        String update = event("customer", 1, "'pk': 7, 'city': 'Oslo'").replace("\"id\": 1", "\"id\": 0");
        String delete = event("customer", 2, "'pk': 8, 'city': ''")
                .replace("\"u\", \"after\": {\"id\": 1", "\"d\", \"before\": {\"id\": 0");

        JsonNode load = send(update, delete).ok().at("/loads/0");

        assertThat(customers.history()).containsExactly("0 7 Oslo 2024-01-01 9999-12-31");
        assertThat(customers.items("/loads/" + load.get("id") + "/rejects"))
                .singleElement()
                .satisfies(
                        reject -> assertThat(reject.at("/fields/pk").asString()).isEqualTo("8"));
    }

    @Test
    void eventsOfAnotherTableThanBeforeAreRefusedUnlessItIsNamed() {
        TestDimension customers = TestDimension.declare("id:integer, city", "");
        Api events = customers.api().param("format", "debezium");
        JsonNode first = events.post("/loads", event("customer", 1, "'city': 'Oslo'"))
                .expect(201)
                .json();
        String renamed = event("client", 2, "'city': 'Rome'");

        events.post("/loads", renamed).refused(ErrorCode.WRONG_TABLE, "client", "customer", "table=");
        assertThat(first.get("origin").asString()).isEqualTo("upload");
        assertThat(customers.history()).containsExactly(OSLO);

        events.param("table", "client").post("/loads", renamed).expect(201);
        assertThat(customers.history()).containsExactly("1 Rome 2024-01-01 9999-12-31");
    }

    @Test
    void aRedefinitionChangesWhatIsFollowedAtOnce() {
        TestDimension customers = following("old");
        customers.redefine("", "id:integer, city", follows("new")).ok();

        JsonNode answer = send(event("old", 2, "'city': 'Rome'"), event("new", 1, "'city': 'Oslo'"))
                .ok();

        assertThat(answer.get("skipped").intValue()).isEqualTo(1);
        assertThat(customers.history()).containsExactly(OSLO);
    }

    @Test
    void whatCannotBeRoutedRefusesTheBatchAndIsNotSkipped() {
        TestDimension customers = following("customer");
        String good = event("customer", 1, "'city': 'Oslo'");

        send(good, "{\"id\": 1}").refused(ErrorCode.INVALID_VALUE, "Row 2", "flattened");
        send(good, event("", 2, "'city': 'Rome'")).refused(ErrorCode.INVALID_VALUE, "source.table");
        send(good, event("a\\u0000", 2, "'city': 'Rome'")).refused(ErrorCode.INVALID_VALUE, "NUL");
        send(good, event("a".repeat(601), 2, "'city': 'Rome'")).refused(ErrorCode.INVALID_VALUE, "600");
        assertThat(statuses(customers)).isEmpty();
        assertThat(send().ok().get("loads")).isEmpty();
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void eachAnswerNamesTheSkippedTablesAndTheLogDoesSoOnce(CapturedOutput log) {
        following("customer");
        String[] batch = {
            event("customer_no", 1, "'city': 'Oslo'"),
            event("customer_se", 2, "'city': 'Lund'"),
            event("customer_se", 3, "'city': 'Umeå'")
        };
        send(batch).ok();

        JsonNode skipped = send(batch).ok().get("skippedTables");

        assertThat(skipped.valueStream().map(each -> each.get("table").asString() + " " + each.get("changes")))
                .containsExactly("shop." + schema + ".customer_se 2", "shop." + schema + ".customer_no 1");
        assertThat(log.getAll()).containsOnlyOnce(schema + ".customer_no");
    }

    @Test
    void anEventThatLacksAColumnIsRefusedUnlessTheLoadSaysWhatThatMeans() {
        TestDimension customers = TestDimension.declare("id:integer, city, shouted, essay", "");
        Api events = customers.api().param("format", "debezium");
        String snapshot = event("a", 1, "'city': 'Oslo', 'shouted': 'OSLO', 'essay': 'Long'");
        String change = event("a", 2, "'city': 'Rome', 'essay': '__debezium_unavailable_value'");
        String batch = snapshot + change;

        events.post("/loads", batch).refused(ErrorCode.MISSING_COLUMN, "shouted", "generated", "missing=keep");
        events.post("/loads", change).refused(ErrorCode.MISSING_COLUMN, "shouted");
        events.post("/loads?missing=keep", batch).expect(201);
        assertThat(customers.history()).containsExactly("1 Rome OSLO Long 2024-01-01 9999-12-31");
        events.post("/loads?missing=null", change).expect(201);
        assertThat(customers.history()).containsExactly("1 Rome null Long 2024-01-01 9999-12-31");

        events.post("/loads", event("a", 3, "'city': null").replace("\"u\", \"after", "\"d\", \"before"))
                .expect(201);
        assertThat(customers.items("/members")).isEmpty();
    }
}
