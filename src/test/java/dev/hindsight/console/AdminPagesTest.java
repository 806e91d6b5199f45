package dev.hindsight.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestService;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Slow
class AdminPagesTest {

    @RegisterExtension
    final Tab tab = new Tab();

    private final TestService service = TestService.shared();

    @Test
    void aDefinitionChangesOnlyAfterItsPlanAndAnAcceptedLoss() {
        Fixture shops = shops();
        shops.load("full", "2024-03-01", "id,city\n1,Oslo\n");
        shops.load("full", "2024-03-02", "id,city\n1,Bern\n");
        tab.open(service, shops.page("definition"));
        tab.link("Edit the definition").click();
        Locator text = tab.page().getByLabel("Definition, as JSON");

        text.fill(text.inputValue().replace("\"city\"", "\"town\", \"renamedFrom\": \"city\", \"scdType\": 1"));
        tab.button("Show the plan").click();
        tab.expectRows("Plan", "Column town | name | city | town", "Column town | scdType | not set | 1");
        tab.button("Apply").click();
        assertThat(tab.alert()).containsText("Accept the loss");
        assertThat(tab.alert()).isInViewport();
        assertThat(shops.api().get("/versions").items()).hasSize(2);

        tab.field("I accept the loss").check();
        tab.button("Apply").click();
        tab.expectRows("Columns", "id", "town | text | Type 1: overwrite");
        assertThat(shops.api().get("/versions").items()).hasSize(1);
    }

    @Test
    void aPlanWhoseLossHasGrownIsRefusedAndTheEditsOutlastAStrayClick() {
        Fixture shops = shops();
        shops.load("full", "2024-03-01", "id,city\n1,Oslo\n");
        shops.load("full", "2024-03-02", "id,city\n1,Bern\n");
        tab.open(service, shops.page("definition/edit"));
        Locator text = tab.page().getByLabel("Definition, as JSON");
        text.fill(text.inputValue().replace("\"city\"", "\"city\", \"scdType\": 1"));
        tab.button("Show the plan").click();
        tab.field("I accept the loss").check();

        shops.load("full", "2024-03-03", "id,city\n1,Graz\n");
        tab.button("Apply").click();
        assertThat(tab.alert()).containsText("The loss has grown");
        assertThat(shops.api().get("/versions").items()).hasSize(3);

        List<String> warnings = new ArrayList<>();
        tab.page().onDialog(dialog -> {
            warnings.add(dialog.message());
            dialog.dismiss();
        });
        tab.link("Members").click();
        tab.page().waitForCondition(() -> !warnings.isEmpty());
        tab.expectAddressToEndIn("definition/edit");
        assertThat(text.inputValue()).contains("\"scdType\": 1");
    }

    @Test
    void aHorizonIsShownAndAnEditKeepsTheRetention() {
        Fixture shops = Fixture.declare(
                service.api(), Fixture.SHOPS.replace("\"grain\"", "\"retention\": \"P100Y\", \"grain\""));
        shops.load("full", "2024-03-01", "id,city\n1,Oslo\n");
        shops.load("full", "2024-03-05", "id,city\n1,Bern\n");
        tab.open(service, shops.page("definition/edit"));
        Locator text = tab.page().getByLabel("Definition, as JSON");
        text.fill(text.inputValue().replace("\"city\"", "\"town\", \"renamedFrom\": \"city\""));

        shops.api().post("/forget?before=2024-03-03&confirm=" + shops.name()).ok();
        tab.button("Show the plan").click();
        tab.expectRows("Plan", "Column town | name | city | town");
        tab.button("Apply").click();

        tab.expectRows("Columns", "id", "town");
        assertThat(tab.page().getByText("Forgotten before 2024-03-03 · Retention P100Y"))
                .isVisible();
        tab.link("Members").click();
        assertThat(tab.page().locator(".axis")).containsText("2024-03-03");
        tab.link("Compare").click();
        assertThat(tab.field("From the close of")).hasValue("2024-03-03");
        tab.expectRows("Differences", "updated | 1 | Oslo → Bern");
    }

    @Test
    void aRenameOffersTheOldNameAsAnAlias() {
        Fixture shops = shops();
        tab.open(service, shops.page("definition"));
        tab.link("Edit the definition").click();
        Locator text = tab.page().getByLabel("Definition, as JSON");

        text.fill(text.inputValue().replace("\"city\"", "\"town\", \"renamedFrom\": \"city\""));
        tab.button("Show the plan").click();
        tab.button("Keep city as an alias of town").click();
        assertThat(tab.page().getByRole(AriaRole.TABLE)).containsText("aliases");
        tab.button("Apply").click();

        tab.expectRows("Columns", "id", "town");
        shops.load("full", "2024-03-01", "id,city\n1,Oslo\n");
    }

    @Test
    void theRevertOfALateFileShowsWhatItLacks() {
        Fixture shops = shops();
        String four = "id,city\n1,Oslo\n2,Bern\n3,Rome\n4,Graz\n";
        shops.load("full", "2024-01-01", four + "5,Linz\n");
        shops.load("full", "2024-03-01", four + "5,Linz\n");
        shops.load("full", "2024-02-01", four);

        tab.open(
                service,
                shops.page("loads/" + shops.api().get("/loads").items().get(0).get("id") + "/revert"));

        assertThat(tab.page().getByLabel("Against the full load before it"))
                .containsText(Pattern.compile("1\\s*deleted"));
    }

    @Test
    void aMemberIsErasedByColumnAndThenWhole() {
        Fixture shops = shops();
        shops.load("full", "2024-03-01", "id,city\n1,Oslo\n2,Rome\n");
        tab.open(service, shops.page("member?key=1"));

        tab.page().getByText("Erase this member").click();
        tab.field("Erase").selectOption("columns");
        tab.button("Show what would go").click();
        assertThat(tab.alert()).containsText("Tick the columns");
        tab.field("city").check();
        confirmErasure();
        assertThat(tab.notice()).containsText("Erased city in 1 version");
        assertThat(tab.page().locator(".facts dd")).hasText("null");

        tab.page().getByText("Erase this member").click();
        confirmErasure();
        tab.expectRows("Members", "2 | Rome");
    }

    @Test
    void aLoadOfMergesShowsItsOwnCountsAndAGroupIsNotErasedUnasked() {
        Fixture shops = shops();
        shops.load("full", "2024-03-01", "id,city\n1,Oslo\n2,Rome\n");
        long merge = shops.load("merge", "2024-03-02", "id,_into_id\n2,1\n9,1\n");

        tab.open(service, shops.page("member?key=1"));
        tab.page().getByText("Erase this member").click();
        tab.button("Show what would go").click();
        tab.button("The whole group").click();
        assertThat(tab.page().locator("details.card")).containsText("This erases 3 members, with 2 versions");

        tab.open(service, shops.page("loads"));
        assertThat(tab.table("Loads")).containsText("2 merged, 1 unmatched");
        tab.open(service, shops.page("loads/" + merge));
        assertThat(tab.tiles("Merges")).hasText(new String[] {"2 merged", "0 unmerged", "0 unchanged", "1 unmatched"});

        tab.link("Revert…").click();
        assertThat(tab.page().getByText("No version would change")).isVisible();
        tab.button("Revert load " + merge).click();
        assertThat(tab.notice()).containsText("its merges no longer count");
    }

    @Test
    void droppingTakesTheName() {
        Fixture shops = shops();
        tab.open(service, shops.page("definition"));
        tab.page().getByText("Drop this dimension").click();

        tab.button("Drop for good").click();
        assertThat(tab.alert()).containsText("to confirm");
        shops.api().get("").expect(200);

        tab.field("Type its name to confirm").fill(shops.name());
        tab.button("Drop for good").click();
        assertThat(tab.notice()).containsText("is dropped");
        tab.open(service, shops.page("members"));
        assertThat(tab.alert()).containsText(shops.name());
    }

    private void confirmErasure() {
        tab.button("Show what would go").click();
        tab.field("Type its key to confirm").fill("1");
        tab.field("Type its key to confirm").press("Enter");
    }

    private Fixture shops() {
        return Fixture.declare(service.api(), Fixture.SHOPS);
    }
}
