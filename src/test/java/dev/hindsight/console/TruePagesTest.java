package dev.hindsight.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestService;
import java.io.IOException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A page's label, its table and its download agree, and it claims no more than the service has said. */
@Slow
class TruePagesTest {

    @RegisterExtension
    final Tab tab = new Tab();

    private final TestService service = TestService.shared();

    @ParameterizedTest
    @ValueSource(strings = {"members", "members?knownAt=2999-01-01"})
    void aPageStaysOnItsRevision(String page) throws IOException {
        Fixture shops = Fixture.declare(service.api(), Fixture.SHOPS);
        shops.load("full", "2024-03-01", "id,city\n1,Oslo\n");
        tab.open(service, shops.page(page));

        shops.load("full", "2024-03-01", "id,city\n1,Bern\n");

        assertThat(tab.download()).contains("Oslo").doesNotContain("Bern");
        tab.field("Search").fill("oslo");
        assertThat(tab.page().getByText("1 matching version")).isVisible();
        tab.button("Show the latest").click();
        assertThat(tab.page().getByText("No version shows")).isVisible();
    }

    @Test
    void showKeepsAFractionOfASecond() {
        Fixture shops = Fixture.declare(service.api(), Fixture.SHOPS);
        shops.load("full", "2024-03-01", "id,city\n1,Oslo\n");
        tab.open(service, shops.page("loads/" + shops.load("full", "2024-03-01", "id,city\n1,Bern\n")));
        tab.link("As known before it").click();
        tab.button("Show").waitFor();
        String address = tab.page().url();

        tab.button("Show").click();

        assertThat(tab.page().url()).isEqualTo(address).containsPattern("\\.\\d+Z$");
    }

    @Test
    void searchListsWhatItDownloadsAndSaysWhatItLeavesOut() throws IOException {
        Fixture shops = Fixture.declare(service.api(), """
                {"key": ["id"], "grain": "day", "columns": [{"name": "id"}, {"name": "city"}, {"name": "owner", "scdType": 1}]}
                """);
        shops.load("full", "2024-03-01", "id,city,owner\n1,Oslo,Tiber Tools\n");
        shops.load("full", "2024-03-02", "id,city,owner\n1,Bern,Fjord Foods\n");

        tab.open(service, shops.page("members?search=fjord"));
        tab.expectRows("Members", "1 | Oslo", "1 | Bern");
        assertThat(tab.download().lines()).hasSize(3);

        tab.field("Search").fill("tiber");
        assertThat(tab.page().locator(".empty"))
                .hasText("No version shows “tiber”. Not searched: values of owner that no version shows.");
    }

    @Test
    void theRepeatedHourHasItsOffset() {
        Fixture shops = Fixture.declare(service.api(), """
                {"key": ["id"], "timeZone": "Europe/Oslo", "columns": [{"name": "id"}, {"name": "city"}]}
                """);
        shops.load("incremental", "2024-10-27T00:30:00.5Z", "id,city\n1,Oslo\n");
        shops.load("incremental", "2024-10-27T01:30:00Z", "id,city\n1,Bern\n");
        shops.load("incremental", "2024-10-27T02:30:00Z", "id,city\n1,Rome\n");

        tab.open(service, shops.page("member?key=1"));

        tab.expectRows(
                "Versions",
                "1 | 2024-10-27 02:30:00.500 +02:00",
                "2 | 2024-10-27 02:30:00 +01:00",
                "3 | 2024-10-27 03:30:00");
    }

    @Test
    void aLongBoxOfAScrolledTimelineKeepsItsValueInSight() {
        Fixture shops = Fixture.declare(service.api(), """
                {"key": ["id"], "grain": "day", "columns": [{"name": "id"}, {"name": "city"}, {"name": "staff"}]}
                """);
        shops.load(
                "incremental",
                "2024-03-01",
                IntStream.rangeClosed(1, 9)
                        .mapToObj(day -> "1,%s,%d,2024-02-0%d\n".formatted(day < 9 ? "Oslo" : "Bern", day, day))
                        .collect(Collectors.joining("", "id,city,staff,_effective_at\n", "")));
        tab.page().setViewportSize(360, 900);
        tab.open(service, shops.page("member?key=1"));

        tab.page().locator(".timeline").evaluate("timeline => timeline.scrollLeft = 500");

        assertThat(tab.page().locator(".timeline").getByText("Oslo")).isInViewport();
    }
}
