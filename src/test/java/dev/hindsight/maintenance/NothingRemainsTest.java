package dev.hindsight.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.input.xlsx.Xlsx;
import dev.hindsight.testing.DuckDb;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * Plants one member's key and a secret wherever a value can reach, erases them, and searches the whole database. In
 * the texts, {@code $k} is the key, {@code $s} the secret, and {@code $n} a secret number.
 */
@Slow
class NothingRemainsTest {

    enum Removal {
        MEMBER,
        VALUES,
        DROPPED_COLUMNS
    }

    private static final TestDatabase SOURCE = TestDatabase.fresh();
    private static final TestDatabase WAREHOUSE = TestDatabase.fresh();
    private static final TestService SERVICE = TestService.start(TestDatabase.fresh(), settings());

    private static final String HEADER = "id,name,alias,badge,size\n";
    private static final String OTHER = "1,Ada,A,1,1\n";

    /** Each is loaded with {@code maxRejects} and without. */
    private static final List<String> BAD_ROWS = List.of(
            "$k,$s,$s,$n,many",
            "$k,$s,$s,$s,1",
            ",$s,$s,$n,1",
            "$k" + "0".repeat(1100) + ",$s,$s,$n,1",
            "$k,$s,Jr,$s,$n,1",
            "$k,$s\n$s,$n,1",
            "2,Bo,B,2,2$k,$s,$s,$n,1",
            "2,\"Bo,B,2,2\n$k,$s,$s,$n,1\n3,Cy\",C,3,many",
            "2,Bo,B,2,\"2\n$k,$s,$s,$n,1\"",
            "2,\"Bo,B,2,2\n$k,$s,$s,$n,1\n3,Cy\",C,3,3\n2,Bob,B,2,2",
            "$k,$s a,$s,$n,1\n$k,$s b,$s,$n,1");

    /** The key is a survivor, a link of a chain and of a circle, and on either side of rows that are rejected. */
    private static final List<String> MERGES = List.of(
            "10,11,2024-01-01\n11,$k,2024-01-01",
            "$k,12,2024-01-02\n12,$k,2024-01-03",
            "$k,13,2024-01-04",
            "14,$k,2024-01-05\n14,15,2024-01-05",
            "$k,16,2024-01-06\n$k,17,2024-01-06",
            "18,$k,soon",
            "$k,18,soon",
            ",$k,2024-01-07");

    private static final List<String> REFUSED_FILES = List.of(
            "$k,$s,O'$s,$n,1\n" + OTHER,
            "$k,James' $s,\"\"\"$s\"\"\",$n,1\n" + OTHER,
            "$k,$s,$s,$n,1\n" + OTHER,
            "id,name,\n$k,$s,$s\n",
            HEADER + "$k,\"$s,$s,$n,1\n");

    private TestDimension people;
    private String key;
    private String secret;
    private String number;

    @ParameterizedTest
    @CsvSource({"1, integer, MEMBER", "2, text, MEMBER", "3, integer, VALUES", "4, text, DROPPED_COLUMNS"})
    void inAnyTable(int seed, String keyType, Removal removal) {
        var random = new Random(seed);
        key = Long.toString(random.nextLong(1L << 50, 1L << 51));
        number = Long.toString(random.nextLong(1L << 50, 1L << 51));
        secret = "Zoë" + random.nextInt(1 << 30);
        String columns = "id:" + keyType + ", name:text:6, alias:text:1, badge:%s, size:integer";
        people = TestDimension.declare(SERVICE, columns.formatted("integer"), "");
        List<Runnable> steps = steps();
        Collections.shuffle(steps, random);
        declareSourceAndTarget();

        steps.forEach(Runnable::run);
        people.redefine("", columns.formatted("decimal"), "").ok();
        loadTwoNights();
        failInOtherDatabases();

        DatabaseDump before = DatabaseDump.of(SERVICE.database());
        assertThat(before.holding(key))
                .contains(
                        "journal", "version", "past", "fingerprint_page", "rejected_row", "load", "merge", "merge_row");
        assertThat(before.holding(secret))
                .contains(
                        "journal", "version", "past", "overwrite_replaced", "rejected_row", "load", "source", "target");
        assertThat(before.holding(number)).contains("journal", "version", "rejected_row", "watermark");
        assertThat(DatabaseDump.of(WAREHOUSE).holding(secret)).isNotEmpty();

        switch (removal) {
            case MEMBER ->
                people.api().post("/members/" + key + "/erase?withMerged=false").ok();
            case VALUES ->
                people.api()
                        .post("/members/" + key + "/erase?columns=name,alias,badge&withMerged=true")
                        .ok();
            case DROPPED_COLUMNS ->
                people.redefine("?allowLoss=true", "id:text, size:integer", "").ok();
        }
        // The source still follows the dropped column, so its watermark keeps the number.
        List<String> gone = switch (removal) {
            case MEMBER -> List.of(key, secret, number);
            case VALUES -> List.of(secret, number);
            case DROPPED_COLUMNS -> List.of(secret);
        };
        assertNowhere(SERVICE.database(), gone);

        if (removal != Removal.DROPPED_COLUMNS) {
            steps.forEach(Runnable::run);
            loadTwoNights();
            runSources();
            execute(WAREHOUSE, """
                    create function $name() returns trigger language plpgsql as 'begin raise ''$s is kept''; end';
                    create trigger keep before update or delete on $name execute function $name()
                    """);
            assertThat(people.api().post("/targets/copy/runs").text()).contains(secret);
            assertNowhere(SERVICE.database(), gone);
        }
        execute(WAREHOUSE, "drop index $name_index; drop function if exists $name cascade");
        people.api().post("/targets/copy/runs").ok();
        assertNowhere(WAREHOUSE, gone);
        assertThat(people.isConsistent()).isTrue();
    }

    private List<Runnable> steps() {
        String row = HEADER + OTHER + "$k,$s %s,$s %<s,$n,1\n";
        String json = "{\"id\": \"$k\", \"name\": \"$s\", \"alias\": \"$s\", \"badge\": $n, \"size\": %s}";
        String event = "{\"op\": \"%s\", \"before\": {\"id\": \"5\"}, \"after\": %s, \"source\": {\"ts_ms\": %d}}";
        List<Runnable> steps = new ArrayList<>();
        List<Supplier<Reply>> good = List.of(
                () -> csv("effectiveAt=2024-01-01", row.formatted("a")),
                () -> csv("mode=full&allowMassDelete=true&effectiveAt=2024-01-02", row.formatted("b")),
                () -> csv("mode=full&allowMassDelete=true&effectiveAt=2024-01-02", row.formatted("c")),
                () -> csv("mode=reload&allowMassDelete=true&effectiveAt=2024-01-03", row.formatted("d")),
                () -> csv("mode=correction&effectiveAt=2024-01-04", "id,name,_valid_to\n$k,$s e,2024-01-05\n"),
                () -> csv("mode=import", "id,name,valid_from,valid_to\n$k,$s,2023-01-01,2023-02-01\n"),
                () -> csv("effectiveAt=2024-01-05", "id,name,_deleted\n$k,$s,true\n"),
                () -> csv("dryRun=true&maxRejects=9", row.formatted("f") + ",$s,,,\n"),
                () -> people.api()
                        .header("Idempotency-Key", "night-6")
                        .type("text/csv")
                        .post("/loads?effectiveAt=2024-01-06", fill(row.formatted("g"))),
                () -> post("application/json", "effectiveAt=2024-01-07", fill("[" + json.formatted(1) + "]")),
                () -> post(
                        "application/x-ndjson",
                        "maxRejects=9&effectiveAt=2024-01-07",
                        fill(json.formatted("\"many\""))),
                () -> post(
                        "application/x-ndjson",
                        "format=debezium",
                        fill(event.formatted("c", json.formatted(1), 1704700000000L))),
                () -> post(
                        "application/x-ndjson",
                        "format=debezium&maxRejects=9",
                        fill(event.formatted("u", json.formatted(1), 32503680000000L))),
                () -> post(
                        "application/x-ndjson",
                        "format=debezium&maxRejects=9",
                        fill(event.formatted("$s", json.formatted(1), 1704700000000L))),
                () -> post(
                        "application/vnd.apache.parquet",
                        "maxRejects=9&effectiveAt=2024-01-09",
                        DuckDb.write(fill("from (values ('$k', '$s p'), (null, '$s')) t (id, name)"))),
                () -> post(
                        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
                        "maxRejects=9&effectiveAt=2024-01-10",
                        new Xlsx()
                                .sheet(
                                        "name='people'",
                                        Xlsx.texts("id", "name"),
                                        Xlsx.texts(key, secret),
                                        Xlsx.texts("", secret))
                                .bytes()),
                () -> people.api().post("/lookups?onMissing=infer&asOf=2020-01-01", List.of(Map.of("id", key))));
        good.forEach(request -> steps.add(() -> {
            Reply reply = request.get();
            assertThat(reply.status()).as(reply.text()).isLessThan(300);
        }));
        steps.add(() -> people.revert(
                csv("effectiveAt=2024-01-11", row.formatted("h")).expect(201).json()));
        steps.add(() -> csv(
                "mode=import&maxRejects=9",
                "id,name,valid_from,valid_to\n$k,$s,2022-01-01,2022-06-01\n$k,$s b,2022-03-01,\n"));
        steps.add(() -> csv("mode=reload&maxRejects=9", HEADER + OTHER + "$k,$s,$s,$n,many\n"));
        steps.add(() -> post("application/json", "", fill("{\"$s\": [" + json.formatted(1) + "]}")));
        steps.add(() -> post("application/json", "", fill("{\"$k\": {\"name\": \"$s\"}}")));
        steps.add(() -> post("application/json", "maxRejects=9", fill("[{\"$s\": 1}]")));
        for (String bad : BAD_ROWS) {
            steps.add(() -> csv("effectiveAt=2024-01-12&maxRejects=9", HEADER + OTHER + bad + "\n")
                    .expect(201));
            steps.add(() -> csv("effectiveAt=2024-01-12", HEADER + OTHER + bad + "\n"));
        }
        for (String merges : MERGES) {
            String file = "id,_into_id,_effective_at\n" + merges + "\n";
            steps.add(() -> csv("mode=merge&maxRejects=9", file).expect(201));
            steps.add(() -> csv("mode=merge", file));
        }
        steps.add(() -> people.revert(people.merge("2024-01-20", "id,_into_id", key + ",1", "19," + key)));
        REFUSED_FILES.forEach(file ->
                steps.add(() -> assertThat(csv("", file).status()).isIn(400, 422)));
        return steps;
    }

    /** The second night is skipped by the cache of fingerprints, but for the row that overwrites a value. */
    private void loadTwoNights() {
        people.full("2024-02-01", fill(HEADER + OTHER + "$k,$s,$s,$n,1"));
        people.full("2024-02-02", fill(HEADER + OTHER + "$k,$s,$s again,$n,1"));
    }

    private void declareSourceAndTarget() {
        execute(SOURCE, """
                create table $name (id bigint, name text, badge bigint, synced int);
                insert into $name values (1, 'Ada', 1, 0), ($k, '$s', $n, 0), (null, '$s', 2, 0)
                """);
        people.api()
                .put(
                        "/targets/copy",
                        Map.of("connection", "warehouse", "table", "public." + people.name(), "relation", "history"))
                .expect(201);
    }

    /** A source's query, its flags and a target each fail with a message that quotes the secret. */
    private void failInOtherDatabases() {
        runSources();
        people.api().post("/targets/copy/runs").ok();
        execute(WAREHOUSE, "create index $name_index on $name ((name::int)) where size = 99");
        people.load("2024-03-01", "id,size", key + ",99");
        assertThat(people.api().post("/targets/copy/runs").text()).contains(secret);
    }

    private void runSources() {
        source("'table': '$name', 'watermark': {'column': 'badge'}, 'maxRejects': 9, 'unknown': 'ignore'")
                .expect(201);
        assertThat(source("'query': 'select id, name::int as size from $name where id > 1'")
                        .text())
                .contains("invalid input syntax", secret);
        execute(SOURCE, """
                create or replace function refuse() returns trigger language plpgsql as 'begin raise ''% is locked'', new.name; end';
                create or replace trigger refuse before update on $name for each row when (new.id = $k) execute function refuse()
                """);
        source("'table': '$name', 'syncFlag': {'column': 'synced', 'pending': 0, 'done': 1}, 'maxRejects': 9")
                .expect(201);
        assertThat(people.api().get("/source").ok().at("/lastRun/detail").asString())
                .contains("not all flags were set");
    }

    /** Declares the source, and runs it. */
    private Reply source(String fields) {
        Reply declared = people.api()
                .put("/source", fill("{'connection': 'crm', " + fields + "}").replace('\'', '"'));
        assertThat(declared.status()).as(declared.text()).isLessThan(300);
        return people.api().post("/source/runs");
    }

    private static void assertNowhere(TestDatabase database, List<String> texts) {
        DatabaseDump dump = DatabaseDump.of(database);
        texts.forEach(text ->
                assertThat(dump.holding(text)).as(() -> dump.around(text)).isEmpty());
    }

    private Reply csv(String query, String lines) {
        return post("text/csv", query, fill(lines));
    }

    private Reply post(String type, String query, Object body) {
        return people.api().type(type).post("/loads?" + query, body);
    }

    private void execute(TestDatabase database, String sql) {
        new JdbcTemplate(database.dataSource()).execute(fill(sql));
    }

    private String fill(String text) {
        return text.replace("$name", people.name())
                .replace("$k", key)
                .replace("$s", secret)
                .replace("$n", number);
    }

    private static Map<String, String> settings() {
        Map<String, String> settings = SOURCE.asConnection("crm");
        settings.putAll(WAREHOUSE.asWritableConnection("warehouse"));
        settings.put("hindsight.targets.poll-interval", "1h");
        return settings;
    }
}
