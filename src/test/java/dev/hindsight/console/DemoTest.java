package dev.hindsight.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestService;
import java.io.IOException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DemoTest {

    @RegisterExtension
    final Tab tab = new Tab();

    private final TestService service = TestService.shared();
    private final Api demo = service.api().under("/api/v1/dimensions/demo_customers");

    @AfterEach
    void dropDemo() {
        Stream.of("demo_customers", "demo_territories")
                .forEach(name -> service.api().param("confirm", name).delete("/api/v1/dimensions/" + name));
    }

    @Test
    void theDemoHasTwoFeedsALateFileBadRowsAndABadLoadToUndo() throws IOException {
        makeDemo();
        Api inCents = demo.param("filter", "credit_limit.gt.50000");
        assertThat(inCents.get("/versions").items()).isNotEmpty();

        tab.link("a customer who left and came back").click();
        assertThat(tab.page().locator(".timeline .gap")).hasCount(2);
        assertThat(tab.page().locator(".lane-name"))
                .containsText(new String[] {"feed crm", "feed billing", "parent territory"});
        assertThat(tab.page().locator(".timeline .changed")).containsText(new String[] {"Nordics"});
        tab.page().goBack();
        tab.link("merged with its duplicate").click();
        tab.expectRows("Merges", "103 | 102 | 102");
        tab.page().goBack();

        tab.link("a night with bad rows").click();
        assertThat(tab.table("Rows set aside").locator("tbody tr")).hasCount(3);
        assertThat(tab.download()).contains("_reject_reason", "on hold");
        tab.page().goBack();

        tab.link("undo the bad load").click();
        tab.page().locator("button.danger").click();
        assertThat(tab.notice()).containsText("is reverted");
        assertThat(inCents.get("/versions").items()).isEmpty();
        assertThat(tab.table("Loads").locator(".late")).hasCount(1);

        tab.link("Members").click();
        tab.button("Make more changes").click();
        assertThat(tab.notice()).containsText(Pattern.compile("read \\d+ rows: .*\\d+ updated"));
        assertThat(tab.link("undo the bad load")).isHidden();
    }

    @Slow
    @ParameterizedTest
    @EnumSource(names = {"LIGHT", "DARK"})
    void noPageIsWiderThanAPhone(ColorScheme theme) {
        tab.page().emulateMedia(new Page.EmulateMediaOptions().setColorScheme(theme));
        tab.page().setViewportSize(360, 740);
        makeDemo();
        long load = demo.get("/loads").items().get(0).path("id").asLong();
        Stream<String> ofTheDemo = Stream.of(
                        "member?key=101",
                        "member?key=102",
                        "orphans",
                        "members",
                        "compare",
                        "loads",
                        "loads/" + load + "/revert",
                        "loads/" + load,
                        "source",
                        "targets",
                        "definition",
                        "definition/edit",
                        "upload")
                .map(page -> "dimensions/demo_customers/" + page);
        for (String page : Stream.concat(Stream.of("", "new", "dimensions/demo_territories/hierarchy"), ofTheDemo)
                .toList()) {
            tab.open(service, page);
            assertThat(tab.alert()).hasCount(0);
            assertThat(tab.page().evaluate("document.documentElement.scrollWidth <= innerWidth"))
                    .as(page)
                    .isEqualTo(true);
        }
    }

    private void makeDemo() {
        tab.open(service, "");
        tab.button("Make the demo").click();
        assertThat(tab.table("Members")).isVisible();
    }
}
