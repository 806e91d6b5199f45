package dev.hindsight.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestService;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** No default leads to a wrong load, and nothing is applied that was not shown. */
@Slow
class SafeLoadsTest {

    private static final String PREVIEW = "Members that would change";
    private static final String FOUR = "id,city\n1,Oslo\n2,Bern\n3,Rome\n4,Graz\n";

    @RegisterExtension
    final Tab tab = new Tab();

    private final TestService service = TestService.shared();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void mendedRejectsOpenAsTheirLoadsAndTheNextFileIsStillFull(boolean isRenamed) throws IOException {
        Fixture shops = Fixture.declare(service.api(), """
                {"key": ["id"], "grain": "day", "feeds": [{"name": "web"}, {"name": "crm"}], "loadDefaults": {"maxRejects": 1},
                 "columns": [{"name": "id"}, {"name": "staff", "type": "integer"}]}
                """);
        JsonNode first = shops.api()
                .type("text/csv")
                .post("/loads?feed=crm&mode=full&effectiveAt=2024-03-01", "id,staff\n1,10\n2,2O\n")
                .expect(201)
                .json();
        tab.open(service, shops.page("loads/" + first.get("id")));
        var download =
                tab.page().waitForDownload(() -> tab.button("Download CSV").click());

        tab.link("Load a file").click();
        tab.choose(
                isRenamed ? "mended.csv" : download.suggestedFilename(),
                Files.readString(download.path()).replace("2O", "20"));
        tab.expectRows(PREVIEW, "2024-03-01 | new | 2 | 20");
        assertThat(tab.field("Feed")).hasValue("crm");
        tab.button("Load").click();
        tab.expectRows("Members", "1 | 10", "2 | 20");

        tab.link("Load a file").click();
        tab.choose("2024-03-02.csv", "id,staff\n1,10\n");
        tab.field("Feed").selectOption("crm");
        tab.button("Preview").click();
        tab.expectRows(PREVIEW, "2024-03-02 | deleted | 2");
    }

    @Test
    void aFeedWithBothKindsOfLoadHasNoDefault() {
        Fixture shops = Fixture.declare(service.api(), Fixture.SHOPS);
        shops.load("full", "2024-03-01", FOUR);
        shops.load("incremental", "2024-03-02", "id,city\n1,Lyon\n");
        tab.open(service, shops.page("upload"));

        tab.choose("2024-03-03.csv", "id,city\n1,Linz\n");
        tab.button("Preview").click();

        assertThat(tab.alert()).containsText("Choose what the file holds");
        assertThat(tab.button("Load")).isDisabled();
    }

    @Test
    void aLoadAndARevertAreShownAgainIfAnotherLoadChangesWhatTheyDo() {
        Fixture shops = Fixture.declare(service.api(), Fixture.SHOPS);
        long first = shops.load("full", "2024-03-01", FOUR);
        tab.open(service, shops.page("upload"));
        tab.choose("2024-03-03.csv", FOUR.replace("Oslo", "Lyon"));
        tab.expectRows(PREVIEW, "2024-03-03 | updated | 1");

        shops.load("incremental", "2024-03-02", "id,city\n5,Linz\n");
        tab.button("Load").click();
        tab.expectRows(PREVIEW, "2024-03-03 | updated | 1", "2024-03-03 | deleted | 5");
        assertThat(shops.api().get("/loads").items()).hasSize(2);

        tab.open(service, shops.page("loads/" + first + "/revert"));
        shops.load("incremental", "2024-03-01", "id,city\n1,Oslo\n");
        tab.button("Revert load " + first).click();
        assertThat(tab.notice()).containsText("Nothing is reverted yet");
        assertThat(tab.tiles("Members")).containsText(new String[] {"3 deleted"});
        assertThat(shops.api().get("/loads?status=reverted").items()).isEmpty();
    }

    @Test
    void aFirstFileMayHaveAMisshapenRowAndAColumnToLeaveOut() {
        Fixture shops = Fixture.named(service.api());
        tab.open(service, "new");
        tab.choose("2024-03-01.csv", "id,city,Secret note\n1,Oslo,a\n2,Bern,b,c,d\n3,Rome,e\n4,Graz,f\n");

        tab.button("Set them aside").click();
        tab.field("Name").fill(shops.name());
        tab.field("Type of secret_note").selectOption("leave it out");
        tab.previewAndLoad();

        tab.expectRows("Members", "1 | Oslo | 1", "3 | Rome | 1", "4 | Graz | 1");
    }

    @Test
    void aRefusalOffersOnlyWhatHelpsInThePagesOwnWords() {
        Fixture shops = Fixture.declare(service.api(), Fixture.SHOPS);
        tab.open(service, shops.page("upload"));

        tab.choose("2999-01-01.csv", FOUR);
        tab.button("Accept them").waitFor();
        assertThat(tab.button("Set them aside")).isHidden();

        byte[] notText = {'i', 'd', ',', 'c', 'i', 't', 'y', '\n', '1', ',', (byte) 0xFF};
        for (String name : List.of("shops.dat", "shops.parquet", "shops.csv", "shops.csv.gz", "shops.json")) {
            tab.choose(name, notText);
            assertThat(tab.alert().innerText()).as(name).doesNotContain("curl", "Content-");
        }
    }

    @Test
    void anImportThatKeepsNoKeysSaysSo() {
        tab.open(service, "new");

        tab.choose(
                "shops.csv",
                "id,city,valid_from,valid_to\n1,Oslo,2020-01-01,2020-06-01\n1,Bern,2020-06-01,\n2,Rome,2020-01-01,\n");

        assertThat(tab.page().locator(".remarks")).containsText("Versions get new keys.");
        assertThat(tab.page().locator("main")).not().containsText(Pattern.compile("keeps its surrogate key|dryRun"));
    }
}
