package dev.hindsight.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.TestDimension;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What erasures and horizons do to targets and their facts. */
class ForgettingTargetsTest {

    @ParameterizedTest
    @EnumSource
    void anErasureSendsOnlyTheRowsThatItChanges(TargetDatabase destination) {
        TestDimension people = TestDimension.declare(TestTarget.SERVICE, "id:integer, city:text:6, mail:text:1", "");
        people.load("2024-01-01", "id,city,mail", "1,Oslo,a", "2,Rome,b", "3,Lima,c", "4,Pune,d", "9,Waco,e");
        people.revert(people.load("2024-02-01", "id,city", "1,Riga", "2,Riga"));
        people.load("2024-03-01", "id,city,mail", "1,Bern,f", "2,Bern,g");
        people.merge("2024-03-01", "id,_into_id", "3,2");
        List<TestTarget> targets = marked(people, destination);

        for (String erasure : List.of(
                "1/erase",
                "2/erase?columns=mail&withMerged=false",
                "2/erase?columns=city&withMerged=false",
                "4/erase")) {
            people.api().post("/members/" + erasure).ok();
            targets.forEach(ForgettingTargetsTest::assertFollowsByChanges);
        }

        people.api().post("/members/2/erase?withMerged=false").ok();
        targets.subList(0, 3).forEach(ForgettingTargetsTest::assertFollowsByChanges);
        targets.get(3).assertFollows();
    }

    @ParameterizedTest
    @EnumSource
    void aStepOfTheHorizonSendsOnlyWhatExpires(TargetDatabase destination) {
        TestDimension cities = TestTarget.cities();
        cities.load("2024-01-01", "id,city", "1,Oslo", "2,Rome", "3,Lima", "4,Pune", "9,Waco");
        cities.load("2024-02-01", "id,city,_deleted", "1,Bern,", "2,,true", "3,Riga,");
        cities.load("2024-03-01", "id,city", "1,Kyiv");
        cities.merge("2024-03-01", "id,_into_id", "4,2");
        List<TestTarget> targets = marked(cities, destination);

        forget(cities, "2024-02-15");
        targets.forEach(ForgettingTargetsTest::assertFollowsByChanges);
        // The first key of member 1 now shows a version that goes in turn.
        forget(cities, "2024-03-15");
        targets.forEach(ForgettingTargetsTest::assertFollowsByChanges);

        cities.load("2024-04-01", "id,city", "3,Graz");
        forget(cities, "2024-04-15");
        cities.load("2024-05-01", "id,city,_deleted", "3,,true", "2,Rome,");
        forget(cities, "2024-05-15");
        targets.forEach(ForgettingTargetsTest::assertFollowsByChanges);
    }

    @ParameterizedTest
    @EnumSource
    void aFollowerIsSentOnlyWhatItsParentLoses(TargetDatabase destination) {
        TestDimension towns = TestDimension.declare(TestTarget.SERVICE, "id:integer, name", "");
        TestDimension customers = TestDimension.childOf(towns, "city=up.name");
        towns.load("2024-01-01", "id,name", "1,Bombay", "2,Oslo", "9,Waco");
        towns.load("2024-02-01", "id,name", "1,Mumbai");
        customers.load("2024-01-01", "id,parent", "1,1", "2,2", "9,9");
        List<TestTarget> targets = marked(customers, destination);

        forget(towns, "2024-03-01");
        targets.forEach(ForgettingTargetsTest::assertFollowsByChanges);
        towns.api().post("/members/2/erase").ok();
        targets.forEach(ForgettingTargetsTest::assertFollowsByChanges);

        assertThat(targets.get(0).rows().toString()).doesNotContain("Bombay", "Oslo");
    }

    @ParameterizedTest
    @EnumSource
    void noRunChangesAFactFromBeforeTheHorizon(TargetDatabase destination) {
        TestDimension cities = TestTarget.cities();
        cities.load("2024-01-01", "id,city", "1,Oslo");
        TestFacts sales = TestFacts.sales(cities, destination);
        sales.list(TestFacts.BY_ID).expect(201);
        sales.insert("(1, 1, '2024-01-15', 1), (2, 1, '2024-02-29', 1), (3, 1, '2024-03-01', 1)");
        sales.run("").ok();

        cities.load("2024-02-01", "id,city", "1,Bern");
        forget(cities, "2024-03-01");
        sales.insert("(4, 1, '2024-02-29', null), (5, 1, '2024-02-29', -1), (6, 1, '2024-03-01', null)");
        sales.follow();

        assertThat(sales.column("customer_key")).containsExactly("1", "1", "2", null, "-1", "2");
        assertThat(sales.counts("")).containsExactly("0 0 0");
    }

    @ParameterizedTest
    @EnumSource
    void factsThatKeepFailingDoNotKeepAnErasureFromTheTable(TargetDatabase destination) {
        TestDimension cities = TestTarget.cities();
        cities.load("2024-01-01", "id,city", "1,Oslo", "2,Rome");
        TestFacts sales = TestFacts.sales(cities, destination);
        TestTarget target = sales.target();
        sales.list(TestFacts.BY_ID).expect(201);
        sales.insert("(1, 1, '2024-03-15', null), (2, 2, '2024-03-15', null)");
        sales.run("").ok();
        sales.execute("alter table $sale rename column sold_on to sold");
        String shown = "select city from $table where city is not null order by issued_key";

        cities.load("2024-02-01", "id,city", "2,Bern");
        for (int run = 0; run < 2; run++) {
            sales.run("").refused(ErrorCode.INVALID_DEFINITION, "sold_on");
        }
        assertThat(target.column(shown)).containsExactly("Oslo", "Rome");

        cities.api().post("/members/1/erase").ok();
        sales.run("").refused(ErrorCode.INVALID_DEFINITION, "sold_on");
        assertThat(target.column(shown)).containsExactly("Rome", "Bern");
        forget(cities, "2024-03-01");
        sales.run("").refused(ErrorCode.INVALID_DEFINITION, "sold_on");
        assertThat(target.column(shown)).containsExactly("Bern", "Bern");
        assertThat(target.status()).isEqualTo("failed");
        assertThat(target.report().get("revision"))
                .isEqualTo(cities.api().get("").ok().get("revision"));

        sales.execute("alter table $sale rename column sold to sold_on");
        sales.follow();
        assertThat(sales.column("customer_key")).containsExactly("-1", "3");
    }

    /** Fills a target of each relation, and changes member 9 by hand. Only a run that stages every row undoes that. */
    private static List<TestTarget> marked(TestDimension dimension, TargetDatabase destination) {
        List<TestTarget> targets = TestTarget.declareEach(dimension, destination);
        for (TestTarget target : targets) {
            target.assertFollows();
            target.execute("update $table set city = 'Marked' where id = 9");
        }
        return targets;
    }

    private static void assertFollowsByChanges(TestTarget target) {
        target.run().ok();
        assertThat(target.rows())
                .as(target.relation())
                .containsExactlyInAnyOrderElementsOf(target.relationRows().stream()
                        .map(row -> row.replaceFirst("\\bcity=Waco", "city=Marked"))
                        .toList());
    }

    private static void forget(TestDimension dimension, String before) {
        dimension
                .api()
                .post("/forget?before=" + before + "&confirm=" + dimension.name())
                .ok();
    }
}
