package dev.hindsight.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.TestDimension;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** Targets of dimensions that have references. */
class StarTargetsTest {

    private static final String OWN_PARENT =
            "'references': [{'name': 'up', 'dimension': '$name', 'columns': ['parent']}]";

    @ParameterizedTest
    @EnumSource
    void aHierarchyStaysEqualToItsView(TargetDatabase destination) {
        TestDimension staff = TestDimension.declare(TestTarget.SERVICE, "id, parent, note", OWN_PARENT);
        TestTarget target = TestTarget.declare(staff, destination, "hierarchy");
        target.assertFollows();
        staff.load("2024-01-01", "id,parent", "a,", "b,a", "c,b", "d,x");
        target.assertFollows();
        assertThat(target.rows()).hasSize(7);

        JsonNode move = staff.load("2024-02-01", "id,parent", "c,a");
        target.assertFollows();
        staff.merge("2024-03-01", "id,_into_id", "x,c");
        target.assertFollows();
        staff.revert(move);
        target.assertFollows();
        assertThat(target.column("select ancestor_id from $table where id = 'd' order by depth"))
                .containsExactly("d", "c", "b", "a");

        staff.api().post("/members/b/erase").ok();
        target.assertFollows();
        assertThat(target.column("select id from $table where 'b' in (id, ancestor_id)"))
                .isEmpty();
        staff.redefine("", "id>code, parent, note", OWN_PARENT + ", 'validTo': 'inclusive', 'endOfTime': null")
                .expect(200);
        target.assertFollows();
        target.assertFollows();

        staff.redefine("", "code, parent, note", "").expect(200);
        target.run().ok();
        assertThat(target.rows()).isEmpty();
    }

    @Test
    void aHierarchyWritesOnlyTheRowsThatDiffer() {
        TestDimension staff = TestDimension.declare(TestTarget.SERVICE, "id, parent, note", OWN_PARENT);
        staff.load("2024-01-01", "id,parent", "a,", "b,a", "c,a");
        TestTarget target = TestTarget.declare(staff, TargetDatabase.POSTGRES, "hierarchy");
        target.assertFollows();
        String first = target.column("select xmin::text from $table").get(0);

        staff.load("2024-02-01", "id,parent,note", "a,,new", "c,,");
        target.assertFollows();

        assertThat(target.column("select id || ancestor_id from $table where xmin::text <> '" + first + "'"))
                .containsExactly("ca");
    }

    @Test
    void aHierarchyNeedsAReferenceToItselfAndTakesNoFacts() {
        TestFacts facts = TestFacts.sales(TestTarget.cities(), TargetDatabase.POSTGRES);

        facts.declare("'relation': 'hierarchy'").refused(ErrorCode.INVALID_DEFINITION, "no reference to itself");
        facts.declare("'relation': 'hierarchy', 'facts': [{'table': '$sale', " + TestFacts.BY_ID + "}]")
                .refused(ErrorCode.INVALID_DEFINITION, "needs the relation keys");
    }

    @ParameterizedTest
    @EnumSource
    void aFollowersTargetsAndFactsSeeWhatItsParentDoes(TargetDatabase destination) {
        TestDimension towns = TestDimension.declare(TestTarget.SERVICE, "id:integer, name", "");
        TestDimension customers = TestDimension.childOf(towns, "city=up.name");
        towns.load("2024-01-01", "id,name", "1,Bombay");
        customers.load("2024-01-01", "id,parent", "7,1");
        List<TestTarget> targets = TestTarget.declareEach(customers, destination);
        TestFacts sales = TestFacts.sales(customers, destination);
        sales.list(TestFacts.BY_ID).expect(200);
        sales.insert("(1, 7, '2024-01-15', null), (2, 7, '2024-02-15', null)");
        Consumer<List<String>> assertCities = cities -> {
            sales.follow();
            assertThat(sales.cities()).isEqualTo(cities);
            targets.forEach(TestTarget::assertFollows);
        };
        assertCities.accept(List.of("Bombay", "Bombay"));

        JsonNode rename = towns.load("2024-02-01", "id,name", "1,Mumbai");
        assertCities.accept(List.of("Bombay", "Mumbai"));
        towns.revert(rename);
        assertCities.accept(List.of("Bombay", "Bombay"));
        towns.redefine("", "id:integer, name>title", "").expect(200);
        towns.load("2024-01-10", "id,title", "1,Mumbai");
        assertCities.accept(List.of("Mumbai", "Mumbai"));

        towns.api().post("/members/1/erase").ok();
        for (TestTarget target : targets) {
            target.assertFollows();
            assertThat(target.column("select city from $table where id = 7")).containsOnlyNulls();
        }
    }
}
