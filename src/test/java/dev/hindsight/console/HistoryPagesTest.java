package dev.hindsight.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestService;
import java.io.IOException;
import java.time.LocalDate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Slow
class HistoryPagesTest {

    @RegisterExtension
    final Tab tab = new Tab();

    private final TestService service = TestService.shared();

    @Test
    void theKeyboardMovesThroughTimeAndTheAddressFollows() throws IOException {
        Fixture shops = shops();
        shops.load("full", "2024-03-01", "id,city\n1,Oslo\n2,Rome\n");
        shops.load("full", "2024-03-03", "id,city\n1,Bergen\n3,Graz\n");
        tab.open(service, shops.page("members"));
        tab.expectRows("Members", "1 | Bergen | 2 | 2024-03-03 | open", "3 | Graz");

        tab.field("Day").press("Home");
        tab.field("Day").press("ArrowRight");
        tab.expectAddressToEndIn("?asOf=2024-03-02");
        tab.expectRows("Members", "1 | Oslo | 1 | 2024-03-01 | 2024-03-03", "2 | Rome");

        tab.field("Column").selectOption("city");
        tab.field("Value").fill("om");
        tab.field("Value").press("Enter");
        tab.expectRows("Members", "2 | Rome");
        tab.page().reload();
        tab.expectRows("Members", "2 | Rome");
        assertThat(tab.download()).startsWith("id,city,").contains("2,Rome").doesNotContain("Oslo");

        tab.button("Remove city contains om, in this letter case").press("Enter");
        tab.field("As of").fill("2024-03-03");
        tab.expectRows("Members", "1 | Bergen", "3 | Graz");

        tab.link("Compare").press("Enter");
        tab.expectRows("Differences", "updated | 1 | Oslo → Bergen", "deleted | 2 | Rome", "new | 3 | Graz");
        assertThat(tab.field("From the close of")).hasValue("2024-03-01");
        assertThat(tab.tiles("Members")).hasText(new String[] {"1 new", "1 updated", "1 deleted"});
        assertThat(tab.download()).contains("_before_city").containsPattern("Bergen.*Oslo");
        tab.field("To the close of").fill("2024-03-02");
        assertThat(tab.page().getByText("No member differs")).isVisible();

        tab.link("Members").click();
        tab.field("Search").fill("rOME");
        tab.expectRows("Members", "2 | Rome | 1 | 2024-03-01 | 2024-03-03deleted");
    }

    @Test
    void aLongListComesAPageAtATime() {
        Fixture shops = shops();
        shops.load(
                "full",
                "2024-03-01",
                IntStream.range(0, 130).mapToObj(id -> id + ",Oslo\n").collect(joining("", "id,city\n", "")));
        tab.open(service, shops.page("members"));
        assertThat(tab.table("Members").locator("tbody tr")).hasCount(100);

        tab.button("Show more").click();

        assertThat(tab.table("Members").locator("tbody tr")).hasCount(130);
        assertThat(tab.button("Show more")).isHidden();

        tab.link("120").click();
        tab.table("Versions").waitFor();
        tab.page().goBack();
        assertThat(tab.link("120")).isInViewport();
    }

    @Test
    void aTimelineShowsGapsChangesAndTheLoadBehindEachVersion() {
        Fixture shops = shops();
        long first = shops.load("full", "2024-03-01", "id,city\n1,Oslo\n2,Rome\n");
        long gone = shops.load("full", "2024-03-10", "id,city\n2,Rome\n");
        long back = shops.load("incremental", "2024-03-20", "id,city\n1,Bergen\n");
        long late = shops.load("incremental", "2024-03-05", "id,city\n1,Bergen\n");
        long fix = shops.load("correction", "2024-03-22", "id,city,_valid_to\n1,Graz,2024-03-24\n");
        long hinted = shops.load("full", "2024-03-30", "id,city,_effective_at\n1,Lyon,2024-03-27\n2,Rome,\n");

        tab.open(service, shops.page("members"));
        tab.link("1").click();

        assertThat(tab.page().locator(".timeline .version")).hasText(new String[] {
            "v1load " + first,
            "v2load " + late,
            "v3load " + back,
            "v4load " + fix,
            "v5end of load " + fix,
            "v6load " + hinted
        });
        assertThat(tab.page().locator(".timeline .gap")).hasText("deletedload " + gone);
        assertThat(tab.page().locator(".timeline .changed")).hasText(new String[] {"Bergen", "Graz", "Bergen", "Lyon"});
    }

    @Test
    void timesAreThoseOfTheDimensionsZone() throws IOException {
        Fixture shops = Fixture.declare(service.api(), """
                {"key": ["id"], "timeZone": "UTC+09:00", "columns": [{"name": "id"}, {"name": "city"}]}
                """);
        long first = shops.load("incremental", "2024-03-01T20:00:00Z", "id,city\n1,Oslo\n");
        long second = shops.load("incremental", "2024-03-01T20:00:00.000001Z", "id,city\n1,Rome\n");
        shops.load("incremental", "2024-03-01T22:00:00Z", "id,city\n1,Graz\n");

        tab.open(service, shops.page("members?asOf=2024-03-01T23:00:00Z"));
        assertThat(tab.field("As of")).hasValue("2024-03-02");
        assertThat(tab.field("Time of day")).hasValue("08:00:00");
        tab.expectRows("Members", "1 | Graz");
        tab.field("Time of day").press("Backspace");
        assertThat(tab.alert()).containsText("incomplete");
        tab.field("Time of day").fill("06:00");
        tab.expectRows("Members", "1 | Rome | 2 | 2024-03-02 05:00:00.000001 | 2024-03-02 07:00:00");

        tab.link("1").click();
        assertThat(tab.page().locator(".timeline .version").first()).hasText("v1load " + first);
        assertThat(tab.page().locator(".timeline .version").nth(1)).hasText("v2load " + second);
        assertThat(tab.download())
                .contains("2024-03-02T05:00:00.000001+09:00,2024-03-02T07:00:00+09:00", "+09:00,9999-12-31T00:00:00Z");
    }

    @Test
    void aChangeLateInALongHistoryIsShown() {
        Fixture shops = Fixture.declare(service.api(), """
                {"key": ["id"], "grain": "day", "columns": [{"name": "id"}, {"name": "day"}, {"name": "status"}]}
                """);
        shops.load(
                "incremental",
                "2024-01-01",
                IntStream.rangeClosed(1, 150)
                        .mapToObj(day -> "1,%d,%s,%s\n"
                                .formatted(day, day < 121 ? "active" : "closed", LocalDate.ofYearDay(2023, day)))
                        .collect(joining("", "id,day,status,_effective_at\n", "")));

        tab.open(service, shops.page("member?key=1"));

        assertThat(tab.table("Versions").locator("ins:has-text('closed')")).hasCount(1);
    }

    @Test
    void aDimensionThatOverwritesSaysThatItHasNoPast() {
        Fixture shops = Fixture.declare(service.api(), Fixture.SHOPS.replace("\"grain", "\"scdType\": 1, \"grain"));
        shops.load("full", "2024-03-01", "id,city\n1,Oslo\n");
        shops.load("full", "2024-03-02", "id,city\n1,Bern\n");

        tab.open(service, shops.page("members"));
        assertThat(tab.page().locator(".axis span").first()).hasText("2024-03-01");
        tab.link("Compare").click();
        assertThat(tab.page().locator("main")).containsText("no past to compare: city");
    }

    @Test
    void thePagesTurnBackToWhatWasKnown() {
        Fixture shops = shops();
        long first = shops.load("full", "2024-03-01", "id,city\n1,Oslo\n");
        long late = shops.load("incremental", "2024-03-01", "id,city\n1,Bern\n");
        tab.open(service, shops.page("loads/" + late));

        tab.link("As known before it").click();
        tab.expectRows("Members", "1 | Oslo");
        tab.link("1").click();
        assertThat(tab.page().locator(".facts dd")).hasText("Oslo");
        assertThat(tab.page().locator(".timeline .version")).hasText("v1load " + first);

        tab.field("Known on").fill("2020-01-01");
        tab.button("Show").click();
        assertThat(tab.page().getByText("has no version")).isVisible();
        tab.button("Back to the latest").click();
        assertThat(tab.page().locator(".facts dd")).hasText("Bern");

        shops.load("incremental", "2024-03-01", "id,city\n1,Graz\n");
        tab.button("Show the latest").click();
        assertThat(tab.page().locator(".facts dd")).hasText("Graz");
    }

    @Test
    void aRevertIsPreviewedFirst() {
        Fixture shops = shops();
        long good = shops.load("full", "2024-03-01", "id,city\n1,Oslo\n");
        long bad = shops.load("incremental", "2024-03-02", "id,city\n1,Olso\n2,Rome\n");
        shops.api().type("text/csv").post("/loads", "id,city\nthree,Graz\n").expect(422);
        long failed = shops.api().get("/loads").items().get(0).path("id").asLong();

        tab.open(service, shops.page("loads"));
        assertThat(tab.page().locator(".chart title"))
                .containsText(new String[] {"1 new", "1 new, 1 updated", "failed"});
        assertThat(tab.link("Revert load " + failed)).isHidden();
        tab.link(String.valueOf(failed)).click();
        tab.expectRows("Bad rows", "1 (line 2) | id | three");
        tab.page().goBack();

        tab.link("Revert load " + bad).click();
        tab.expectRows(
                "Members that would change",
                "2024-03-02 | updated | 1 | Olso → Oslo",
                "2024-03-02 | deleted | 2 | Rome");
        assertThat(shops.api().get("/members").items()).hasSize(2);

        tab.button("Revert load " + bad).click();
        tab.expectRows("Loads", "" + failed, bad + " | 2024-03-02 | reverted", good + " | 2024-03-01 | applied");
        assertThat(shops.api().get("/members").items()).hasSize(1);
    }

    private Fixture shops() {
        return Fixture.declare(service.api(), Fixture.SHOPS);
    }
}
