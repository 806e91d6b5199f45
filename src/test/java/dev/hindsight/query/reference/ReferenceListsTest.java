package dev.hindsight.query.reference;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.query.AtRevision;
import dev.hindsight.query.RevisionReader;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDimension;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ReferenceListsTest {

    private static final String OWN = "'references': [{'name': 'up', 'dimension': '$name', 'columns': ['parent']}]";

    private final TestDimension category = TestDimension.declare("id:integer, name", "");

    @Test
    void anOrphanNamesAParentThatIsUnknownDeletedOrInferred() {
        TestDimension product = TestDimension.childOf(category, "name");
        category.load("2024-01-01", "id,name", "1,Toys", "2,Games");
        category.api()
                .type("text/csv")
                .post("/lookups?onMissing=infer&asOf=2024-01-01", "id\n3\n")
                .ok();
        product.load("2024-01-01", "id,parent,name", "1,1,kite", "2,,ball", "3,3,doll", "4,9,drum", "5,9,top");
        product.load("2024-02-01", "id,_deleted", "5,true");
        category.load("2024-03-01", "id,_deleted", "1,true");

        assertThat(rows(product, "/orphans?asOf=2024-01-15")).containsExactly("3 up 3", "4 up 9", "5 up 9");
        assertThat(rows(product, "/orphans")).containsExactly("1 up 1", "3 up 3", "4 up 9");
        assertThat(rows(product, "/orphans?filter=name.like.d*&search=RUM")).containsExactly("4 up 9");
        category.merge("2024-03-01", "id,_into_id", "1,2");
        assertThat(csv(product, "/orphans?")).containsExactly("id,reference,parent_id", "3,up,3", "4,up,9");
        assertThat(rows(category, "/orphans")).isEmpty();
    }

    @Test
    void theParentIsReadAsItWasAlthoughTheChildHasNoNewRevision() {
        TestDimension product = TestDimension.childOf(category, "name");
        category.load("2024-01-01", "id,name", "1,Toys");
        product.load("2024-01-01", "id,parent", "1,1", "2,2", "3,3", "4,4");
        JsonNode first = product.api().get("/orphans?limit=1").ok();
        category.load("2024-01-01", "id,name", "3,Games");
        String then = category.items("/revisions").get(0).get("madeAt").asString();
        category.load("2024-01-01", "id,name", "4,Books");

        assertThat(product.api()
                        .param("cursor", first.get("next").asString())
                        .get("/orphans")
                        .items())
                .hasSize(2);
        assertThat(rows(product, "/orphans?revision=" + first.get("revision")))
                .containsExactly("2 up 2", "3 up 3", "4 up 4");
        assertThat(rows(product, "/orphans?knownAt=" + then)).containsExactly("2 up 2", "4 up 4");
        assertThat(rows(product, "/orphans")).containsExactly("2 up 2");
    }

    @Test
    void aReaderThatALoadOvertakesSeesTheParentFromBeforeIt() {
        TestDimension product = TestDimension.childOf(category, "label=up.name");
        product.load("2024-01-01", "id,parent", "1,1");
        long before = category.load("2024-01-01", "id,name", "2,Games")
                .get("revision")
                .longValue();
        RevisionReader reader = product.service().bean(RevisionReader.class);
        var latest = new AtRevision(null, null);

        long seen = reader.read(product.name(), latest, child -> {
            category.load("2024-01-01", "id,name", "1,Toys");
            return reader.parentsOf(child, child.definition().references(), latest)
                    .get(0)
                    .revision();
        });

        assertThat(seen).isEqualTo(before);
    }

    @Test
    void eachParentHasItsOwnKeyLetterCaseGrainAndZone() {
        TestDimension shop = TestDimension.declare(
                "id",
                "'grain': 'second', 'timeZone': 'Asia/Tokyo', 'key': ['id', 'n'], 'columns':"
                        + " [{'name': 'id', 'letterCase': 'upper'}, {'name': 'n', 'type': 'integer', 'nullable': true}]");
        TestDimension sale = TestDimension.declare(
                "parent_id:integer, land, shop:integer, kind:integer",
                "'references': [{'name': 'shop', 'dimension': '%s', 'columns': ['land', 'shop']}, {'name': 'kind', 'dimension': '%s', 'columns': ['kind']}]"
                        .formatted(shop.name(), category.name()));
        shop.load("2024-01-01T23:59:59Z", "id,n", "NO,1");
        shop.load("2024-01-02T00:00:00Z", "id,n", "SE,1");
        sale.load("2024-01-01", "parent_id,land,shop,kind", "1,no,1,", "2,se,1,7", "3,\" \",1,", "4,dk,,");

        assertThat(csv(sale, "/orphans?asOf=2024-01-01"))
                .containsExactly("parent_id,reference,_parent_id,parent_n", "2,shop,SE,1", "2,kind,7,");
        assertThat(sale.items("/orphans?reference=shop&asOf=2024-01-01"))
                .containsExactly(
                        Api.json(
                                "{\"key\": {\"parent_id\": 2}, \"reference\": \"shop\", \"parentKey\": {\"id\": \"SE\", \"n\": 1}}"));
        assertThat(rows(sale, "/orphans?asOf=2024-01-01T12:00:00Z"))
                .containsExactly("1 shop NO 1", "2 shop SE 1", "2 kind 7");
        for (String format : List.of("jsonl", "parquet", "xlsx")) {
            assertThat(sale.api().download("/orphans?format=" + format)).isNotEmpty();
        }
    }

    @Test
    void aSubtreeIsNamedByEachPartOfAKey() {
        TestDimension place = TestDimension.declare(
                "land, name, part_of",
                "'key': ['land', 'name'], 'references': [{'name': 'up', 'dimension': '$name', 'columns': ['land', 'part_of']}]");
        place.load("2024-01-01", "land,name,part_of", "us,\"D,C\",", "us,Mall,\"D,C\"", "no,Mall,\"D,C\"");
        TestDimension word = TestDimension.declare("id, parent", OWN);
        word.load("2024-01-01", "id,parent", "\"a,b\",", "c,\"a,b\"");

        assertThat(csv(place, "/hierarchy?ancestor=us&ancestor=D,C"))
                .containsExactly(
                        "land,name,ancestor_land,ancestor_name,depth",
                        "us,\"D,C\",us,\"D,C\",0",
                        "us,Mall,us,\"D,C\",1");
        assertThat(rows(word, "/hierarchy?ancestor=a,b")).containsExactly("a,b a,b 0", "c a,b 1");
        place.api().get("/hierarchy?ancestor=us").refused(ErrorCode.INVALID_PARAMETER, "ancestor", "land, name");
        for (String format : List.of("jsonl", "parquet", "xlsx")) {
            assertThat(place.api().download("/hierarchy?format=" + format)).isNotEmpty();
        }
    }

    @Test
    void aRequestThatFitsNoReferenceIsRefused() {
        TestDimension staff = TestDimension.declare(
                "id:integer, boss:integer, mentor:integer",
                "'references': [{'name': 'boss', 'dimension': '$name', 'columns': ['boss']}, {'name': 'mentor', 'dimension': '$name', 'columns': ['mentor']}]");
        staff.load("2024-01-01", "id,boss,mentor", "1,,2", "2,1,");

        assertThat(rows(staff, "/hierarchy?reference=mentor")).containsExactly("1 1 0", "1 2 1", "2 2 0");
        staff.api().get("/hierarchy").refused(ErrorCode.INVALID_PARAMETER, "missing", "boss, mentor");
        staff.api().get("/orphans?reference=coach").refused(ErrorCode.INVALID_PARAMETER, "coach", "boss, mentor");
        staff.api().get("/hierarchy?reference=boss&maxDepth=-1").refused(ErrorCode.INVALID_PARAMETER, "maxDepth");
        staff.api().get("/hierarchy?reference=boss&ancestor=x").refused(ErrorCode.INVALID_PARAMETER, "id");
        TestDimension.childOf(category, "name")
                .api()
                .get("/hierarchy?reference=up")
                .refused(ErrorCode.INVALID_PARAMETER, "no reference to itself");
    }

    @Test
    void aLongCircleIsWalkedOnce() {
        int size = 6000;
        TestDimension ring = TestDimension.declare("id:integer, parent:integer", OWN);
        ring.load(
                "2024-01-01",
                "id,parent",
                IntStream.range(0, size)
                        .mapToObj(id -> id + "," + (id + 7) % size)
                        .collect(Collectors.joining("\n")));

        assertThat(csv(ring, "/hierarchy?filter=id.eq.0").stream().skip(1))
                .containsExactlyElementsOf(IntStream.range(0, size)
                        .mapToObj(depth -> "0," + depth * 7 % size + "," + depth)
                        .toList());
        assertThat(csv(ring, "/hierarchy?ancestor=0")).hasSize(1 + size).contains("0,0,0", "7,0," + (size - 1));
    }

    @Test
    @Slow
    void aWayThatIsTooLongToHoldIsRefused() {
        IntFunction<String> key = id -> id + "x".repeat(990);
        TestDimension chain = TestDimension.declare("id, parent", OWN);
        chain.load(
                "2024-01-01",
                "id,parent",
                IntStream.range(0, 24_000)
                        .mapToObj(id -> key.apply(id) + "," + key.apply(id + 1))
                        .collect(Collectors.joining("\n")));
        Api subtree = chain.api().param("ancestor", key.apply(23_999)).param("filter", "id.eq." + key.apply(0));

        subtree.get("/hierarchy").refused(ErrorCode.LIMIT_EXCEEDED, "maxDepth");
        assertThat(subtree.get("/hierarchy?maxDepth=5").items()).isEmpty();
    }

    /** The naive lists ask a lookup for each parent. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void bothListsAreWhatLookupsGive(int scdType) {
        var random = new Random(scdType);
        TestDimension staff = TestDimension.declare("id:integer, parent:integer:" + scdType + ", name", OWN);
        Map<String, List<String>> expected = new LinkedHashMap<>();
        for (int round = 0; round < 12; round++) {
            String day = "2024-0" + random.nextInt(1, 7) + "-01";
            switch (round % 4) {
                case 1 -> staff.load(day, "id,_deleted", lines(random, 3, id -> id + ",true"));
                case 2 -> staff.merge(day, "id,_into_id", lines(random, 4, id -> id + "," + random.nextInt(16)));
                default ->
                    staff.load(
                            day, "id,parent,name", lines(random, 7, id -> id + "," + random.nextInt(16) + "," + day));
            }
            JsonNode lookup = staff.api()
                    .post("/lookups?onMissing=infer&asOf=" + day, List.of(Map.of("id", random.nextInt(16))))
                    .ok();
            String asOf = "asOf=2024-0" + random.nextInt(3, 8) + "-15";
            naively(staff, asOf, random.nextInt(16)).forEach((list, rows) -> {
                assertThat(rows(staff, list + asOf)).as(list + asOf).isEqualTo(rows);
                expected.put(list + asOf + "&revision=" + lookup.get("revision"), rows);
            });
        }
        expected.forEach((list, rows) -> assertThat(rows(staff, list)).as(list).isEqualTo(rows));
    }

    private static Map<String, List<String>> naively(TestDimension staff, String asOf, int root) {
        List<JsonNode> members = staff.api().get("/members?" + asOf).items();
        Map<String, JsonNode> byKey = members.stream()
                .collect(Collectors.toMap(row -> row.get("surrogateKey").asString(), row -> row));
        List<String> answers = staff.api()
                .type("text/csv")
                .accept("text/csv")
                .post(
                        "/lookups?" + asOf,
                        IntStream.range(0, 16).mapToObj(id -> id + "\n").collect(Collectors.joining("", "id\n", "")))
                .expect(200)
                .text()
                .lines()
                .skip(1)
                .map(line -> line.split(",", -1)[1])
                .toList();
        Function<JsonNode, Optional<JsonNode>> parentOf = row -> Optional.of(row.at("/attributes/parent"))
                .filter(JsonNode::isNumber)
                .map(parent -> byKey.get(answers.get(parent.intValue())));

        List<String> orphans = new ArrayList<>();
        List<String> hierarchy = new ArrayList<>();
        for (JsonNode member : members) {
            if (member.at("/attributes/parent").isNumber()
                    && parentOf.apply(member)
                            .filter(parent -> !parent.get("isInferred").booleanValue())
                            .isEmpty()) {
                orphans.add(member.at("/key/id") + " up " + member.at("/attributes/parent"));
            }
            List<JsonNode> way = new ArrayList<>();
            for (JsonNode up = member;
                    up != null && !way.contains(up);
                    up = parentOf.apply(up).orElse(null)) {
                hierarchy.add(member.at("/key/id") + " " + up.at("/key/id") + " " + way.size());
                way.add(up);
            }
        }
        return Map.of(
                "/orphans?",
                orphans,
                "/hierarchy?",
                hierarchy,
                "/hierarchy?maxDepth=1&",
                matching(hierarchy, ".* [01]"),
                "/hierarchy?ancestor=" + root + "&",
                matching(hierarchy, ".* " + root + " .*"),
                "/hierarchy?maxDepth=2&ancestor=" + root + "&",
                matching(hierarchy, ".* " + root + " [012]"));
    }

    private static List<String> matching(List<String> rows, String pattern) {
        return rows.stream().filter(row -> row.matches(pattern)).toList();
    }

    private static String lines(Random random, int count, IntFunction<String> line) {
        return random.ints(0, 16).distinct().limit(count).mapToObj(line).collect(Collectors.joining("\n"));
    }

    private static List<String> csv(TestDimension dimension, String path) {
        return dimension
                .api()
                .get(path + "&format=csv")
                .expect(200)
                .text()
                .lines()
                .toList();
    }

    /** Each item's values, with spaces between them. */
    private static List<String> rows(TestDimension dimension, String path) {
        return dimension.items(path).stream()
                .map(item -> item.valueStream()
                        .flatMap(field -> field.isObject() ? field.valueStream() : Stream.of(field))
                        .map(JsonNode::asString)
                        .collect(Collectors.joining(" ")))
                .toList();
    }
}
