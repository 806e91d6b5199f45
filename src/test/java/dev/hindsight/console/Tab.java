package dev.hindsight.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.ConsoleMessage;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Response;
import com.microsoft.playwright.TimeoutError;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.FilePayload;
import dev.hindsight.testing.TestService;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A fresh browser tab for each test, which finds things as a user does: by role and name. The test fails on any script
 * error, breach of the content security policy, missing file or 5xx answer.
 */
final class Tab implements BeforeEachCallback, AfterEachCallback {

    private static final int PATIENCE_MILLIS = 30_000;

    private final List<String> faults = new ArrayList<>();
    private Page page;

    @Override
    public void beforeEach(ExtensionContext context) {
        // A zone far from the dimensions' own, so that relying on the browser's shows.
        page = Chromium.get().newPage(new Browser.NewPageOptions().setTimezoneId("Pacific/Honolulu"));
        page.setDefaultTimeout(PATIENCE_MILLIS);
        PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MILLIS);
        page.onPageError(faults::add);
        page.onConsoleMessage(message -> {
            if (message.type().equals("error") && !isRefusal(message)) {
                faults.add(message.text() + " at " + message.location());
            }
        });
    }

    /** The browser logs each 4xx answer, and each request that a test has cut off, though the page handles them. */
    private static boolean isRefusal(ConsoleMessage message) {
        return message.location().contains("/api/v1/")
                && (message.text().contains("status of 4") || message.text().contains("ERR_INTERNET_DISCONNECTED"));
    }

    @Override
    public void afterEach(ExtensionContext context) {
        if (page != null) {
            page.close();
        }
        assertThat(faults).isEmpty();
    }

    Page page() {
        return page;
    }

    /** Returns once the page is drawn. */
    void open(TestService service, String address) {
        page.evaluate("document.querySelector('h1')?.remove()");
        Response response = page.navigate(service.url() + "/#/" + address);
        // There is no response where only the address's fragment has changed.
        if (response != null) {
            assertThat(response.headerValue("Content-Security-Policy"))
                    .contains("script-src 'self'")
                    .doesNotContain("unsafe");
        }
        page.locator("h1").waitFor();
    }

    Locator button(String name) {
        return named(AriaRole.BUTTON, name);
    }

    Locator link(String name) {
        return named(AriaRole.LINK, name);
    }

    Locator heading(String name) {
        return named(AriaRole.HEADING, name);
    }

    Locator field(String label) {
        return page.getByLabel(label, new Page.GetByLabelOptions().setExact(true))
                .and(page.locator("input, select"));
    }

    Locator alert() {
        return page.getByRole(AriaRole.ALERT);
    }

    Locator notice() {
        return page.locator("#notice");
    }

    Locator table(String name) {
        return named(AriaRole.TABLE, name);
    }

    /** Waits for a table to have these rows, each given as its first cells, joined by {@code " | "}. */
    void expectRows(String table, String... rows) {
        try {
            page.waitForCondition(() -> startWith(rows(table), rows));
        } catch (TimeoutError timeout) {
            throw new AssertionError(
                    "%s should start with%n%s%nbut has%n%s%non the page%n%s"
                            .formatted(
                                    table,
                                    String.join("\n", rows),
                                    String.join("\n", rows(table)),
                                    page.locator("main").innerText()),
                    timeout);
        }
    }

    private static boolean startWith(List<String> actual, String... expected) {
        return actual.size() == expected.length
                && IntStream.range(0, expected.length)
                        .allMatch(row -> (actual.get(row) + " | ").startsWith(expected[row] + " | "));
    }

    private List<String> rows(String table) {
        var rows = (List<?>) table(table)
                .locator("tbody tr")
                .evaluateAll("rows => rows.map(row => [...row.cells].map(cell => cell.textContent).join(' | '))");
        return rows.stream().map(String::valueOf).toList();
    }

    void previewAndLoad() {
        button("Preview").click();
        button("Load").click();
    }

    void choose(String fileName, String text) {
        choose(fileName, text.getBytes(UTF_8));
    }

    void choose(String fileName, byte[] content) {
        field("File").setInputFiles(new FilePayload(fileName, "application/octet-stream", content));
    }

    void drop(String fileName, String text) {
        var files = page.evaluateHandle("""
                ({name, text}) => {
                  const dragged = new DataTransfer();
                  dragged.items.add(new File([text], name));
                  return dragged;
                }
                """, Map.of("name", fileName, "text", text));
        page.locator(".drop").dispatchEvent("drop", Map.of("dataTransfer", files));
    }

    /** The counts of new, updated, deleted and unchanged members under this name. */
    Locator tiles(String name) {
        return named(AriaRole.LIST, name).locator("li");
    }

    String download() throws IOException {
        return new String(download("CSV"), UTF_8);
    }

    byte[] download(String format) throws IOException {
        return Files.readAllBytes(
                page.waitForDownload(() -> button("Download " + format).click()).path());
    }

    void expectAddressToEndIn(String end) {
        page.waitForURL(url -> url.endsWith(end));
    }

    private Locator named(AriaRole role, String name) {
        return page.getByRole(role, new Page.GetByRoleOptions().setName(name).setExact(true));
    }
}
