package dev.hindsight.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDimension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Slow
class SwaggerUiTest {

    @RegisterExtension
    final Tab tab = new Tab();

    @Test
    void itAsksForAMemberWhoseKeyHasTwoColumns() {
        TestDimension places = TestDimension.declare("country, code, name", "'key': ['country', 'code']");
        places.load("2024-01-01", "country,code,name", "NO,\"03,01\",Oslo");
        tab.page().navigate(places.service().url() + "/swagger-ui/index.html");
        Locator operation = tab.page().locator("#operations-Read-getMember");
        operation.locator(".opblock-summary-control").click();

        operation.locator("[data-param-name=name] input").fill(places.name());
        operation.getByText("Add string item").first().click();
        Locator key = operation.locator("[data-param-name=key] input");
        key.first().fill("NO");
        key.last().fill("03,01");
        key.last().blur();
        tab.page().waitForCondition(() -> {
            operation.locator("button.execute").click();
            return operation.locator(".request-url").allInnerTexts().toString().contains("/NO,03%2C01");
        });

        assertThat(operation.locator(".live-responses-table")).containsText("Oslo");
    }
}
