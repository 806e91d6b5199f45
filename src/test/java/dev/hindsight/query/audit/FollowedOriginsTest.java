package dev.hindsight.query.audit;

import static dev.hindsight.testing.TestDimension.childOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.TestDimension;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class FollowedOriginsTest {

    private final TestDimension category = TestDimension.declare("id:integer, name, note", "");
    private final Map<Long, String> loads = new HashMap<>();

    @Test
    void anOriginNamesTheLoadOfTheParentOrGrandparentAndAMoveIsTheMembersOwn() {
        TestDimension product = childOf(category, "label=up.name, size");
        TestDimension offer = childOf(product, "shelf=up.label, size=up.size");
        call("categories", category.load("2024-01-01", "id,name", "1,Toys", "2,Books"));
        call("products", product.load("2024-01-01", "id,parent,size", "1,1,S"));
        call("offers", offer.load("2024-01-15", "id,parent", "1,1"));
        call("rename", category.load("2024-02-01", "id,name", "1,Games"));
        call("resize", product.load("2024-02-01", "id,size", "1,L"));
        call("move", product.load("2024-03-01", "id,parent", "1,2"));
        call("elsewhere", category.load("2024-04-01", "id,name", "1,Gifts"));
        call("closure", category.load("2024-05-01", "id,_deleted", "2,true"));
        call("end", offer.load("2024-06-01", "id,_deleted", "1,true"));
        call("too late", product.load("2024-07-01", "id,size", "1,M"));

        assertThat(origins(product, ""))
                .containsExactly(
                        "2024-01-01 new by products {parent:1,size:S} opens 1",
                        "2024-02-01 updated by resize {size:L} opens 2",
                        "2024-02-01 updated by rename via up {label:Games}",
                        "2024-03-01 updated by move {parent:2} opens 3",
                        "2024-05-01 deleted by closure via up {label:null} opens 4",
                        "2024-07-01 updated by too late {size:M} opens 5");
        assertThat(origins(offer, ""))
                .containsExactly(
                        "2024-01-15 new by offers {parent:1} opens 1",
                        "2024-02-01 updated by rename via up {shelf:Games} opens 2",
                        "2024-02-01 updated by resize via up {size:L}",
                        "2024-03-01 updated by move via up {shelf:Books} opens 3",
                        "2024-05-01 deleted by closure via up {shelf:null} opens 4",
                        "2024-06-01 deleted by end {} deletes 4");
        assertThat(offer.items("/members/1/origins").subList(0, 3))
                .extracting(origin -> origin.get("dimension").asString() + " "
                        + origin.get("feed").asString())
                .containsExactly(offer.name() + " main", category.name() + " main", product.name() + " main");
    }

    @Test
    void anOldRevisionHasTheParentAsItWasThen() {
        TestDimension product = childOf(category, "label=up.name");
        call("products", product.load("2024-01-01", "id,parent", "1,1"));
        JsonNode first = call("first", category.load("2024-02-01", "id,name", "1,Toys"));
        JsonNode then = product.items("/revisions").get(0);
        category.revert(first);
        call("second", category.load("2024-03-01", "id,name", "1,Games"));

        assertThat(origins(product, ""))
                .endsWith("2024-03-01 new by second via up {label:Games} opens 2")
                .hasSize(2);
        assertThat(origins(product, "?revision=" + then.get("revision")))
                .isEqualTo(origins(product, "?knownAt=" + then.get("madeAt").asString()))
                .endsWith("2024-02-01 new by first via up {label:Toys} opens 2")
                .hasSize(2);

        product.redefine("?allowLoss=true", "id:integer, parent:integer, label", "")
                .ok();
        product.api()
                .get("/members/1/origins?revision=" + then.get("revision"))
                .refused(ErrorCode.NOT_FOUND, "label", "no longer follows");
    }

    @Test
    void aMergeIsNamedWhereAnotherMemberStandsInForTheParent() {
        TestDimension product = childOf(category, "label=up.name");
        category.load("2024-01-01", "id,name", "1,Toys", "2,Games");
        product.load("2024-01-01", "id,parent", "1,1");
        category.load("2024-02-01", "id,_deleted", "1,true");
        call("merge", category.merge("2024-02-01", "id,_into_id", "1,2"));
        call("rename", category.load("2024-03-01", "id,name", "2,Play"));

        assertThat(origins(product, ""))
                .endsWith(
                        "2024-02-01 merged by merge via up {label:Games} opens 2",
                        "2024-03-01 updated by rename via up {label:Play} opens 3");
    }

    @Test
    void ofAParentsChangesInOneDayEachColumnHasItsLast() {
        TestDimension exact = TestDimension.declare("id:integer, name, note", "'grain': 'second'");
        TestDimension product = childOf(exact, "label=up.name, note=up.note");
        exact.load("2024-01-01", "id,name", "1,Toys");
        product.load("2024-01-01", "id,parent", "1,1");
        call("morning", exact.load("2024-02-01T08:00:00Z", "id,name,note", "1,Games,new"));
        call("noon", exact.load("2024-02-01T12:00:00Z", "id,name", "1,Play"));
        call("midnight", exact.load("2024-02-02T00:00:00Z", "id,name", "1,Gifts"));

        assertThat(origins(product, ""))
                .endsWith(
                        "2024-02-01 updated by noon via up {label:Play} opens 2",
                        "2024-02-01 updated by morning via up {note:new}",
                        "2024-02-02 updated by midnight via up {label:Gifts} opens 3");
    }

    @Test
    void membersMayBeEachOthersParents() {
        TestDimension staff = TestDimension.declare(
                "id:integer, parent:integer, name, boss=up.name",
                "'references': [{'name': 'up', 'dimension': '$name', 'columns': ['parent']}]");
        staff.load("2024-01-01", "id,parent,name", "1,2,Ada", "2,1,Bo");
        call("rename", staff.load("2024-02-01", "id,name", "2,Bob"));

        assertThat(origins(staff, "")).endsWith("2024-02-01 updated by rename via up {boss:Bob} opens 2");
    }

    @Test
    void aFeedIsCreditedOnlyWhereTheParentGivesNothing() {
        TestDimension product = TestDimension.declare("id", category.asParent() + """
                , 'columns': [{'name': 'id'}, {'name': 'parent', 'type': 'integer'},
                              {'name': 'label', 'from': 'up.name', 'feeds': ['main']}]""");
        call("flat", product.load("2024-01-01", "id,parent,label", "1,1,Old"));
        call("hidden", product.load("2024-02-01", "id,label", "1,Older"));
        call("parent", category.load("2024-02-01", "id,name", "1,Toys"));

        assertThat(product.keys())
                .extracting(key -> product.api()
                        .get("/versions/" + key + "/feeds")
                        .ok()
                        .get("feeds")
                        .has("label"))
                .containsExactly(true, false);
        assertThat(origins(product, ""))
                .endsWith(
                        "2024-02-01 updated by hidden {label:Older}",
                        "2024-02-01 new by parent via up {label:Toys} opens 2");
    }

    private JsonNode call(String name, JsonNode report) {
        loads.put(report.get("id").asLong(), name);
        return report;
    }

    private List<String> origins(TestDimension dimension, String query) {
        return dimension.api().get("/members/1/origins" + query).items().stream()
                .map(origin -> "%s %s by %s%s %s%s%s"
                        .formatted(
                                origin.get("from").asString(),
                                origin.get("change").asString(),
                                loads.get(origin.get("loadId").asLong(-1)),
                                part(origin, "reference", "via"),
                                origin.get("attributes").toString().replace("\"", ""),
                                part(origin, "opens", "opens"),
                                part(origin, "deletes", "deletes")))
                .toList();
    }

    private static String part(JsonNode origin, String field, String word) {
        return origin.hasNonNull(field) ? " " + word + " " + origin.get(field).asString() : "";
    }
}
