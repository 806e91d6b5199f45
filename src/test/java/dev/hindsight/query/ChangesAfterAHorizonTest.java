package dev.hindsight.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.random.draw.Dice;
import dev.hindsight.testing.TestDimension;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ChangesAfterAHorizonTest {

    @ParameterizedTest
    @ValueSource(strings = {"/members/3/erase", "/forget?before=2024-03-01&confirm=$name"})
    void aRemovalBetweenTwoPagesHidesNoRetiredKey(String removal) {
        TestDimension paged = TestDimension.cities();
        paged.load("2024-01-01", "id,city", "1,Oslo", "2,Bern");
        JsonNode wrong = paged.load("2024-01-01", "id,city", "3,Rome");
        paged.load("2024-04-01", "id,city", "1,Pune", "2,Lima");
        paged.revert(wrong);
        String changes = "/changes?limit=2&sinceRevision=" + wrong.get("revision");
        JsonNode page = paged.api().get(changes).ok();

        paged.api().post(paged.expand(removal)).ok();

        List<Long> removed = new ArrayList<>();
        while (!page.get("next").isNull()) {
            page = paged.api()
                    .param("cursor", page.get("next").asString())
                    .get(changes)
                    .ok();
            page.get("items")
                    .valueStream()
                    .filter(item -> item.get("change").asString().equals("remove"))
                    .forEach(item -> removed.add(item.get("surrogateKey").longValue()));
        }
        assertThat(removed).containsExactly(3L);
    }

    private static final LocalDate FIRST_DAY = LocalDate.of(2024, 1, 1);
    private static final int DAYS = 12;
    private static final int MEMBERS = 4;

    private record Fact(int member, LocalDate day) {}

    /** What a user kept of one revision: its rows by their keys, and the keys that it gave to facts. */
    private record Copy(long revision, Map<Long, JsonNode> rows, Map<Fact, Long> facts) {}

    @Test
    void aCopyLosesWhatIsForgottenAndNoFactMoves() {
        TestDimension cities = TestDimension.cities();
        cities.load("2024-01-01", "id,city", "1,Oslo", "2,Rome", "3,Lima");
        cities.load("2024-02-01", "id,city,_deleted", "1,Bern,", "2,,true");

        forget(cities, LocalDate.of(2024, 3, 1));

        assertThat(cities.items("/changes?sinceRevision=3"))
                .extracting(change -> change.get("change").asString() + " " + change.get("surrogateKey") + " "
                        + change.get("resolvesTo"))
                .containsExactly("remove 1 4", "remove 2 -1");
        assertThat(cities.items("/changes?sinceRevision=0"))
                .extracting(change -> change.get("change").asString())
                .containsExactly("upsert", "upsert");
        assertThat(cities.items("/rekeys?sinceRevision=3")).isEmpty();
        assertThat(cities.items("/rekeys?sinceRevision=2"))
                .extracting(rekey -> rekey.values().toString())
                .containsExactly("[2, \"2024-03-01\", null, -1]", "[1, \"2024-03-01\", null, 4]");
        assertThat(cities.items("/retired-keys"))
                .extracting(key -> key.values().toString())
                .containsExactly("[1, 4]", "[2, -1]");
    }

    @Test
    void aRevisionThatWasReplacedBeforeTheHorizonIsForgotten() {
        TestDimension cities = TestDimension.cities();
        cities.load("2024-01-01", "id,city", "1,Oslo");
        cities.load("2024-02-01", "id,city", "1,Bern");
        cities.query("""
                update hindsight.revision set made_at = timestamptz '2024-02-01' + number * interval '1 day'
                where dimension_id = (select id from hindsight.dimension where name = '%s') returning number
                """.formatted(cities.name()));

        forget(cities, LocalDate.of(2024, 3, 1));

        for (String list : List.of("/changes", "/rekeys")) {
            cities.api().get(list + "?sinceRevision=2").refused(ErrorCode.FORGOTTEN, "sinceRevision=0");
            cities.api().get(list + "?sinceRevision=0").ok();
        }
        assertThat(cities.items("/changes?sinceRevision=3"))
                .extracting(change -> change.get("surrogateKey").intValue())
                .containsExactly(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void aCopyAndTheFactsOfAnyRevisionAreBroughtUpToDate(int seed) {
        var dice = new Dice(new Random(new SplittableRandom(seed).nextLong()));
        TestDimension cities = TestDimension.declare("id:integer, city:text:" + (seed % 2 == 0 ? 2 : 6), "");
        List<Copy> copies = new ArrayList<>();
        Deque<JsonNode> loads = new ArrayDeque<>();
        int forgottenDays = 0;
        for (int step = 1; step <= 24; step++) {
            LocalDate horizon = FIRST_DAY.plusDays(forgottenDays);
            if (step % 8 == 0) {
                forgottenDays += 3;
                forget(cities, FIRST_DAY.plusDays(forgottenDays));
                loads.clear();
            } else if (!loads.isEmpty() && dice.percent(25)) {
                cities.revert(loads.pop());
            } else if (step > 8 && dice.percent(8)) {
                String member = "/members/" + dice.below(MEMBERS);
                cities.api().post(member + "/erase?evenIfUnknown=true").ok();
                cities.api().post(member + "/readmit").expect(204);
            } else {
                int member = dice.below(MEMBERS);
                loads.push(cities.load(
                        horizon.plusDays(1 + dice.below(5)).toString(),
                        "id,city,_deleted",
                        member + ",City" + step + "," + dice.percent(25),
                        (member + 1) % MEMBERS + ",City" + dice.below(2) + ",false"));
            }
            Copy latest = copy(cities, forgottenDays);
            if (step % 8 == 0) {
                for (Copy copy : copies) {
                    assertBecomes(cities, copy, latest);
                }
            }
            copies.add(latest);
        }
    }

    private static void assertBecomes(TestDimension cities, Copy copy, Copy latest) {
        Map<Long, JsonNode> rows = new HashMap<>(copy.rows());
        List<JsonNode> changes = cities.items("/changes?sinceRevision=" + copy.revision());
        assertThat(changes).extracting(ChangesAfterAHorizonTest::keyOf).doesNotHaveDuplicates();
        changes.forEach(change ->
                rows.compute(keyOf(change), (key, old) -> change.hasNonNull("row") ? change.get("row") : null));
        assertThat(rows).as("a copy of revision %d", copy.revision()).isEqualTo(latest.rows());

        List<JsonNode> rekeys = cities.api()
                .get("/rekeys?limit=1000&sinceRevision=" + copy.revision())
                .items();
        // Nothing links the keys of a member that was gone to those that it gets when it comes back.
        Set<Long> unknown = cities.api().get("/retired-keys?limit=1000").items().stream()
                .filter(retired -> retired.get("resolvesTo").longValue() == -1)
                .map(ChangesAfterAHorizonTest::keyOf)
                .collect(Collectors.toSet());
        copy.facts().forEach((fact, key) -> {
            List<Long> becomes = rekeys.stream()
                    .filter(rekey -> keyOf(rekey) == key && covers(rekey, fact.day()))
                    .map(rekey -> rekey.get("becomes").longValue())
                    .toList();
            // The latest copy has no facts from before the horizon, and those keep their keys.
            long right = unknown.contains(key) && latest.facts().containsKey(fact)
                    ? -1
                    : latest.facts().getOrDefault(fact, key);
            assertThat(becomes)
                    .as("%s, with key %d of revision %d", fact, key, copy.revision())
                    .isEqualTo(key == -1 || key == right ? List.of() : List.of(right));
        });
    }

    private static boolean covers(JsonNode rekey, LocalDate day) {
        return !day.isBefore(LocalDate.parse(rekey.get("from").asString()))
                && (rekey.get("to").isNull()
                        || day.isBefore(LocalDate.parse(rekey.get("to").asString())));
    }

    private static Copy copy(TestDimension cities, int forgottenDays) {
        List<Fact> facts = IntStream.range(forgottenDays * MEMBERS, DAYS * MEMBERS)
                .mapToObj(number -> new Fact(number % MEMBERS, FIRST_DAY.plusDays(number / MEMBERS)))
                .toList();
        List<JsonNode> answers = cities.api()
                .post(
                        "/lookups",
                        facts.stream()
                                .map(fact -> Map.of(
                                        "id",
                                        fact.member(),
                                        "_as_of",
                                        fact.day().toString()))
                                .toList())
                .items();
        JsonNode versions = cities.api().get("/versions?limit=1000").ok();
        return new Copy(
                versions.get("revision").longValue(),
                versions.get("items")
                        .valueStream()
                        .collect(Collectors.toMap(ChangesAfterAHorizonTest::keyOf, row -> row)),
                IntStream.range(0, facts.size())
                        .boxed()
                        .collect(Collectors.toMap(
                                facts::get,
                                at -> answers.get(at).path("surrogateKey").longValue(-1))));
    }

    private static long keyOf(JsonNode item) {
        return item.get("surrogateKey").longValue();
    }

    private static void forget(TestDimension dimension, LocalDate before) {
        dimension
                .api()
                .post("/forget?before=" + before + "&confirm=" + dimension.name())
                .ok();
    }
}
