package dev.hindsight.faults;

import static dev.hindsight.testing.Api.encode;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Api;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;

/** Whatever a URL or a definition holds, the answer is a result or a refusal. */
@Slow
@PropertyDefaults(shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
@StatisticsReport(onFailureOnly = true)
class NeverAServerErrorTest {

    private static final List<String> KEY_TYPES = List.of("text", "integer", "decimal", "boolean", "date", "timestamp");
    private static final List<String> LISTS = List.of(
            "/members",
            "/versions",
            "/members/1/versions",
            "/members/1/observations",
            "/snapshots",
            "/retired-keys",
            "/merges",
            "/changes?sinceRevision=0",
            "/diff?from=2024-01-01",
            "/loads",
            "/revisions");
    private static final Map<String, TestDimension> DIMENSIONS = new ConcurrentHashMap<>();

    /** Each column is named after its type. */
    private static TestDimension loaded(String settings) {
        return DIMENSIONS.computeIfAbsent(settings, unused -> {
            var dimension = TestDimension.declare(
                    "id:integer, text, integer:integer, decimal:decimal:6, boolean:boolean, date:date,"
                            + " timestamp:timestamp:3, json:json",
                    settings);
            String header = "id,text,integer,decimal,boolean,date,timestamp,json";
            dimension.full("2024-01-01", header, "1,a,1,1.5,true,2024-01-01,2024-01-01T10:00Z,[1]", "2,,,,,,,");
            dimension.full("2024-01-02", header, "1,b,2,2.5,false,2024-01-02,2024-01-02T10:00Z,{}", "3,,,,,,,");
            dimension.merge("2024-01-02", "id,_into_id", "2,1", "4,2");
            return dimension;
        });
    }

    @Provide
    Arbitrary<String> settings() {
        return Arbitraries.of(
                "'grain': 'day', 'timeZone': 'Pacific/Kiritimati', 'validTo': 'inclusive'",
                "'grain': 'day', 'timeZone': '-18:00', 'firstVersionFrom': '0001-01-01', 'endOfTime': null",
                "'grain': 'second', 'timeZone': '+18:00', 'validTo': 'inclusive', 'firstVersionFrom': '0001-01-01'",
                "'grain': 'microsecond', 'timeZone': 'Etc/GMT+12', 'onDelete': 'flag'");
    }

    @Provide
    Arbitrary<String> filters() {
        return OddRequests.filters();
    }

    @Property(seed = "1", tries = 500)
    void filtersOfAnyLength(
            @ForAll("settings") String settings, @ForAll("filters") String filters, @ForAll boolean asItStood) {
        assertAnswered(
                loaded(settings).api().param("revision", asItStood ? 2 : null).get("/versions?" + filters));
    }

    @Example
    void theLongestFiltersThatFitAUrlAreAnswered() {
        Api api = loaded("").api();
        Stream.of(
                        OddRequests.repeated("filter=id.is.notnull", "&", 5000),
                        OddRequests.repeated("filter=id.neq.9", "&", 5000),
                        "filter=id.in.(" + OddRequests.repeated("1", ",", 5000) + ")",
                        "filter=timestamp.in.(" + OddRequests.repeated("2024-01-02", ",", 2500) + ")")
                .forEach(filters ->
                        assertThat(api.get("/versions?" + filters).items()).isNotEmpty());
    }

    @Example
    void jsonIsUtf8WhateverCharsetIsAskedFor() {
        Api api = TestDimension.cities().api().accept("application/json;charset=latin1");
        api.post("/loads", List.of(Map.of("id", 1, "city", "Łódź"))).expect(201);

        assertThat(api.get("/members/1").text()).contains("Łódź");
    }

    @Provide
    Arbitrary<String> times() {
        return Extremes.near("timestamp");
    }

    @Property(seed = "1", tries = 120)
    void timesInParameters(
            @ForAll("settings") String settings, @ForAll("times") String time, @ForAll("times") String other) {
        Api api = loaded(settings).api();
        Stream.of(
                        api.param("asOf", time).get("/members"),
                        api.param("asOf", time).get("/members/1"),
                        api.param("knownAt", time).get("/versions"),
                        api.param("from", time).param("to", other).get("/diff"),
                        api.get("/snapshots/" + encode(time)),
                        api.param("asOf", time).post("/lookups", List.of(Map.of("id", 1))),
                        api.post("/lookups", List.of(Map.of("id", 1, "_as_of", time))))
                .forEach(NeverAServerErrorTest::assertAnswered);
    }

    @Property(seed = "1", tries = 120)
    void timesInLoads(
            @ForAll("settings") String settings,
            @ForAll("times") String time,
            @ForAll("times") String other,
            @ForAll Random random) {
        TestDimension dimension =
                DIMENSIONS.computeIfAbsent("timed " + settings, unused -> TestDimension.declare("id, n", settings));
        Api api = dimension.api();
        String n = Integer.toString(random.nextInt(9));
        Api load = api.param("allowFuture", true).param("allowMassDelete", true);
        Map<String, String> range = Map.of("id", n, "n", time, "_effective_at", time, "_valid_to", other);
        assertAnswered(
                switch (random.nextInt(5)) {
                    case 0 ->
                        load.param("effectiveAt", time).post("/loads?mode=full", List.of(Map.of("id", n, "n", n)));
                    case 1 -> load.post("/loads", List.of(range));
                    case 2 -> load.post("/loads?mode=correction", List.of(range));
                    case 3 ->
                        load.post(
                                "/loads?mode=merge", List.of(Map.of("id", n, "_into_id", "1", "_effective_at", time)));
                    default -> api.post("/lookups?onMissing=infer", List.of(Map.of("id", "x" + n, "_as_of", time)));
                });
        Stream.of("/versions", "/snapshots", "/merges", "/merges?format=parquet", "/loads?limit=3")
                .forEach(list -> api.get(list).expect(200));
        assertThat(dimension.isConsistent()).isTrue();
    }

    @Provide
    Arbitrary<List<String>> keys() {
        return Arbitraries.of(KEY_TYPES).flatMap(type -> Extremes.near(type).map(value -> List.of(type, value)));
    }

    @Property(seed = "1", tries = 200)
    void aKeyThatLoadsCanBeAskedFor(@ForAll("keys") List<String> typeAndValue) {
        String type = typeAndValue.get(0);
        String value = typeAndValue.get(1);
        Api api = DIMENSIONS
                .computeIfAbsent(
                        "key " + type,
                        unused -> TestDimension.declare("k:" + type + ", n", "'key': ['k', 'n'], 'timeZone': '+18:00'"))
                .api();
        List<Map<String, String>> rows = List.of(Map.of("k", value, "n", "1"));

        Reply load = api.post("/loads?effectiveAt=2024-01-01", rows);
        Reply member = api.get("/members/" + encode(value) + ",1");

        Reply merge =
                api.post("/loads?mode=merge", List.of(Map.of("k", value, "n", "2", "_into_k", value, "_into_n", "1")));
        Stream.of(
                        load,
                        member,
                        merge,
                        api.get("/merges"),
                        api.post("/lookups?asOf=now", rows),
                        api.get("/members/" + encode(value) + "/versions"))
                .forEach(NeverAServerErrorTest::assertAnswered);
        if (load.status() == 201) {
            member.expect(200);
        }
    }

    @Provide
    Arbitrary<String> fieldLists() {
        return OddRequests.fieldLists();
    }

    @Property(seed = "1", tries = 100)
    void fieldsThatMergesAndLookupsName(
            @ForAll("settings") String settings,
            @ForAll("fieldLists") String fields,
            @ForAll("fieldLists") String others) {
        Api api = loaded(settings).api();
        List<Map<String, String>> rows =
                List.of(Map.of("id", "1", "integer", "2", "text", "a", "date", "2024-01-01", "_into_id", "3"));
        Api merges = api.param("mode", "merge").param("dryRun", true).param("unknown", "ignore");
        Api facts = api.param("asOf", "2024-01-01");
        Stream.of(
                        merges.param("keyColumns", fields).post("/loads", rows),
                        merges.param("intoColumns", fields).post("/loads", rows),
                        merges.param("keyColumns", fields)
                                .param("intoColumns", others)
                                .post("/loads", rows),
                        merges.param("fromColumn", fields).post("/loads", rows),
                        facts.param("by", fields).post("/lookups", rows),
                        facts.param("by", fields).param("keyColumns", others).post("/lookups", rows),
                        facts.param("include", fields).post("/lookups", rows),
                        api.param("withMerged", fields).post("/members/1/erase?dryRun=true"))
                .forEach(NeverAServerErrorTest::assertAnswered);
    }

    @Property(seed = "1", tries = 200)
    void valuesThatFactsAreMatchedBy(
            @ForAll("settings") String settings,
            @ForAll("keys") List<String> typeAndValue,
            @ForAll("times") String time) {
        String column = typeAndValue.get(0);
        assertAnswered(loaded(settings)
                .api()
                .param("by", column)
                .post("/lookups", List.of(Map.of(column, typeAndValue.get(1), "_as_of", time))));
    }

    @Property(seed = "1", tries = 200)
    void cursorsThatAreDamagedOrAnotherLists(@ForAll("settings") String settings, @ForAll Random random) {
        Api api = loaded(settings).api().param("limit", 1);
        String list = LISTS.get(random.nextInt(LISTS.size()));
        String next = api.get(list).ok().get("next").asString("AAAAAAAA");
        byte[] cursor = Base64.getUrlDecoder().decode(next.isEmpty() ? "AAAAAAAA" : next);
        switch (random.nextInt(3)) {
            case 0 -> cursor[random.nextInt(cursor.length)] ^= (byte) (1 + random.nextInt(255));
            case 1 -> cursor = Arrays.copyOf(cursor, random.nextInt(cursor.length + 9));
            default -> list = LISTS.get(random.nextInt(LISTS.size()));
        }

        assertAnswered(
                api.param("cursor", Base64.getUrlEncoder().withoutPadding().encodeToString(cursor))
                        .get(list));
    }

    @Provide
    Arbitrary<String> numbers() {
        return Extremes.near("integer");
    }

    @Property(seed = "1", tries = 60)
    void numbersInUrls(@ForAll("settings") String settings, @ForAll("numbers") String number) {
        Api api = loaded(settings).api();
        Stream.of(
                        "/members/",
                        "/versions/",
                        "/loads/",
                        "/versions?revision=",
                        "/merges?revision=",
                        "/versions/1/latest?revision=",
                        "/versions?limit=",
                        "/changes?sinceRevision=",
                        "/diff?from=2024-01-01&columns=")
                .forEach(start -> assertAnswered(api.get(start + encode(number))));
        assertAnswered(api.get("/versions/" + encode(number) + "/latest"));
    }

    @Provide
    Arbitrary<String> accepts() {
        return OddRequests.accepts();
    }

    @Property(seed = "1", tries = 150)
    void acceptHeaders(@ForAll("accepts") String accept) {
        Api api = loaded("").api().accept(accept);
        Stream.of(
                        api.get("/versions"),
                        api.get("/members/1"),
                        api.get("/members/9/versions"),
                        api.post("/lookups?asOf=now", List.of(Map.of("id", 1))),
                        TestService.shared().api().accept(accept).get("/api/v1/caller"))
                .forEach(NeverAServerErrorTest::assertAnswered);
    }

    @Provide
    Arbitrary<String> definitions() {
        return OddRequests.definitions();
    }

    @Property(seed = "1", tries = 300)
    void aDefinitionThatIsAcceptedWorks(@ForAll("definitions") String definition) {
        Api api = TestService.shared().api().under("/api/v1/dimensions/extreme");
        Reply declared = api.put("", definition);
        assertAnswered(declared);
        if (declared.status() == 201) {
            try {
                assertAnswered(api.post("/loads?effectiveAt=2024-01-01", List.of(Map.of("id", "1", "city", "Oslo"))));
                api.accept("text/csv").get("/versions").expect(200);
                assertThat(api.put("", declared.text()).ok().get("key")).isEqualTo(Api.json("[\"id\"]"));
            } finally {
                api.delete("?confirm=extreme").expect(204);
            }
        }
    }

    /** Also fails a property whose requests are all refused, since that would test the parser alone. */
    private static void assertAnswered(Reply reply) {
        assertThat(reply.status()).as("status of %s", reply.text()).isLessThan(500);
        if (reply.status() >= 400) {
            assertThat(reply.header("Content-Type")).startsWith("application/problem+json");
        }
        Statistics.collect(reply.status() < 400);
        Statistics.coverage(answers -> answers.check(true).percentage(share -> share > 1));
    }
}
