package dev.hindsight.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** Parents, hierarchies and several feeds. */
@Slow
class StarPagesTest {

    @RegisterExtension
    final Tab tab = new Tab();

    private final TestService service = TestService.shared();

    @Test
    void aMemberLeadsToItsParentAndAParentsPreviewNamesItsFollowers() {
        TestDimension cities = TestDimension.cities();
        TestDimension shops = TestDimension.childOf(cities, "city=up.city");
        cities.full("2024-01-01", "id,city", "1,Oslo");
        shops.load("2024-01-01", "id,parent", "7,1", "8,2");
        JsonNode renamed = cities.full("2024-02-01", "id,city", "1,Bern");

        open(shops, "orphans");
        tab.expectRows("Orphans", "8 | 2");

        open(shops, "member?key=7");
        assertThat(tab.page().locator(".timeline .said").last()).hasText("load " + renamed.get("id") + "city Bern");
        tab.table("Versions").locator("a.key").last().click();
        tab.expectAddressToEndIn(cities.name() + "/member?key=1");

        tab.link("Load a file").click();
        tab.choose("2024-03-01.csv", "id,city\n1,Rome\n");
        tab.expectRows("Followers", shops.name() + " | 1 updated | 1 added, 1 changed, 0 removed");
    }

    @Test
    void aHierarchyIsATreeOnEachDayAndLosesNoCircle() {
        TestDimension staff = TestDimension.declare(
                "id:integer, parent:integer, name",
                "'references': [{'name': 'up', 'dimension': '$name', 'columns': ['parent']}]");
        staff.load("2024-01-01", "id,parent,name", "1,,Chief", "2,1,Lead", "3,2,Clerk");
        staff.load("2024-03-01", "id,parent,name", "3,1,Clerk", "4,5,Left", "5,4,Right");

        open(staff, "hierarchy?asOf=2024-02-01");
        assertThat(tab.page().locator(".tree ul ul ul li")).hasText("3Clerk");

        tab.field("At the close of, or now").fill("2024-03-01");
        assertThat(tab.page().locator(".tree ul ul li")).hasText(new String[] {"2Lead", "3Clerk", "5Right"});
        assertThat(tab.page().locator(".tree summary"))
                .hasText(new String[] {"1Chief2 below", "4Leftin a circle1 below"});
    }

    @Test
    void aMemberTellsWhichFeedWonAndWhy() {
        TestDimension shops =
                TestDimension.declare("id:integer, city, owner", "'feeds': [{'name': 'crm'}, {'name': 'web'}]");
        shops.post("feed=crm&effectiveAt=2024-01-01", "id,city,owner", "1,Oslo,")
                .expect(201);
        shops.post("feed=web&effectiveAt=2024-01-01", "id,city,owner", "1,Olso,Fjord Foods")
                .expect(201);

        open(shops, "member?key=1");

        tab.expectRows(
                "Feeds of the values",
                "city | Oslo | crm | It comes before web.",
                "owner | Fjord Foods | web | There is no value from crm, which would come first.");
    }

    private void open(TestDimension dimension, String page) {
        tab.open(service, "dimensions/" + dimension.name() + "/" + page);
    }
}
