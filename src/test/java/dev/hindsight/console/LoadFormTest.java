package dev.hindsight.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.hindsight.input.Xlsx.texts;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.input.Xlsx;
import dev.hindsight.testing.TestService;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class LoadFormTest {

    private static final String PREVIEW = "Members that would change";

    @RegisterExtension
    final Tab tab = new Tab();

    private final TestService service = TestService.shared();

    @Test
    void aDroppedFileBecomesADimensionAndTheNextOneItsHistory() {
        Fixture products = Fixture.named(service.api());
        tab.open(service, "new");
        drop("Price List 2024-03-01.csv", "#,SKU,Product name,Price\n1,007,Kettle,19.5\n1,008,Kettle,24\n");
        assertThat(tab.field("Name")).hasValue("price_list");
        assertThat(tab.field("sku is in the key")).isChecked();
        assertThat(tab.field("Type of price")).hasValue("decimal");
        tab.field("Name").fill(products.name());
        tab.field("SCD type of product_name").selectOption("1");

        tab.button("Preview").click();
        tab.expectRows(PREVIEW, "2024-03-01 | new | 007 | Kettle | 19.5", "2024-03-01 | new | 008 | Kettle | 24");
        assertThat(service.api()
                        .param("limit", 10_000)
                        .get("/api/v1/dimensions")
                        .items())
                .extracting(dimension -> dimension.path("name").asString())
                .noneMatch(name -> name.equals(products.name()) || name.startsWith("preview_"));

        tab.button("Load").click();
        assertThat(tab.notice()).containsText("read 2 rows: 2 new");
        JsonNode definition = products.api().get("").ok();
        assertThat(definition.at("/columns/1/scdType").asInt()).isEqualTo(1);

        tab.link("Load a file").click();
        tab.choose("2024-04-01.csv", "SKU,Product name,Price\n007,Kettle,21\n008,Kettle,24\n");
        tab.expectRows(PREVIEW, "2024-04-01 | updated | 007 | Kettle | 19.5 → 21");
        tab.button("Load").click();
        tab.expectRows("Members", "007 | Kettle | 21 | 2", "008 | Kettle | 24 | 1");
    }

    @Test
    void aNewDimensionNeitherReplacesAnotherNorOutlastsARefusal() {
        Fixture taken = Fixture.declare(service.api(), Fixture.SHOPS);
        Fixture fresh = Fixture.named(service.api());
        tab.open(service, "new");
        tab.choose("shops.csv", "id,city,owner\n1,Oslo,Fjord Foods\n");

        tab.field("Name").fill(taken.name());
        tab.button("Load").click();
        assertThat(tab.alert()).containsText("already");
        assertThat(taken.api().get("").ok().path("columns")).hasSize(2);

        tab.field("Name").fill(fresh.name());
        tab.field("Type of city").selectOption("integer");
        tab.button("Load").click();
        tab.expectRows("Bad rows", "1 | city | Oslo");
        fresh.api().get("").expect(404);

        tab.field("Type of city").selectOption("text");
        tab.button("Load").click();
        tab.expectRows("Members", "1 | Oslo | Fjord Foods");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '!', textBlock = """
            id;since;rent~1;03/05/2023;7            ! March 5: month first            ! updated | 1 | 2020-01-01 → 2023-03-05 | 7
            id;since;rent~1;2020-01-01;1,234        ! A comma: 1.234,5                ! updated | 1 | 2020-01-01 | 7 → 1.234
            id;since;rent~1;1 März 2020;7           ! Western (Windows-1252)          ! updated | 1 | 2020-01-01 → 2020-03-01 | 7
            id;since;rent~1;;8~1;2020-01-01;9       ! Keep the last                   ! updated | 1 | 2020-01-01 | 7 → 9
            id;since;rent;floor~1;2020-01-01;8;2    ! Ignore them                     ! updated | 1 | 2020-01-01 | 7 → 8
            id;rent~1;8                             ! Keep their values               ! updated | 1 | 2020-01-01 | 7 → 8
            id;since;rent~1;2020-01-01;8            ! Accept them                     ! updated | 1 | 2020-01-01 | 7 → 8
            id;since;rent~                          ! Delete them: the file is whole  ! deleted | 1 | 2020-01-01 | 7
            """)
    void aRefusalOffersItsWayOut(String lines, String choice, String change) {
        Fixture leases = Fixture.declare(service.api(), """
                {"key": ["id"], "grain": "day", "columns": [{"name": "id", "type": "integer"},
                 {"name": "since", "type": "date"}, {"name": "rent", "type": "decimal"}]}
                """);
        leases.load("full", "2024-03-01", "id,since,rent\n1,2020-01-01,7\n");
        String day = choice.equals("Accept them") ? "2999-01-01" : "2024-04-01";
        tab.open(service, leases.page("upload"));

        tab.choose(day + ".csv", lines.replace('~', '\n').getBytes(ISO_8859_1));
        tab.button(choice).click();

        tab.expectRows(PREVIEW, day + " | " + change);
        tab.button("Load").click();
        assertThat(tab.notice()).containsText("1 " + change.substring(0, change.indexOf(' ')));
    }

    @Test
    void aWorkbooksSheetCanBeChosen() {
        Fixture shops = Fixture.declare(service.api(), Fixture.SHOPS);
        tab.open(service, shops.page("upload"));

        tab.choose(
                "2024-03-01.xlsx",
                new Xlsx()
                        .sheet("name='Cover'", texts("Our shops"))
                        .sheet("name='March'", texts("id", "city"), texts("1", "Oslo"))
                        .bytes());
        tab.page().locator(".way-out").getByLabel("Sheet").fill("March");
        tab.button("Try again").click();

        tab.expectRows(PREVIEW, "2024-03-01 | new | 1 | Oslo");
    }

    @Test
    void aLoadShowsItsProgressUntilItEnds() throws SQLException {
        Fixture shops = Fixture.declare(service.api(), Fixture.SHOPS);
        tab.open(service, shops.page("upload"));
        tab.choose("2024-03-01.csv", "id,city\n1,Oslo\n");
        tab.expectRows(PREVIEW, "2024-03-01 | new | 1 | Oslo");

        // Holds the dimension's turn, as another instance's long load would.
        try (Connection other = service.database().connect();
                var turn =
                        other.prepareStatement("select 1 from hindsight.dimension where name = ? for no key update")) {
            other.setAutoCommit(false);
            turn.setString(1, shops.name());
            turn.execute();
            tab.button("Load").click();
            assertThat(tab.page().locator(".progress")).hasText("Waiting for its turn");
            assertThat(tab.button("Load")).isDisabled();
        }

        tab.expectRows("Members", "1 | Oslo");
    }

    private void drop(String name, String text) {
        var files = tab.page().evaluateHandle("""
                ({name, text}) => {
                  const dragged = new DataTransfer();
                  dragged.items.add(new File([text], name));
                  return dragged;
                }
                """, Map.of("name", name, "text", text));
        tab.page().locator(".drop").dispatchEvent("drop", Map.of("dataTransfer", files));
    }
}
