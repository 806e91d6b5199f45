package dev.hindsight.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.TestDimension;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ForgettingTest {

    @Test
    void whatHadEndedGoesFromEveryTableAndTheRestStaysAsItWas() {
        TestDimension d = TestDimension.declare("id:integer, city:text:6, mail:text:1, born:text:0", "");
        JsonNode first =
                d.full("2024-01-01", "id,city,mail,born", "1,Hidden,hidden@example.org,1970", "2,Rome,,", "3,Hidden,,");
        d.full("2024-02-01", "id,city,mail,born", "1,Oslo,new@example.org,1971", "2,Rome,,");
        JsonNode last = d.full("2024-05-01", "id,city,mail,born", "1,Bern,new@example.org,1971", "2,Rome,,");
        List<JsonNode> inMay = d.items("/members?asOf=2024-05-01");
        List<Long> keys = d.keys();

        JsonNode planned = d.api().post("/forget?before=2024-03-01&dryRun=true").ok();
        assertThat(d.keys()).isEqualTo(keys);
        JsonNode done = forget(d, "2024-03-01");

        assertThat(List.of(planned.get("members"), planned.get("versions"), done.get("members"), done.get("versions"))
                        .toString())
                .isEqualTo("[1, 2, 1, 2]");
        assertThat(d.items("/members?asOf=2024-05-01")).isEqualTo(inMay);
        assertThat(d.keys()).isEqualTo(keys.subList(1, 4));
        assertThat(stored(d)).doesNotContainIgnoringCase("hidden");
        assertThat(d.api()
                        .get("/versions/" + keys.get(0))
                        .ok()
                        .get("surrogateKey")
                        .longValue())
                .isEqualTo(keys.get(1));
        d.api().get("/versions/" + keys.get(4)).refused(ErrorCode.GONE);
        d.api().post("/loads/" + first.get("id") + "/revert").refused(ErrorCode.FORGOTTEN, "2024-03-01");

        d.revert(last);
        d.full("2024-04-01", "id,city,mail,born", "1,Waco,new@example.org,1972", "3,Lima,,");
        assertThat(d.history())
                .containsExactly(
                        "1 Oslo new@example.org 1970 2024-02-01 2024-04-01",
                                "1 Waco new@example.org 1970 2024-04-01 9999-12-31",
                        "2 Rome null null 2024-01-01 2024-04-01", "3 Lima null null 2024-04-01 9999-12-31");
        assertThat(d.isConsistent()).isTrue();
    }

    @Test
    void eachLaterStepFindsWhatExpiresInIt() {
        TestDimension d = TestDimension.declare("id:integer, city, mail:text:1", "");
        d.load("2024-01-01", "id,city,mail", "1,Oslo,a", "2,Hidden,", "3,Rome,hidden");
        forget(d, "2024-01-15");
        d.load("2024-02-01", "id,city", "2,Bern");
        d.load("2024-03-01", "id,mail", "3,shown");

        assertThat(forget(d, "2024-02-01").get("versions").intValue()).isEqualTo(1);
        assertThat(stored(d)).doesNotContain("Hidden").contains("hidden");
        forget(d, "2024-03-02");

        assertThat(stored(d)).doesNotContainIgnoringCase("hidden");
        assertThat(d.history())
                .containsExactly(
                        "1 Oslo a 2024-01-01 9999-12-31",
                        "2 Bern null 2024-02-01 9999-12-31",
                        "3 Rome shown 2024-01-01 9999-12-31");
        assertThat(d.isConsistent()).isTrue();
    }

    @Test
    void aLaterStepFindsAnOverwriteThatADistantExtractDatesBeforeIt() {
        TestDimension d = TestDimension.declare("id:integer, mail:text:3", "");
        d.full("2024-01-01", "id,mail,_effective_at", "1,Hidden,2024-01-01", "2,Kept,2024-01-01");
        forget(d, "2024-01-15");
        d.full("2024-06-01", "id,mail,_effective_at", "1,Hidden,2024-01-01", "2,Kept,2024-01-01");
        d.full("2024-07-01", "id,mail,_effective_at", "1,new,2024-02-01", "2,new,2024-04-01");

        forget(d, "2024-03-01");
        assertThat(stored(d)).doesNotContain("Hidden").contains("Kept");

        forget(d, "2024-05-01");
        assertThat(stored(d)).doesNotContain("Kept");
    }

    @Test
    void aLaterStepFindsARowThatOnlyARevertedExtractRepeated() {
        TestDimension d = TestDimension.cities();
        d.full("2024-01-01", "id,city", "1,Hidden");
        d.load("2024-01-10", "id,city", "1,Oslo");
        d.revert(d.full("2024-03-01", "id,city", "1,Hidden"));

        forget(d, "2024-02-01");
        forget(d, "2024-04-01");

        assertThat(stored(d)).doesNotContain("Hidden");
    }

    @ParameterizedTest
    @CsvSource({"'2,,true', false", "'2,Hidden,false', true"})
    void theStepThatPassesTheLastExtractFindsWhatItOnlyRepeated(String row, boolean areReverted) {
        TestDimension d = TestDimension.cities();
        JsonNode first = d.full("2024-01-01", "id,city,_deleted", "1,Oslo,false", row);
        JsonNode last = d.full("2024-03-01", "id,city,_deleted", "1,Oslo,false", row);
        if (areReverted) {
            d.revert(last);
            d.revert(first);
        }

        forget(d, "2024-02-01");
        forget(d, "2024-04-01");

        assertThat(d.query("select count(distinct member_key) from $store_journal"))
                .containsExactly(areReverted ? "0" : "1");
        assertThat(stored(d)).doesNotContain("Hidden");
    }

    @Test
    void aLaterStepFindsARowThatTheNextExtractLacksThoughThatIsReverted() {
        TestDimension d = TestDimension.cities();
        JsonNode first = d.full("2024-01-01", "id,city", "1,Oslo", "2,Hidden");
        d.revert(d.full("2024-03-01", "id,city", "1,Oslo", "2,Hidden"));
        d.revert(first);
        d.revert(d.full("2024-05-01", "id,city", "1,Oslo"));

        forget(d, "2024-02-01");
        forget(d, "2024-04-01");

        assertThat(stored(d)).doesNotContain("Hidden");
    }

    @Test
    void aLaterStepFindsARevertedCorrectionThatBeganAtTheHorizon() {
        TestDimension d = TestDimension.cities();
        d.load("2024-01-01", "id,city", "1,Rome");
        d.load("2024-01-10", "id,city", "1,Oslo");
        d.load("2024-06-01", "id,city", "1,Oslo");
        JsonNode correction = d.post(
                        "mode=correction&effectiveAt=2024-02-01", "id,city,_valid_to", "1,Hidden,9999-12-31")
                .expect(201)
                .json();
        forget(d, "2024-02-01");
        d.revert(correction);

        forget(d, "2024-04-01");

        assertThat(stored(d)).doesNotContain("Hidden");
        assertThat(d.table("/members")).containsExactly("1 Oslo 2024-02-01 9999-12-31");
    }

    @Test
    void aForgottenChangeStillDatesARowThoughASnapshotHasAHigherSequence() {
        TestDimension d = TestDimension.cities();
        d.load("2024-03-01", "id,_deleted,_sequence", "1,true,1:3");
        d.load("2024-01-01", "id,city,_effective_at,_sequence", "1,Rome,2024-01-05,11:21");
        d.load("2024-01-01", "id,city,_effective_at,_sequence", "1,Rome,2024-01-01,20@2");
        d.load("2024-02-01", "id,city", "1,Oslo");

        forget(d, "2024-02-01");

        assertThat(d.history()).containsExactly("1 Oslo 2024-02-01 9999-12-31");
    }

    @Test
    void aLaterStepFindsTheRevertedExtractOfAFeedThatWasRemoved() {
        TestDimension d = TestDimension.declare("id:integer, city", "'feeds': [{'name': 'main'}, {'name': 'trial'}]");
        d.revert(d.post("feed=trial&mode=full&effectiveAt=2024-02-01", "id,city", "1,Hidden")
                .expect(201)
                .json());
        d.redefine("", "id:integer, city", "'feeds': [{'name': 'main'}]").ok();
        forget(d, "2024-01-01");

        forget(d, "2024-03-01");

        assertThat(stored(d)).doesNotContain("Hidden");
    }

    @Test
    void aParentWithNothingToForgetLeavesItsChildrensOldRevisionsAlone() {
        TestDimension category = TestDimension.declare("id:integer, name", "");
        TestDimension product = TestDimension.childOf(category, "label=up.name:text:1");
        category.load("2024-01-01", "id,name", "1,Toys", "2,Games");
        JsonNode first = product.load("2024-04-01", "id,parent", "7,1");
        product.load("2024-05-01", "id,parent", "7,2");

        forget(category, "2024-03-01");

        assertThat(product.table("/versions?revision=" + first.get("revision")))
                .containsExactly("7 1 Toys 2024-04-01 9999-12-31");
    }

    @ParameterizedTest
    @CsvSource({
        "date, timestamp, 2020-01-01",
        "date, text, 2020-01-01",
        "integer, decimal, 100",
        "text, json, Toys",
        "json, text, [1]"
    })
    void wideningAFollowedColumnLeavesTheStartOfAVersionThatReachesOverTheHorizon(
            String type, String wider, String value) {
        TestDimension category = TestDimension.declare("id:integer, note:" + type, "");
        TestDimension product = TestDimension.childOf(category, "note=up.note");
        category.load("2024-01-01", "id,note", "1," + value);
        product.load("2024-01-01", "id,parent", "7,1");
        forget(product, "2024-03-01");

        category.redefine("", "id:integer, note:" + wider, "").ok();

        assertThat(product.history()).singleElement().asString().endsWith("2024-01-01 9999-12-31");
    }

    @Test
    void aFollowersLaterStepFindsAVersionThatItsParentTookBack() {
        TestDimension category = TestDimension.declare("id:integer, name", "");
        TestDimension product = TestDimension.childOf(category, "label=up.name");
        category.load("2024-01-01", "id,name", "1,Toys");
        product.load("2024-01-01", "id,parent", "1,1");
        forget(product, "2024-02-01");
        category.revert(category.load("2024-03-01", "id,name", "1,Hidden"));

        forget(product, "2024-04-01");

        assertThat(stored(product)).doesNotContain("Hidden");
    }

    @Test
    void anExtractThatAnOwnTimeOutrankedSaysNothingAfterwards() {
        TestDimension d = TestDimension.cities();
        d.full("2024-01-01", "id,city,_effective_at", "1,Hidden,2024-01-01");
        d.full("2024-04-01", "id,city,_effective_at", "1,Hidden,2024-01-01");
        JsonNode dating = d.full("2024-05-01", "id,city,_effective_at", "1,Oslo,2024-02-01");

        forget(d, "2024-03-01");
        d.full("2024-06-01", "id,city,_effective_at", "1,Oslo,2024-02-01", "2,Rome,2020-01-01");

        assertThat(d.history()).containsExactly("1 Oslo 2024-02-01 9999-12-31", "2 Rome 2024-03-01 9999-12-31");
        assertThat(stored(d)).doesNotContain("Hidden");
        assertThat(d.isConsistent()).isTrue();
        d.api().post("/loads/" + dating.get("id") + "/revert").refused(ErrorCode.FORGOTTEN);
    }

    @Test
    void aFollowerLosesWhatItsParentForgetsAndGainsNothingBeforeItsOwnHorizon() {
        TestDimension category = TestDimension.declare("id:integer, name", "");
        TestDimension product = TestDimension.childOf(category, "label=up.name");
        category.load("2024-01-01", "id,name", "1,Hidden");
        product.load("2024-01-01", "id,parent", "1,1");
        category.load("2024-02-01", "id,name", "1,Toys");

        forget(category, "2024-03-01");
        assertThat(stored(product)).doesNotContain("Hidden");
        forget(product, "2024-05-01");
        List<Long> keys = product.keys();
        assertThat(product.history()).containsExactly("1 1 Toys 2024-02-01 9999-12-31");

        JsonNode late = category.load("2024-04-01", "id,name", "1,Games");
        assertThat(product.history()).containsExactly("1 1 Games 2024-05-01 9999-12-31");
        category.revert(late);
        assertThat(product.history()).containsExactly("1 1 Toys 2024-02-01 9999-12-31");
        assertThat(product.keys()).isEqualTo(keys);
    }

    @Test
    void aParentsOverwriteLeavesAFollowersKeyAndStartAloneAfterItsHorizon() {
        TestDimension category = TestDimension.declare("id:integer, name:text:1, floor", "");
        TestDimension product = TestDimension.childOf(category, "label=up.name");
        category.load("2024-01-01", "id,name,floor", "1,Tyos,1");
        category.load("2024-02-01", "id,floor", "1,2");
        product.load("2024-01-01", "id,parent", "1,1");
        forget(product, "2024-03-01");

        category.load("2024-04-01", "id,name", "1,Toys");
        product.redefine("", "id:integer, parent:integer, label=up.name, floor=up.floor", category.asParent())
                .ok();
        forget(product, "2024-05-01");

        assertThat(product.history()).containsExactly("1 1 Toys 2 2024-01-01 9999-12-31");
        assertThat(product.keys()).containsExactly(1L);
    }

    private static JsonNode forget(TestDimension d, String before) {
        return d.api().post("/forget?before=" + before + "&confirm=" + d.name()).ok();
    }

    private static String stored(TestDimension d) {
        return d.query("""
                select encode(statement, 'escape') from $store_journal union all select stored::text from $store_version stored
                union all select stored::text from $store_past stored union all select stored::text from $store_overwrite stored
                """).toString();
    }
}
