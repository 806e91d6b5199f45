package dev.hindsight.relations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The view {@code <name>_hierarchy}. */
class HierarchyViewTest {

    static final String OWN_PARENT = "'references': [{'name': 'up', 'dimension': '$name', 'columns': ['parent']}]";

    private static final String COLUMNS = "id:integer, parent:integer, note";

    @Test
    void aRowLastsForAsLongAsTheAncestorStaysAtItsDepth() {
        TestDimension staff = TestDimension.declare(COLUMNS, OWN_PARENT);
        staff.load("2024-01-01", "id,parent", "1,", "2,1", "3,2", "4,1");
        staff.load("2024-02-01", "id,note", "1,new", "3,new");
        staff.load("2024-03-01", "id,parent", "3,4");
        staff.load("2024-04-01", "id,parent", "1,3");
        staff.load("2024-05-01", "id,_deleted", "4,true");

        assertThat(staff.query("select * from $view_hierarchy where id in (1, 3) order by id, depth, valid_from"))
                .containsExactly(
                        "up 1 1 0 2024-01-01 9999-12-31",
                        "up 1 3 1 2024-04-01 9999-12-31",
                        "up 1 4 2 2024-04-01 2024-05-01",
                        "up 3 3 0 2024-01-01 9999-12-31",
                        "up 3 2 1 2024-01-01 2024-03-01",
                        "up 3 4 1 2024-03-01 2024-05-01",
                        "up 3 1 2 2024-01-01 2024-05-01");
    }

    @Test
    void aParentThatIsNotValidIsFoundInItsGroup() {
        TestDimension staff = TestDimension.declare(COLUMNS, OWN_PARENT);
        staff.load("2024-01-01", "id,parent", "9,1", "1,", "2,", "3,");
        staff.load("2024-02-01", "id,_deleted", "1,true");
        staff.load("2024-03-01", "id,_deleted", "2,true");
        staff.load("2024-04-01", "id,parent", "4,");
        staff.merge("2024-05-01", "id,_into_id", "1,4", "2,4", "3,4");

        assertThat(staff.query(
                        "select ancestor_id, valid_from from $view_hierarchy where depth = 1 order by valid_from"))
                .containsExactly("1 2024-01-01", "2 2024-02-01", "3 2024-03-01", "4 2024-04-01");
    }

    /** The key that is named has no version, so only its encoding leads to the merge. */
    @ParameterizedTest
    @CsvSource({
        "text, Ünï, a, b",
        "integer, -9223372036854775808, -5, 7",
        "decimal, -0.0509, 1200, 0",
        "decimal, 1200, 0.05, -10",
        "decimal, 0, -1234567890.5, 10.01",
        "date, 1969-12-31, 2024-02-29, 2024-03-01",
        "timestamp, 1969-12-31T23:59:59.000001Z, 2024-02-29T00:00:00Z, 2024-03-01T00:00:00Z"
    })
    void keysOfEveryTypeLeadThroughMerges(String type, String merged, String survivor, String child) {
        for (boolean nullable : List.of(false, true)) {
            TestDimension d = TestDimension.declare("id", """
                    'key': ['flag', 'id'],
                    'columns': [{'name': 'id', 'type': '%1$s', 'nullable': %2$s}, {'name': 'flag', 'type': 'boolean', 'nullable': %2$s},
                                {'name': 'parent', 'type': '%1$s'}, {'name': 'parent_flag', 'type': 'boolean'}],
                    'references': [{'name': 'up', 'dimension': '$name', 'columns': ['parent_flag', 'parent']}]
                    """.formatted(type, nullable));
            d.load(
                    "2024-01-01",
                    "flag,id,parent_flag,parent",
                    "true," + survivor + ",,",
                    "false," + child + ",false," + merged,
                    "true," + child + ",true," + survivor);
            d.merge("2024-02-01", "flag,id,_into_flag,_into_id", "false," + merged + ",true," + survivor);

            assertThat(d.query(
                            "select flag, ancestor_flag from $view_hierarchy where depth = 1 and id = '%s' and ancestor_id = '%s'"
                                    .formatted(child, survivor)))
                    .containsExactlyInAnyOrder("false true", "true true");
        }
    }

    @Test
    void itFollowsTheLetterCaseAType1ReferenceAndTheConventions() {
        TestDimension d = TestDimension.declare("id", OWN_PARENT + """
                , 'columns': [{'name': 'id', 'letterCase': 'upper'}, {'name': 'parent', 'scdType': 1}, {'name': 'note'}],
                'grain': 'second', 'validTo': 'inclusive', 'endOfTime': null, 'systemColumns': {'valid_to': 'until'}
                """);
        d.load("2024-01-01", "id,parent", "Straße,", "b,nobody");
        d.load("2024-02-01", "id,parent,note", "b,straße,new");
        d.load("2024-03-01", "id,_deleted", "STRASSE,true");

        assertThat(d.query("select ancestor_id, valid_from, until from $view_hierarchy where id = 'B' order by depth"))
                .containsExactly("B 2024-01-01T00:00:00Z null", "STRASSE 2024-01-01T00:00:00Z 2024-02-29T23:59:59Z");
    }

    @Test
    void itComesAndGoesWithTheReferencesAndKeepsItsGrants() {
        TestDimension staff = TestDimension.declare(COLUMNS, "");
        staff.load("2024-01-01", "id,parent", "1,", "2,1");
        staff.execute("create view public.$name_all as select id from $view");
        assertThat(hasView(staff)).isFalse();

        staff.redefine("", COLUMNS, OWN_PARENT).expect(200);
        staff.execute("create view public.$name_report as select depth from $view_hierarchy where depth = 1");
        staff.execute("grant select on $view_hierarchy to pg_monitor");
        String two = OWN_PARENT.replace("]}]", "]}, {'name': 'again', 'dimension': '$name', 'columns': ['parent']}]");
        staff.redefine("", "id>no:integer, parent:integer, note", two).expect(200);
        assertThat(staff.query("select * from public.$name_report")).containsExactly("1", "1");
        for (String query : List.of("", "?dryRun=true")) {
            staff.redefine(query, "no:integer, parent:integer, note", "")
                    .refused(ErrorCode.INCOMPATIBLE_DEFINITION, staff.name() + "_report");
        }

        staff.execute("drop view public.$name_report, public.$name_all");
        staff.redefine("?allowLoss=true", "no:integer, parent:integer", two).expect(200);
        assertThat(staff.query("""
                select reference, no, ancestor_no, has_table_privilege('pg_monitor', '$view_hierarchy', 'select')
                from $view_hierarchy where depth = 1 order by 1
                """)).containsExactly("again 2 1 true", "up 2 1 true");

        staff.execute("create view public.$name_all as select no from $view");
        staff.redefine("", "no:integer, parent:integer", "").expect(200);
        assertThat(hasView(staff)).isFalse();
    }

    @Test
    void anEmptyDimensionMayTakeAnotherKey() {
        TestDimension staff = TestDimension.declare("id:integer, no:integer, parent:integer", OWN_PARENT);
        staff.redefine("", "id:integer, no:integer, parent:integer", OWN_PARENT + ", 'key': ['no']")
                .expect(200);
        staff.load("2024-01-01", "no,parent", "1,", "2,1");

        assertThat(staff.query("select * from $view_hierarchy where no = 2 and ancestor_no = 1"))
                .containsExactly("up 2 1 1 2024-01-01 9999-12-31");
    }

    @Test
    void twoColumnsOfOneNameAreRefused() {
        Api dimensions = TestService.shared().api().under("/api/v1/dimensions/");
        TestDimension flat = TestDimension.declare("depth:integer, parent:integer", "");
        String name = flat.name() + "_x";
        for (String query : List.of("", "?dryRun=true")) {
            flat.redefine(query, "depth:integer, parent:integer", OWN_PARENT)
                    .refused(ErrorCode.INVALID_DEFINITION, "two columns named depth");
            dimensions
                    .put(name + query, TestDimension.definition("reference, parent", OWN_PARENT.replace("$name", name)))
                    .refused(ErrorCode.INVALID_DEFINITION, "two columns named reference");
        }
    }

    @Test
    void aDimensionThatHasTheViewsNameKeepsIt() {
        Api dimensions = TestService.shared().api().under("/api/v1/dimensions/");
        TestDimension staff = TestDimension.declare(COLUMNS, "");
        String taken = staff.name() + "_hierarchy";
        dimensions.put(taken, TestDimension.definition("level", "")).expect(201);

        staff.redefine("", COLUMNS, OWN_PARENT).expect(200);
        staff.redefine("?allowLoss=true", "id:integer, parent:integer", OWN_PARENT)
                .expect(200);
        assertThat(staff.query("select level from $view_hierarchy")).isEmpty();

        dimensions.delete(taken + "?confirm=" + taken).expect(204);
        staff.redefine("", COLUMNS, OWN_PARENT).expect(200);
        assertThat(staff.query("select depth from $view_hierarchy")).isEmpty();
        dimensions
                .put(taken, TestDimension.definition("level", ""))
                .refused(ErrorCode.INVALID_DEFINITION, "beside the dimension " + staff.name() + ",");

        staff.api().delete("?confirm=" + staff.name()).expect(204);
        dimensions.put(taken, TestDimension.definition("level", "")).expect(201);
        dimensions
                .put(staff.name(), TestDimension.definition(COLUMNS, OWN_PARENT.replace("$name", staff.name())))
                .refused(ErrorCode.INVALID_DEFINITION, "beside the dimension " + taken + ",");
    }

    @Test
    void itWorksInQueriesOfAnyShape() {
        TestDimension staff = TestDimension.declare(COLUMNS, OWN_PARENT);
        staff.load("2024-01-01", "id,parent,note", "1,,top", "2,1,");
        staff.execute("create table public.$name_facts as select 2::bigint as id");

        for (String query : List.of(
                "select boss.note from $view_hierarchy way join $view_current boss on boss.id = ancestor_id where depth = 1",
                "select 'top' from public.$name_facts left join $view_hierarchy using (id) where depth = 1",
                "select note from $view where id in (select ancestor_id from $view_hierarchy where depth = 1)")) {
            assertThat(staff.query(query)).as(query).containsExactly("top");
        }
    }

    private static boolean hasView(TestDimension dimension) {
        return !dimension
                .query("select 1 where to_regclass('$view_hierarchy') is not null")
                .isEmpty();
    }
}
