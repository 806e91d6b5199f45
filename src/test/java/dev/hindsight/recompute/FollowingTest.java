package dev.hindsight.recompute;

import static dev.hindsight.testing.TestDimension.childOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.TestDimension;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class FollowingTest {

    private static final String OWN_MANAGER =
            "'references': [{'name': 'up', 'dimension': '$name', 'columns': ['parent']}]";

    private final TestDimension category = TestDimension.declare("id:integer, name, note", "");

    @Test
    void aColumnThatFollowsAKeyGetsThatOfAnInferredParent() {
        TestDimension store = TestDimension.cities();
        TestDimension till = TestDimension.childOf(store, "store=up.id");
        till.load("2024-02-01", "id,parent", "1,7");

        store.api()
                .post("/lookups?onMissing=infer&asOf=2024-01-01", List.of(Map.of("id", 7)))
                .ok();

        assertThat(till.history()).containsExactly("1 7 7 2024-02-01 9999-12-31");
        assertThat(till.isConsistent()).isTrue();
    }

    @Test
    void aRenameOpensAVersionOfEachChildAndItsRevertGivesEveryKeyBack() {
        TestDimension product = childOf(category, "label=up.name");
        TestDimension offer = childOf(product, "label=up.label");
        offer.load("2024-01-01", "id,parent", "7,1");
        product.load("2024-01-01", "id,parent", "1,1", "2,9");
        product.load("2024-03-01", "id,parent", "1,2");
        category.load("2024-01-01", "id,name", "1,Toys", "2,Books");
        List<Long> keys = product.keys();

        JsonNode dryRun = category.post("dryRun=true&effectiveAt=2024-02-01", "id,name", "1,Games")
                .ok();
        assertThat(product.keys()).isEqualTo(keys);
        JsonNode rename = category.load("2024-02-01", "id,name", "1,Games");

        assertThat(product.history())
                .containsExactly(
                        "1 1 Toys 2024-01-01 2024-02-01",
                        "1 1 Games 2024-02-01 2024-03-01",
                        "1 2 Books 2024-03-01 9999-12-31",
                        "2 9 null 2024-01-01 9999-12-31");
        assertThat(offer.history()).hasSize(3);
        assertThat(followers(rename)).containsExactly(product.name() + " +1 ~2 -0", offer.name() + " +1 ~2 -0");
        assertThat(dryRun.get("followers")).isEqualTo(rename.get("followers"));
        assertThat(category.api().get("/loads/" + rename.get("id")).ok().get("followers"))
                .isEqualTo(rename.get("followers"));
        JsonNode revision = offer.items("/revisions").get(0);
        assertThat(List.of(
                        revision.get("cause").asString(),
                        revision.get("followed").asString(),
                        revision.get("loadId")))
                .containsExactly("follow", category.name(), rename.get("id"));

        JsonNode planned = category.api()
                .post("/loads/" + rename.get("id") + "/revert?dryRun=true")
                .ok();
        assertThat(followers(category.revert(rename)))
                .isEqualTo(followers(planned))
                .contains(product.name() + " +0 ~2 -1");
        assertThat(product.keys()).isEqualTo(keys);
    }

    @Test
    void aChangeThatNobodyFollowsMakesNoRevisionOfAChild() {
        TestDimension product = childOf(category, "label=up.name");
        category.load("2024-01-01", "id,name", "1,Toys");
        product.load("2024-01-01", "id,parent", "1,1");

        assertThat(followers(category.load("2024-02-01", "id,note", "1,new"))).isEmpty();
        assertThat(product.items("/revisions")).hasSize(2);
    }

    @Test
    void aChildsLoadSeesWhatItsParentDoesLater() {
        TestDimension product = childOf(category, "price, label=up.name");
        category.load("2024-01-01", "id,name", "1,Toys");
        category.load("2024-04-01", "id,name", "1,Games");
        product.load("2024-01-01", "id,parent,price", "1,1,5");
        product.load("2024-02-01", "id,price", "1,6");
        product.load("2024-05-01", "id,price", "1,7");

        assertThat(product.history())
                .containsExactly(
                        "1 1 5 Toys 2024-01-01 2024-02-01", "1 1 6 Toys 2024-02-01 2024-04-01",
                        "1 1 6 Games 2024-04-01 2024-05-01", "1 1 7 Games 2024-05-01 9999-12-31");
    }

    @Test
    void aType1ReferenceGivesTheLatestParentForAllTime() {
        TestDimension product =
                TestDimension.declare("id:integer, parent:integer:1, label=up.name", category.asParent());
        category.load("2024-01-01", "id,name", "1,Toys", "2,Books");
        product.load("2024-01-01", "id,parent", "1,1");
        product.load("2024-03-01", "id,parent", "1,2");
        category.load("2024-02-01", "id,name", "2,Novels");

        assertThat(product.history())
                .containsExactly("1 2 Books 2024-01-01 2024-02-01", "1 2 Novels 2024-02-01 9999-12-31");
    }

    @Test
    void aParentsChangesAreCutDownToTheChildsDays() {
        TestDimension bySecond = TestDimension.declare("id:integer, name", "'grain': 'second'");
        TestDimension product = TestDimension.declare(
                "id:integer, parent:integer, label=up.name", bySecond.asParent() + ", 'timeZone': 'Asia/Tokyo'");
        product.load("2024-01-01", "id,parent", "1,1");
        bySecond.load(
                "2024-03-01",
                "id,name,_effective_at",
                "1,Toys,2023-01-01T00:00:00Z",
                "1,Gmaes,2024-02-01T16:00:00Z",
                "1,Games,2024-02-02T09:00:00Z");

        assertThat(product.history())
                .containsExactly("1 1 Toys 2024-01-01 2024-02-02", "1 1 Games 2024-02-02 9999-12-31");
    }

    @Test
    void aMergedParentIsFoundThroughItsGroup() {
        TestDimension product = childOf(category, "label=up.name");
        product.load("2024-01-01", "id,parent", "1,1");
        category.load("2024-01-01", "id,name", "1,Toys");
        category.load("2024-02-01", "id,_deleted", "1,true");
        JsonNode early = category.merge("2024-02-01", "id,_into_id", "1,2");
        JsonNode planned = category.post("dryRun=true&effectiveAt=2024-01-01", "id,name", "2,Games")
                .ok();

        assertThat(followers(category.load("2024-01-01", "id,name", "2,Games")))
                .isEqualTo(followers(planned))
                .hasSize(1);
        assertThat(product.history())
                .containsExactly("1 1 Toys 2024-01-01 2024-02-01", "1 1 Games 2024-02-01 9999-12-31");
        assertThat(followers(category.post("dryRun=true&mode=merge", "id,_into_id", "1,")
                        .ok()))
                .containsExactly(product.name() + " +0 ~1 -0");
        assertThat(category.items("/merges")).hasSize(1);

        category.revert(early);
        assertThat(product.history())
                .containsExactly("1 1 Toys 2024-01-01 2024-02-01", "1 1 null 2024-02-01 9999-12-31");
    }

    @Test
    void aParentsLetterCaseAppliesToTheReference() {
        TestDimension country = TestDimension.declare(
                "code, name", "'columns': [{'name': 'code', 'letterCase': 'upper'}, {'name': 'name'}]");
        TestDimension shop = TestDimension.declare("id:integer, parent, label=up.name", country.asParent());
        shop.load("2024-01-01", "id,parent", "1,no", "2,Straße");
        country.load("2024-01-01", "code,name", "NO,Norway", "STRASSE,Street");

        assertThat(shop.history())
                .containsExactly("1 no Norway 2024-01-01 9999-12-31", "2 Straße Street 2024-01-01 9999-12-31");
        country.api().post("/members/NO/erase").ok();
        assertThat(shop.query("select count(*) from $store_past where value_3 = 'Norway'"))
                .containsExactly("0");
    }

    @Test
    void aMemberThatChangesWithItsManagerGetsOneVersionAndOneKey() {
        TestDimension staff = TestDimension.declare("id:integer, name, parent:integer, boss=up.name", OWN_MANAGER);
        staff.load("2024-01-01", "id,name,parent", "1,Al,2", "2,Bo,", "3,Cy,2");
        JsonNode planned = staff.post("dryRun=true&effectiveAt=2024-02-01", "id,name", "1,Alf", "2,Bob")
                .ok();
        JsonNode report = staff.load("2024-02-01", "id,name", "1,Alf", "2,Bob");

        assertThat(staff.table("/members"))
                .containsExactly(
                        "1 Alf 2 Bob 2024-02-01 9999-12-31",
                        "2 Bob null null 2024-02-01 9999-12-31",
                        "3 Cy 2 Bob 2024-02-01 9999-12-31");
        assertThat(staff.keys()).containsExactly(1L, 4L, 2L, 5L, 3L, 6L);
        assertThat(report.get("versions")).isEqualTo(planned.get("versions"));
        assertThat(followers(report)).isEmpty();
        assertThat(staff.isConsistent()).isTrue();

        staff.api().post("/members/2/erase").ok();
        assertThat(staff.history()).contains("3 Cy 2 null 2024-01-01 9999-12-31");
        assertThat(staff.table("/versions?revision=3").toString()).doesNotContain("Bo");
    }

    @Test
    void aRenameAndAWiderTypeCarryOver() {
        TestDimension sizes = TestDimension.declare("id:integer, size:integer", "");
        TestDimension product = childOf(sizes, "size=up.size");
        TestDimension offer = childOf(product, "size=up.size");
        sizes.load("2024-01-01", "id,size", "1,5");
        product.load("2024-01-01", "id,parent", "1,1");
        offer.load("2024-01-01", "id,parent", "1,1");

        JsonNode planned = sizes.redefine("?dryRun=true", "id:integer, size>width:text", "")
                .ok();
        assertThat(followers(
                        sizes.redefine("", "id:integer, size>width:text", "").ok()))
                .isEqualTo(followers(planned))
                .hasSize(2);
        sizes.load("2024-02-01", "id,width", "1,wide");

        JsonNode definition = product.api().get("").ok();
        assertThat(definition.at("/columns/2/from").asString()).isEqualTo("up.width");
        assertThat(offer.history()).containsExactly("1 1 5 2024-01-01 2024-02-01", "1 1 wide 2024-02-01 9999-12-31");
        assertThat(product.redefine("", "id:integer, parent:integer, size=up.size:integer", sizes.asParent())
                        .ok())
                .isEqualTo(definition);
    }

    @Test
    void followingIsAddedToADimensionWithHistoryLikeAnyChange() {
        TestDimension product = TestDimension.declare("id:integer, parent:integer", "");
        product.load("2024-01-01", "id,parent", "1,1");
        category.load("2024-01-01", "id,name", "1,Toys");
        category.load("2024-02-01", "id,name", "1,Games");
        String columns = "id:integer, parent:integer, label=up.name";

        JsonNode planned =
                product.redefine("?dryRun=true", columns, category.asParent()).ok();
        assertThat(product.redefine("", columns, category.asParent()).ok().get("versions"))
                .isEqualTo(planned.get("versions"));

        assertThat(product.history())
                .containsExactly("1 1 Toys 2024-01-01 2024-02-01", "1 1 Games 2024-02-01 9999-12-31");
    }

    @Test
    void anErasureTakesOnlyTheErasedParentsValuesOutOfOldRevisions() {
        TestDimension product = childOf(category, "label=up.name::6");
        TestDimension offer = childOf(product, "label=up.label::1");
        category.load("2024-01-01", "id,name", "1,Secret", "2,Books");
        product.load("2024-01-01", "id,parent", "1,1");
        offer.load("2024-01-01", "id,parent", "1,1");
        product.load("2024-02-01", "id,parent", "1,2");
        category.load("2024-03-01", "id,name", "2,Novels");

        JsonNode planned = category.api().post("/members/1/erase?dryRun=true").ok();
        assertThat(product.history()).contains("1 1 Secret 2024-01-01 2024-02-01");
        assertThat(followers(category.api().post("/members/1/erase").ok()))
                .isEqualTo(followers(planned))
                .hasSize(2);

        for (TestDimension follower : List.of(product, offer)) {
            for (String table : List.of("version", "past", "overwrite")) {
                assertThat(follower.query("select stored::text from $store_" + table + " stored")
                                .toString())
                        .doesNotContain("Secret");
            }
            assertThat(follower.isConsistent()).isTrue();
        }
        assertThat(product.table("/versions?revision=3"))
                .containsExactly("1 1 null 2024-01-01 2024-02-01", "1 2 Books 2024-02-01 9999-12-31");
    }

    private static List<String> followers(JsonNode answer) {
        return answer.get("followers").values().stream()
                .map(follower -> "%s +%s ~%s -%s"
                        .formatted(
                                follower.get("dimension").asString(),
                                follower.at("/versions/added"),
                                follower.at("/versions/changed"),
                                follower.at("/versions/removed")))
                .toList();
    }
}
