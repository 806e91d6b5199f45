package dev.hindsight.maintenance;

import static dev.hindsight.testing.TestDimension.childOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.TestDimension;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** An erasure in a parent finds its values in followers whose link to it has changed since they got them. */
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

    private static List<String> versionsAfter(TestDimension dimension, JsonNode load) {
        return dimension.table("/versions?revision=" + load.get("revision"));
    }
}
