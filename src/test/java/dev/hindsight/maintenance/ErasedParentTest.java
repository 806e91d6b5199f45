package dev.hindsight.maintenance;

import static dev.hindsight.testing.TestDimension.childOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.TestDimension;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** An erasure in a parent finds its values in followers, however they got them, and leaves other values alone. */
class ErasedParentTest {

    private final TestDimension person = TestDimension.declare("id:integer, name", "");

    @Test
    void aFollowerThatOnceHadALetterCaseKeepsNothing() {
        TestDimension account = childOf(person, "label=up.name");
        account.api()
                .put("", """
                {"key": ["id"], "grain": "day", %s, "columns": [{"name": "id", "type": "integer"},
                 {"name": "parent", "type": "integer"}, {"name": "label", "from": "up.name", "letterCase": "upper"}]}
                """.formatted(person.asParent().replace('\'', '"')))
                .ok();
        person.load("2024-01-01", "id,name", "1,Ada");
        JsonNode loaded = account.load("2024-01-01", "id,parent", "7,1");
        account.redefine("?allowLoss=true", "id:integer, parent:integer, label=up.name", person.asParent())
                .ok();

        person.api().post("/members/1/erase").ok();

        assertThat(versionsAfter(account, loaded)).containsExactly("7 1 null 2024-01-01 9999-12-31");
    }

    @Test
    void aGrandchildKeepsNothingAfterItsParentStoppedFollowing() {
        TestDimension account = childOf(person, "label=up.name");
        TestDimension card = childOf(account, "label=up.label");
        person.load("2024-01-01", "id,name", "1,Ada");
        account.load("2024-01-01", "id,parent", "7,1");
        JsonNode loaded = card.load("2024-01-01", "id,parent", "9,7");
        account.redefine("?allowLoss=true", "id:integer, parent:integer, label", "")
                .ok();

        person.api().post("/members/1/erase").ok();

        assertThat(versionsAfter(card, loaded)).containsExactly("9 7 null 2024-01-01 9999-12-31");
    }

    @Test
    void theChildOfADuplicateThatWasErasedFirstKeepsNothingOfTheSurvivor() {
        TestDimension account = childOf(person, "label=up.name");
        person.load("2024-01-01", "id,name", "1,Ada");
        person.merge("2024-01-01", "id,_into_id", "2,1");
        JsonNode loaded = account.load("2024-01-01", "id,parent", "7,2", "8,1");

        person.api().post("/members/2/erase?withMerged=false").ok();
        assertThat(account.history()).contains("8 1 Ada 2024-01-01 9999-12-31");
        person.api().post("/members/1/erase").ok();

        assertThat(versionsAfter(account, loaded))
                .containsExactly("7 2 null 2024-01-01 9999-12-31", "8 1 null 2024-01-01 9999-12-31");
    }

    @Test
    void whatAFeedSaidOfAnotherParentStaysThoughItSaidTheSameOfTheErasedOne() {
        TestDimension account = TestDimension.declare("id:integer", person.asParent() + """
        , 'columns': [{'name': 'id', 'type': 'integer'}, {'name': 'parent', 'type': 'integer'},
                      {'name': 'label', 'from': 'up.name', 'feeds': ['main']}]
        """);
        account.load("2024-01-01", "id,parent,label", "7,1,Smith", "8,1,Jones");
        account.load("2024-02-01", "id,parent,label", "8,2,Smith");

        person.api().post("/members/1/erase?evenIfUnknown=true").ok();

        assertThat(account.history())
                .containsExactly(
                        "7 1 null 2024-01-01 9999-12-31",
                        "8 1 null 2024-01-01 2024-02-01",
                        "8 2 Smith 2024-02-01 9999-12-31");
    }

    @Test
    void aMemberWhoseParentSharesOnlyAPartOfTheErasedKeyKeepsItsValues() {
        TestDimension shop = TestDimension.declare("region, id:integer, city", "'key': ['region', 'id']");
        TestDimension till = TestDimension.declare("id:integer", """
        'references': [{'name': 'up', 'dimension': '%s', 'columns': ['region', 'shop']}],
        'columns': [{'name': 'id', 'type': 'integer'}, {'name': 'region', 'scdType': 1},
                    {'name': 'shop', 'type': 'integer'}, {'name': 'city', 'from': 'up.city', 'feeds': ['main']}]
        """.formatted(shop.name()));
        shop.load("2024-01-01", "region,id,city", "north,1,Oslo");
        till.load("2024-01-01", "id,region,shop,city", "7,south,2,Oslo");
        till.load("2024-02-01", "id,region", "7,north");

        shop.api().post("/members/north,1/erase").ok();

        assertThat(till.history()).containsExactly("7 north 2 Oslo 2024-01-01 9999-12-31");
    }

    @Test
    void aFollowerWithAHorizonKeepsItsStart() {
        TestDimension account = childOf(person, "label=up.name");
        person.load("2024-01-01", "id,name", "1,Ada");
        account.load("2024-01-01", "id,parent", "7,1");
        account.api()
                .post("/forget?before=2024-03-01&confirm=" + account.name())
                .ok();

        person.api().post("/members/1/erase").ok();

        assertThat(account.history()).containsExactly("7 1 null 2024-01-01 9999-12-31");
    }

    private static List<String> versionsAfter(TestDimension dimension, JsonNode load) {
        return dimension.table("/versions?revision=" + load.get("revision"));
    }
}
