package dev.hindsight.lookup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.TestDimension;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Lookups through merges, and by other columns than the key. */
class GroupLookupTest {

    @Test
    void aMemberWithNoVersionThenTriesTheSurvivorAndThenTheOthersInKeyOrder() {
        TestDimension cities = TestDimension.cities();
        cities.load(
                "2024-01-01",
                "id,city,_effective_at,_valid_to",
                "1,Oslo,2024-01-01,2024-03-01",
                "2,Rome,2024-02-01,2024-05-01",
                "9,Bern,2024-04-01,");
        JsonNode merge = cities.merge("2024-04-01", "id,_into_id", "1,9", "2,9", "3,9");
        String[] facts = {
            "id,_as_of", "3,2023-12-31", "3,2024-02-15", "9,2024-03-15", "2,2024-02-15", "1,2024-04-15", "2,2024-04-15"
        };

        assertThat(found(cities, "include=city&onMissing=infer", facts))
                .containsExactly("", "Oslo", "Rome", "Rome", "Bern", "Rome");
        assertThat(cities.api().get("").ok().get("revision")).isEqualTo(merge.get("revision"));
        assertThat(found(cities, "include=city&revision=2", facts)).containsExactly("", "", "", "Rome", "", "Rome");
    }

    @Test
    void factsWithNoTimeTakeTheSurvivorsOnlyVersion() {
        TestDimension cities = TestDimension.declare("id:integer, city:text:1, code:text:1", "");
        cities.load("2024-01-01", "id,city,code", "1,Oslo,A");
        cities.merge("2024-01-01", "id,_into_id", "2,1");

        assertThat(found(cities, "include=city", "id", "2", "3")).containsExactly("Oslo", "");
        assertThat(found(cities, "include=city&by=code", "code", "A", "B")).containsExactly("Oslo", "");
    }

    @Test
    void aValueOfSeveralMembersIsAmbiguousUntilTheyAreMerged() {
        TestDimension people = TestDimension.declare(
                "id:integer, email",
                "'columns': [{'name': 'id', 'type': 'integer'}, {'name': 'email', 'letterCase': 'lower'}]");
        people.load("2024-01-01", "id,email", "1,ann@example.org", "2,ann@example.org", "3,other@example.org", "4,");
        String[] facts = {"mail,_as_of", "Ann@Example.org,2024-02-01", ",2024-02-01"};
        String query = "by=email&keyColumns=mail&include=id";

        post(people, query, facts).refused(ErrorCode.AMBIGUOUS_MATCH, "'ann@example.org' at 2024-02-01");
        people.merge("2024-01-01", "id,_into_id", "1,3", "2,3");
        assertThat(found(people, query, facts)).containsExactly("1", "");
        people.merge("2024-01-02", "id,_into_id", "2,", "3,2");
        assertThat(found(people, query, facts)).containsExactly("2", "");
        post(people, query + "&onMissing=infer", facts).refused(ErrorCode.INVALID_PARAMETER, "cannot go with by");
        post(people, "by=,", facts).refused(ErrorCode.INVALID_PARAMETER, "by has no name");
    }

    @Test
    void anOverwrittenOrWidenedColumnMatchesByWhatItShowsAtTheRevision() {
        TestDimension shops = TestDimension.declare("id:integer, city:text:6, code:integer:1", "");
        shops.load("2024-01-01", "id,city,code", "1,Oslo,7");
        shops.load("2024-02-01", "id,city,code", "1,Bern,8");
        shops.load("2024-03-01", "id,code", "1,9");
        String[] facts = {
            "code,city,_as_of", "7,Oslo,2024-01-15", "8,Oslo,2024-01-15", "9,Oslo,2024-01-15", "9,Oslo,2024-02-15"
        };

        assertThat(found(shops, "by=code,city&include=current_city", facts)).containsExactly("", "", "Bern", "");
        assertThat(found(
                        shops,
                        "by=code&include=previous_city&revision=3",
                        "code,_as_of",
                        "8,2024-02-15",
                        "9,2024-02-15"))
                .containsExactly("Oslo", "");
        shops.redefine("", "id:integer, city:text:6, code:text:1", "").ok();
        assertThat(found(shops, "by=code&include=current_city", facts)).containsExactly("", "", "Bern", "Bern");
    }

    @ParameterizedTest
    @CsvSource({
        "decimal, 1.50, 1.5",
        "boolean, yes, true",
        "date, 2024-01-01, 1 Jan 2024",
        "timestamp, 0001-01-01T00:00:00+05:00, 0001-01-01T01:00:00+06:00"
    })
    void aValueMatchesByItsMeaning(String type, String stored, String asked) {
        TestDimension things = TestDimension.declare("id:integer, code:" + type, "");
        things.load("2024-01-01", "id,code", "1," + stored);

        assertThat(found(things, "by=code&include=id&asOf=now", "code", asked)).containsExactly("1");
    }

    @Test
    void aColumnIsIndexedWhenItIsFirstAskedForWhateverItsValuesLength() {
        TestDimension things = TestDimension.declare("id:integer, code", "");
        String start =
                new Random(1).ints(5000, 'a', 'z').mapToObj(Character::toString).collect(Collectors.joining());
        things.load("2024-01-01", "id,code", "1," + start + "1", "2," + start + "2");
        String indexes =
                "select count(*) from pg_index where indrelid = '$store_version'::regclass and indexprs is not null";
        assertThat(things.query(indexes)).containsExactly("0");

        for (String id : List.of("1", "2")) {
            assertThat(found(things, "by=code&include=id&asOf=now", "code", start + id))
                    .containsExactly(id);
            assertThat(things.query(indexes)).containsExactly("1");
        }
    }

    /** The included column of each fact. */
    private static List<String> found(TestDimension dimension, String query, String... facts) {
        return post(dimension, query, facts).items().stream()
                .map(item -> item.get("attributes")
                        .valueStream()
                        .map(value -> value.isNull() ? "" : value.asString())
                        .findFirst()
                        .orElseThrow())
                .toList();
    }

    private static Reply post(TestDimension dimension, String query, String... facts) {
        return dimension.api().type("text/csv").post("/lookups?" + query, String.join("\n", facts) + "\n");
    }
}
