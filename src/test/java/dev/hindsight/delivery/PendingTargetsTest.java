package dev.hindsight.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.TestDimension;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** An erasure's receipt names the targets that it has yet to reach. */
class PendingTargetsTest {

    private final TestDimension city = TestTarget.cities();

    private List<String> pending(String path) {
        return city.api()
                .post(path)
                .ok()
                .get("pendingTargets")
                .valueStream()
                .map(JsonNode::asString)
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/members/1/erase", "/forget?before=2024-03-01&confirm=$name"})
    void theFailureOfAFollowersTargetKeepsNoValueThatTheParentHasLost(String request) {
        TestDimension shop = TestDimension.childOf(city, "city=up.city");
        city.load("2024-01-01", "id,city", "1,Hidden");
        city.load("2024-02-01", "id,city", "1,Oslo");
        shop.load("2024-01-01", "id,parent", "7,1");
        TestTarget target = TestTarget.declare(shop, TargetDatabase.POSTGRES, "history");
        target.assertFollows();
        target.execute(
                "create function $table_refuse() returns trigger language plpgsql as $$ begin raise 'Bad city \"Hidden\"'; end $$",
                "create trigger refuse before insert or update or delete on $table execute function $table_refuse()");
        shop.load("2024-01-01", "id,parent", "8,1");
        target.run();
        assertThat(target.report().toString()).contains("Hidden");

        city.api().post(request.replace("$name", city.name())).ok();

        assertThat(target.report().toString()).contains("refused a statement").doesNotContain("Hidden");
        target.run();
        assertThat(target.report().toString()).contains("refused a statement").doesNotContain("Hidden");
    }

    @Test
    void aTargetIsPendingUntilItHasRun() {
        TestDimension shop = TestDimension.childOf(city, "city=up.city");
        TestDimension depot = TestDimension.childOf(city, "city=up.city");
        city.load("2024-01-01", "id,city", "1,Oslo", "2,Rome");
        shop.load("2024-01-01", "id,parent", "7,1");
        depot.load("2024-01-01", "id,parent", "8,2", "9,2");
        List<TestTarget> targets = Stream.of(city, shop, depot)
                .map(dimension -> TestTarget.declare(dimension, TargetDatabase.POSTGRES, "history"))
                .toList();
        targets.forEach(TestTarget::assertFollows);
        depot.api().post("/members/9/erase").ok();
        String ofShop = shop.name() + "/history";

        assertThat(pending("/erasures?deletedBefore=2024-02-01")).isEmpty();
        assertThat(pending("/members/1/erase?dryRun=true")).containsExactly("history", ofShop);
        assertThat(pending("/members/1/erase")).containsExactly("history", ofShop);
        assertThat(pending("/members/1/erase")).containsExactly("history", ofShop);

        targets.get(0).assertFollows();
        city.load("2024-02-01", "id,city", "3,Bern");
        assertThat(pending("/members/1/erase")).containsExactly(ofShop);
        targets.get(1).assertFollows();
        assertThat(pending("/members/1/erase")).isEmpty();
    }
}
