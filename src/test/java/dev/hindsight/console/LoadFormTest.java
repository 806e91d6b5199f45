package dev.hindsight.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.hindsight.input.xlsx.Xlsx.texts;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.input.xlsx.Xlsx;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestService;
import java.io.IOException;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

@Slow
class LoadFormTest {

    private static final String PREVIEW = "Members that would change";

    @RegisterExtension
    final Tab tab = new Tab();

    private final TestService service = TestService.shared();

    @Test
    void aDroppedFileBecomesADimensionAndTheNextOneItsHistory() {
        Fixture products = Fixture.named(service.api());
        tab.open(service, "new");
        tab.drop("Price List 2024-03-01.csv", "#,SKU,Product name,Price\n1,007,Kettle,19.5\n1,008,Kettle,24\n");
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
                .noneMatch(name -> name.equals(products.name()));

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
    void aFilesNameGivesItsInstantOrAsksForOne() {
        Fixture shops = Fixture.declare(service.api(), """
                {"key": ["id"], "timeZone": "Europe/Oslo", "columns": [{"name": "id"}, {"name": "city"}]}
                """);
        tab.open(service, shops.page("upload"));

        tab.choose("crm_03-01-2024.csv", "id,city\n1,Oslo\n");
        assertThat(tab.alert()).containsText("ambiguous");
        tab.choose("crm_20240301T233000-0500.csv", "id,city\n1,Oslo\n");
        assertThat(tab.field("As of")).hasValue("2024-03-02");
        assertThat(tab.field("Time of day")).hasValue("05:30:00");
        tab.button("Load").click();

        assertThat(tab.notice()).containsText("1 new");
        assertThat(shops.api().get("/loads").items().get(0).get("effectiveAt").asString())
                .isEqualTo("2024-03-02T04:30:00Z");
    }

    @Test
    void aNewDimensionNeitherReplacesAnotherNorOutlastsARefusal() {
        Fixture taken = Fixture.declare(service.api(), Fixture.SHOPS);
        Fixture fresh = Fixture.named(service.api());
        tab.open(service, "new");
        tab.choose("shops.csv", "id,city,owner\n1,Oslo,Fjord Foods\n");

        tab.field("Name").fill(taken.name());
        assertThat(tab.button("Load")).isDisabled();
        tab.button("Preview").click();
        assertThat(tab.alert()).containsText("already");
        assertThat(taken.api().get("").ok().path("columns")).hasSize(2);

        tab.field("Name").fill(fresh.name());
        tab.field("Type of city").selectOption("integer");
        tab.button("Preview").click();
        tab.expectRows("Bad rows", "1 (line 2) | city | Oslo");
        fresh.api().get("").expect(404);

        tab.field("Type of city").selectOption("text");
        tab.previewAndLoad();
        tab.expectRows("Members", "1 | Oslo | Fjord Foods");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '!', textBlock = """
            id;since;rent~1;03/05/2023;7            ! March 5: month first            ! updated | 1 | 2020-01-01 → 2023-03-05 | 7
            id;since;rent~1;2020-01-01;1,234        ! A comma: 1.234,5                ! updated | 1 | 2020-01-01 | 7 → 1.234
            id;since;rent~1;1 März 2020;7           ! Western (Windows-1252)          ! updated | 1 | 2020-01-01 → 2020-03-01 | 7
            id;since;rent~1;N/A;7                   ! Read N/A as null                ! updated | 1 | 2020-01-01 → null | 7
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
        tab.button(choice).waitFor();
        assertThat(tab.page().locator(".problem"))
                .not()
                .containsText(Pattern.compile("=|\\b[a-z]+(Value|Footer|Order|Percent)\\b"));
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
        tab.page().locator(".way-out").getByLabel("Sheet").press("Enter");

        tab.expectRows(PREVIEW, "2024-03-01 | new | 1 | Oslo");
    }

    @Test
    void theFirstPreviewAfterTypingASheetShowsThatSheet() {
        tab.open(service, "new");
        tab.choose(
                "2024-03-01 shops.xlsx",
                new Xlsx()
                        .sheet("name='February'", texts("id", "town"), texts("1", "Rome"))
                        .sheet("name='March'", texts("id", "city"), texts("1", "Oslo"))
                        .bytes());
        tab.field("Name").fill(Fixture.named(service.api()).name());
        tab.page().getByText("More options").click();

        tab.field("Sheet").pressSequentially("March");
        tab.button("Preview").click();

        tab.expectRows(PREVIEW, "2024-03-01 | new | 1 | Oslo");
        assertThat(tab.field("Type of city")).isVisible();
    }

    @Test
    void aHistoryTableIsImportedWithItsKeys() {
        String table = """
                customer_sk,id,city,valid_from,valid_to
                7,1,Oslo,2020-01-01,2020-05-31
                12,1,Bern,2020-06-01,9999-12-31
                8,2,Rome,2020-01-01,9999-12-31
                """;
        Fixture customers = Fixture.named(service.api());
        tab.open(service, "new");
        tab.choose("customer_history.csv", table);
        assertThat(tab.field("The file holds")).hasValue("import");
        assertThat(tab.field("Name")).hasValue("customer");
        tab.field("Name").fill(customers.name());

        tab.button("Preview").click();
        assertThat(tab.page().locator(".preview")).containsText("3 kept");
        tab.button("Load").click();
        tab.expectRows("Members", "1 | Bern | 2", "2 | Rome | 1");
        assertThat(customers.api().get("/versions").items())
                .map(version -> version.get("surrogateKey").asInt())
                .containsExactly(7, 12, 8);

        tab.open(service, Fixture.declare(service.api(), Fixture.SHOPS).page("upload"));
        tab.choose("history.csv", table);
        assertThat(tab.alert()).not().containsText("mode=");
        tab.button("Import it as a history table").click();
        assertThat(tab.page().locator(".preview")).containsText("3 kept");
    }

    @Test
    void aWorkbookAndAParquetFileDownloadAndImportAgain() throws IOException {
        Fixture shops = Fixture.declare(service.api(), Fixture.SHOPS);
        shops.load("full", "2024-03-01", "id,city\n1,Oslo\n");
        tab.open(service, shops.page("members"));
        var files = Map.of("shops.xlsx", tab.download("Excel"), "shops.parquet", tab.download("Parquet"));

        Fixture copy = Fixture.declare(service.api(), Fixture.SHOPS);
        tab.open(service, copy.page("upload"));
        files.forEach((name, content) -> {
            tab.choose(name, content);
            tab.field("The file holds").selectOption("import");
            tab.button("Preview").click();
            tab.expectRows(PREVIEW, "2024-03-01 | new | 1 | Oslo");
        });
    }

    @Test
    void aLateFileShowsItsOwnDeletes() {
        Fixture shops = Fixture.declare(service.api(), Fixture.SHOPS);
        shops.load("full", "2023-11-01", "id,city\n1,Oslo\n2,Rome\n3,Graz\n");
        shops.load("full", "2023-11-09", "id,city\n1,Oslo\n2,Rome\n3,Graz\n");
        tab.open(service, shops.page("upload"));

        tab.choose("sp500_20231105.csv", "id,city\n1,Oslo\n");

        tab.expectRows(PREVIEW, "2023-11-05 | deleted | 2", "2023-11-05 | deleted | 3");
        assertThat(tab.tiles("Against the full load before it"))
                .hasText(new String[] {"0 new", "0 updated", "2 deleted", "1 unchanged"});
    }

    @Test
    void aTimeWithNoDateIsRefused() {
        Fixture shops = Fixture.declare(service.api(), Fixture.SHOPS.replace("day", "second"));
        tab.open(service, shops.page("upload"));
        tab.choose("shops.csv", "id,city\n1,Oslo\n");
        tab.table(PREVIEW).waitFor();

        tab.field("Time of day").fill("09:30");
        tab.button("Preview").click();

        assertThat(tab.alert()).containsText("has no date");
        assertThat(shops.api().get("/loads").items()).isEmpty();
    }
}
