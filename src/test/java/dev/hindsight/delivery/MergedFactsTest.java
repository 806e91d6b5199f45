package dev.hindsight.delivery;

import static dev.hindsight.delivery.TestFacts.BY_ID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.TestDimension;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** Facts and the relation {@code latest} follow merges. */
class MergedFactsTest {

    private static final String MERGES = "id,_into_id";

    private final TestDimension cities = TestTarget.cities();

    @ParameterizedTest
    @EnumSource
    void aMissTriesTheSurvivorAndThenTheOthersInKeyOrder(TargetDatabase destination) {
        cities.load("2024-01-01", "id,city", "3,Nice");
        cities.load("2024-02-01", "id,city", "2,Rome");
        cities.load("2024-03-01", "id,city", "4,Oslo");
        TestFacts facts = TestFacts.sales(cities, destination);
        facts.insert(
                "(1, 9, '2023-12-15', null), (2, 9, '2024-01-15', null), (3, 9, '2024-02-15', null), (4, 9, '2024-03-15', null), (5, 3, '2024-03-15', null)");
        facts.list(BY_ID).expect(201);
        assertThat(facts.counts("")).containsExactly("1 0 4");

        JsonNode merges = cities.merge("2024-04-01", MERGES, "9,4", "3,4", "2,4");
        assertThat(facts.counts("?dryRun=true")).containsExactly("3 0 1");
        facts.follow();
        assertThat(facts.cities()).containsExactly("-1", "Nice", "Rome", "Oslo", "Nice");
        assertThat(facts.counts("")).containsExactly("0 0 1");

        JsonNode ended = cities.merge("2024-05-01", MERGES, "2,");
        facts.follow();
        assertThat(facts.cities()).containsExactly("-1", "Nice", "Nice", "Oslo", "Nice");

        cities.revert(ended);
        cities.revert(merges);
        facts.follow();
        assertThat(facts.cities()).containsExactly("-1", "-1", "-1", "-1", "Nice");
    }

    @ParameterizedTest
    @EnumSource
    void factsFollowTheVersionsOfTheirGroupFromTheTimeOfAChange(TargetDatabase destination) {
        cities.load("2024-01-01", "id,city", "1,Oslo", "2,Rome");
        cities.merge("2024-01-01", MERGES, "2,1", "3,1");
        TestFacts facts = TestFacts.sales(cities, destination);
        facts.insert("(1, 2, '2024-03-15', null), (2, 3, '2024-03-15', null)");
        facts.list(BY_ID).expect(201);
        facts.follow();
        facts.insert("(3, 3, '2024-01-15', -1)");

        cities.load("2024-02-01", "id,_deleted", "2,true");
        facts.follow();
        assertThat(facts.cities()).containsExactly("Oslo", "Oslo", "-1");

        cities.load("2024-03-01", "id,city", "1,Bern");
        facts.follow();
        assertThat(facts.cities()).containsExactly("Bern", "Bern", "-1");
    }

    @ParameterizedTest
    @EnumSource
    void withoutMemberColumnsAFactMovesToItsGroupAndANewListingCountsThatAsALoss(TargetDatabase destination) {
        cities.full("2024-01-01", "id,city", "1,Oslo");
        cities.load("2024-02-01", "id,city,_deleted", "1,,true", "2,Rome,false");
        cities.merge("2024-02-01", MERGES, "1,2");
        TestFacts facts = TestFacts.create(cities, destination, "sold_on date, customer_key int");
        facts.insert("(1, '2023-12-15', 1), (2, '2024-01-15', 1), (3, '2024-02-15', 1)");
        facts.list("'keyColumn': 'customer_key', 'asOfColumn': 'sold_on'").expect(201);

        facts.run("").refused(ErrorCode.INCOMPATIBLE_DEFINITION, "key 1 at 2024-02-15 would become 2");
        assertThat(facts.counts("?allowLoss=true")).containsExactly("0 1 1");
        assertThat(facts.cities()).containsExactly("Oslo", "Oslo", "Rome");
    }

    @ParameterizedTest
    @EnumSource
    void aKeyThatResolvesAgainFindsItsGroupEvenBeforeItsMemberStarts(TargetDatabase destination) {
        JsonNode wrong = cities.load("2024-01-01", "id,city", "1,Oslo");
        cities.load("2024-01-01", "id,city", "2,Rome");
        cities.merge("2024-01-01", MERGES, "1,2");
        cities.revert(wrong);
        TestFacts facts = TestFacts.create(cities, destination, "sold_on date, customer_key int");
        facts.insert("(1, '2024-01-15', 1)");
        facts.list("'keyColumn': 'customer_key', 'asOfColumn': 'sold_on'").expect(201);
        assertThat(facts.counts("")).containsExactly("0 0 1");

        cities.load("2024-06-01", "id,city", "1,Bern");
        facts.follow();

        assertThat(facts.cities()).containsExactly("Rome");
    }

    @ParameterizedTest
    @EnumSource
    void severalMatchesInOneGroupGiveTheSurvivorOrElseTheFirstInKeyOrder(TargetDatabase destination) {
        TestDimension shops = TestDimension.declare(TestTarget.SERVICE, "id:integer, city, code:integer", "");
        shops.load("2024-01-01", "id,city,code", "3,Nice,7", "4,Oslo,8");
        shops.load("2024-01-02", "id,city,code", "2,Rome,7");
        shops.load("2024-02-01", "id,city,code", "4,Oslo,7");
        TestFacts facts = TestFacts.sales(shops, destination);
        facts.insert("(1, 7, '2024-01-15', null), (2, 7, '2024-02-15', null)");
        facts.list(BY_ID + ", 'by': ['code']").expect(201);

        shops.merge("2024-03-01", MERGES, "2,4", "3,4");
        assertThat(facts.counts("?dryRun=true")).containsExactly("2 0 0");
        facts.follow();
        assertThat(facts.cities()).containsExactly("Rome", "Oslo");

        shops.merge("2024-04-01", MERGES, "3,", "4,3");
        facts.follow();
        assertThat(facts.cities()).containsExactly("Nice", "Nice");

        shops.merge("2024-05-01", MERGES, "4,");
        assertThatThrownBy(facts::follow).hasMessageContaining("Several members have the value '7'");
        facts.run("?dryRun=true").refused(ErrorCode.AMBIGUOUS_MATCH, "'7'");
    }

    @ParameterizedTest
    @EnumSource
    void aKeyOfEveryTypeFindsItsGroup(TargetDatabase destination) {
        TestDimension odd = TestDimension.declare(TestTarget.SERVICE, "id", """
                'key': ['d', 'b', 'day', 't'], 'timeZone': 'Europe/Oslo', 'columns': [{'name': 'd', 'type': 'decimal'}, {'name': 'b', 'type': 'boolean'},
                {'name': 'day', 'type': 'date'}, {'name': 't', 'type': 'timestamp'}, {'name': 'city'}]""");
        String survivor = "1,false,2020-01-01,2020-01-01T00:00:00Z";
        odd.load("2024-01-01", "d,b,day,t,city", survivor + ",Oslo");
        TestFacts facts = TestFacts.create(
                odd,
                destination,
                "d decimal(9,3), b boolean, day date, t timestamp|datetime(6), sold_on date, customer_key bigint");
        String noDay = destination == TargetDatabase.POSTGRES ? "infinity" : "2021-02-00";
        facts.insert("(1, 10.50, true, '2021-02-03', '2021-02-03 05:05:06.7', '2024-01-15', null), (2, 1, true, '"
                + noDay + "', '2021-02-03', '2024-01-15', null)");
        facts.list("'keyColumn': 'customer_key', 'asOfColumn': 'sold_on', 'memberColumns': ['d', 'b', 'day', 't']")
                .expect(201);
        facts.follow();

        odd.merge(
                "2024-01-01",
                "d,b,day,t,_into_d,_into_b,_into_day,_into_t",
                "10.5,true,2021-02-03,2021-02-03T04:05:06.7Z," + survivor);
        facts.follow();

        assertThat(facts.cities()).containsExactly("Oslo", "-1");
        assertThat(facts.counts("")).containsExactly("0 0 1");
    }

    @ParameterizedTest
    @EnumSource
    void latestFollowsMergesAndSurvivorsAndWritesNoOtherGroup(TargetDatabase destination) {
        cities.load("2024-01-01", "id,city", "1,Oslo", "2,Rome", "5,Graz");
        TestTarget latest = TestTarget.declare(cities, destination, "latest");
        latest.assertFollows();
        latest.execute("update $table set city = 'by hand' where id = 5");
        Supplier<List<String>> shown = () -> {
            latest.run().ok();
            return latest.column("select coalesce(city, '-') from $table where issued_key > 0 order by issued_key");
        };

        cities.merge("2024-02-01", MERGES, "1,2", "2,3");
        assertThat(shown.get()).containsExactly("Rome", "Rome", "by hand");
        JsonNode survivor = cities.load("2024-03-01", "id,city", "3,Bern");
        assertThat(shown.get()).containsExactly("Bern", "Bern", "by hand", "Bern");
        JsonNode moved = cities.load("2024-04-01", "id,city", "3,Nice");
        assertThat(shown.get()).containsExactly("Nice", "Nice", "by hand", "Nice", "Nice");
        cities.revert(moved);
        cities.revert(survivor);
        assertThat(shown.get()).containsExactly("Rome", "Rome", "by hand", "-", "-");
        cities.merge("2024-05-01", MERGES, "3,1", "1,");
        assertThat(shown.get()).containsExactly("Oslo", "Oslo", "by hand", "Oslo", "Oslo");

        Map<String, Object> withFacts = new HashMap<>(latest.definition());
        withFacts.put("facts", List.of(Map.of("table", "sale", "keyColumn", "k", "asOfColumn", "day")));
        cities.api().put(latest.path(), withFacts).refused(ErrorCode.INVALID_DEFINITION, "needs the relation keys");
    }
}
