package dev.hindsight.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Route;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestService;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What happens in the middle of a preview or a load. */
@Slow
@SuppressWarnings("try") // A held turn is only ever closed.
class InterruptionsTest {

    @RegisterExtension
    final Tab tab = new Tab();

    private final TestService service = TestService.shared();

    @Test
    void aFileThatIsDroppedDuringAPreviewIsTheOneThatIsLoaded() throws SQLException {
        Fixture shops = Fixture.declare(service.api(), Fixture.SHOPS);
        tab.open(service, shops.page("upload"));

        try (Connection other = shops.holdTurn(service)) {
            tab.drop("2024-03-01.csv", "id,city\n1,Oslo\n");
            assertThat(tab.button("Load")).isDisabled();
            tab.drop("2024-04-01.csv", "id,city\n2,Rome\n");
        }
        tab.expectRows("Members that would change", "2024-04-01 | new | 2 | Rome");
        tab.button("Load").click();

        tab.expectRows("Members", "2 | Rome | 1 | 2024-04-01");
    }

    @Test
    void aLoadIsFollowedThroughAnOutageAndTakesNoOtherFile() throws SQLException {
        Fixture shops = Fixture.declare(service.api(), Fixture.SHOPS);
        tab.open(service, shops.page("upload"));
        tab.choose("2024-03-01.csv", "id,city\n1,Oslo\n");
        tab.expectRows("Members that would change", "2024-03-01 | new | 1 | Oslo");

        try (Connection other = shops.holdTurn(service)) {
            tab.button("Load").click();
            assertThat(tab.page().locator(".progress")).hasText("Waiting for its turn");
            tab.drop("other.csv", "id,city\n2,Rome\n");
            assertThat(tab.page().locator(".drop strong")).hasText("2024-03-01.csv");
            assertThat(tab.page().locator(".drop")).containsText("other.csv was not taken");
            tab.page().context().setOffline(true);
            assertThat(tab.page().locator(".progress")).containsText("Waiting for the connection");
        }
        tab.page().context().setOffline(false);

        tab.expectRows("Members", "1 | Oslo");
    }

    @Test
    void aReloadWhileTheFirstFileIsSentWarnsAndLeavesNothing() {
        Fixture shops = Fixture.named(service.api());
        List<Route> held = new ArrayList<>();
        List<String> warnings = new ArrayList<>();
        tab.page().onDialog(dialog -> {
            warnings.add(dialog.type());
            dialog.accept();
        });
        tab.open(service, "new");
        tab.choose("shops.csv", "id,city\n1,Oslo\n");
        tab.field("Name").fill(shops.name());
        tab.page().route(Pattern.compile("/loads\\?"), held::add);
        tab.previewAndLoad();
        tab.page().waitForCondition(() -> !held.isEmpty());
        shops.api().get("").expect(200);

        tab.page().reload();
        tab.heading("New dimension").waitFor();

        assertThat(warnings).containsExactly("beforeunload");
        shops.api().get("").expect(404);
    }

    @Test
    void aFirstLoadThatIsRefusedAfterItsPageWasLeftIsReportedAndLeavesNothing() {
        Fixture shops = Fixture.named(service.api());
        List<Route> held = new ArrayList<>();
        tab.open(service, "new");
        tab.choose("2024-03-01.csv", "id,city\n1,Oslo\n");
        tab.field("Name").fill(shops.name());
        tab.page().route(Pattern.compile("/loads\\?"), held::add);
        tab.previewAndLoad();
        tab.page().waitForCondition(() -> !held.isEmpty());

        tab.open(service, Fixture.declare(service.api(), Fixture.SHOPS).page("definition"));
        held.get(0)
                .resume(new Route.ResumeOptions()
                        .setUrl(held.get(0).request().url().replace("2024-03-01&", "2999-03-01&")));

        assertThat(tab.notice()).containsText("The load of 2024-03-01.csv failed.");
        shops.api().get("").expect(404);
    }

    @Test
    void theListOfLoadsMovesOnUnderTheFocus() throws SQLException {
        Fixture shops = Fixture.declare(service.api(), Fixture.SHOPS);
        String id;
        try (Connection other = shops.holdTurn(service)) {
            id = shops.api()
                    .header("Prefer", "respond-async")
                    .type("text/csv")
                    .post("/loads", "id,city\n1,Oslo\n")
                    .expect(202)
                    .json()
                    .get("id")
                    .toString();
            tab.open(service, shops.page("loads"));
            tab.link(id).focus();
        }

        assertThat(tab.table("Loads")).containsText("applied");
        assertThat(tab.link(id)).isFocused();
    }
}
