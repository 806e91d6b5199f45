package dev.hindsight.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Api;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestService;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A service with keys, and with its own database as a source and for targets. */
@Slow
class SignedInTest {

    private static TestService service;
    private static Api admin;

    @RegisterExtension
    final Tab tab = new Tab();

    @BeforeAll
    static void start(@TempDir Path lake) {
        TestDatabase database = TestDatabase.fresh();
        service = TestService.start(
                database,
                Map.of(
                        "hindsight.keys.admin",
                        "admin-key",
                        "hindsight.keys.loader",
                        "loader-key",
                        "hindsight.keys.reader",
                        "reader-key",
                        "hindsight.connections.lake.url",
                        "iceberg:" + lake.toUri(),
                        "hindsight.connections.lake.writable",
                        "true",
                        "hindsight.connections.erp.url",
                        database.url(),
                        "hindsight.connections.erp.writable",
                        "true",
                        "hindsight.connections.erp.username",
                        database.username(),
                        "hindsight.connections.erp.password",
                        database.password()));
        admin = service.api().key("admin-key");
    }

    @AfterEach
    void dropDimensions() {
        for (var dimension : admin.get("/api/v1/dimensions").items()) {
            String name = dimension.path("name").asString();
            Reply dropped = admin.param("confirm", name).delete("/api/v1/dimensions/" + name);
            assertThat(dropped.status()).as(dropped.text()).isIn(200, 204);
        }
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    @Test
    void theKeyIsAskedForAndKeptInTheTabAlone() {
        tab.open(service, "");
        assertThat(tab.field("API key")).isFocused();
        signIn("guess");
        assertThat(tab.alert()).containsText("does not know that key");

        signIn("admin-key");
        assertThat(tab.heading("What was true, and when")).isVisible();
        tab.page().reload();
        assertThat(tab.button("Make the demo")).isVisible();
        assertThat(tab.page().context().storageState()).doesNotContain("admin-key");

        tab.button("Sign out").click();
        assertThat(tab.field("API key")).isVisible();
        assertThat(tab.page().evaluate("sessionStorage.length")).isEqualTo(0);
    }

    @Test
    void aReaderCanOnlyLookAndDownload() throws IOException {
        Fixture shops = Fixture.declare(admin, Fixture.SHOPS);
        long load = shops.load("full", "2024-03-01", "id,city\n1,Oslo\n");
        tab.open(service, shops.page("members"));
        signIn("reader-key");

        tab.expectRows("Members", "1 | Oslo");
        assertThat(tab.download()).contains("1,Oslo");
        assertThat(tab.link("Load a file")).isHidden();
        tab.link("Loads").click();
        tab.expectRows("Loads", load + " | 2024-03-01 | applied");
        assertThat(tab.link("Revert load " + load)).isHidden();
        tab.open(service, shops.page("upload"));
        assertThat(tab.alert()).containsText("role 'loader'");
    }

    @Test
    void aLoaderLoadsButNeitherDeclaresNorDrops() {
        Fixture shops = Fixture.declare(admin, Fixture.SHOPS);
        tab.open(service, "");
        signIn("loader-key");
        assertThat(tab.link(shops.name())).isVisible();
        assertThat(tab.link("Start from a file")).isHidden();

        tab.link(shops.name()).click();
        tab.link("Load a file").click();
        tab.choose("shops.csv", "id,city\n1,Oslo\n");
        tab.button("Load").click();
        tab.expectRows("Members", "1 | Oslo");

        tab.link("Loads").click();
        assertThat(tab.table("Loads")).containsText("loader:");
        tab.link("Definition").click();
        tab.expectRows("Columns", "id | integer | key", "city | text");
        assertThat(tab.page().getByText("Drop this dimension")).isHidden();
    }

    @Test
    void aSourceShowsItsScheduleAndRunsByHand() {
        Fixture shops = Fixture.declare(admin, Fixture.SHOPS);
        tab.open(service, shops.page("source"));
        signIn("loader-key");
        assertThat(tab.page().getByText("has no source")).isVisible();

        shops.api().put("/source", """
                {"connection": "erp", "query": "select 1 as id, 'Oslo' as city", "schedule": "0 0 2 29 2 *"}
                """).expect(201);
        tab.page().reload();
        assertThat(tab.page().locator(".facts dd"))
                .containsText(new String[] {"erp", "By cron: 0 0 2 29 2 *", "-02-29 02:00:00", "None yet"});

        tab.field("Business date, if not the usual").pressSequentially("11312026");
        tab.button("Run now").click();
        assertThat(tab.alert()).containsText("does not exist");
        assertThat(shops.api().get("/loads").items()).isEmpty();

        tab.field("Business date, if not the usual").fill("2024-03-01");
        tab.button("Preview").click();
        tab.expectRows("Members that would change", "2024-03-01 | new | 1 | Oslo");
        tab.button("Run now").click();
        assertThat(tab.notice()).containsText("1 new");
        assertThat(tab.page().locator(".facts dd").last()).containsText("applied");

        shops.api().put("/source", """
                {"connection": "erp", "query": "select 1 as id, 'Bern' as city, 2 as floors"}
                """).expect(200);
        tab.button("Run now").click();
        assertThat(tab.page().locator(".facts dd").last()).containsText("failed");
        tab.button("Ignore them").click();
        assertThat(tab.table("Members that would change")).containsText("Oslo → Bern");
    }

    @Test
    @SuppressWarnings("try") // A held turn is only ever closed.
    void sourceOpensOnTheFeedThatHasOneAndFollowsItsRuns() throws SQLException {
        Fixture shops = Fixture.declare(
                admin,
                Fixture.SHOPS.replace(
                        "\"grain\"", "\"feeds\": [{\"name\": \"files\"}, {\"name\": \"erp\"}], \"grain\""));
        String source =
                "{\"connection\": \"erp\", \"query\": \"select %s as id, 'Oslo' as city\", \"schedule\": \"0 30 2 31 * *\"}";
        shops.api().put("/source?feed=erp", source.formatted("'one'")).expect(201);
        tab.open(service, shops.page("source"));
        signIn("loader-key");
        assertThat(tab.page().locator(".facts")).containsText("Day 31 of each month at 02:30");
        tab.button("Run now").click();
        tab.table("Bad rows").waitFor();

        shops.api().put("/source?feed=erp", source.formatted("1")).ok();
        try (Connection other = shops.holdTurn(service)) {
            shops.api()
                    .header("Prefer", "respond-async")
                    .post("/source/runs?feed=erp")
                    .expect(202);
            assertThat(tab.page().getByText("A run is under way")).isVisible();
        }

        assertThat(tab.page().locator(".facts dd").last()).containsText("applied");
        assertThat(tab.alert()).hasCount(0);
    }

    @Test
    void updateNowUndoesAChangeByHandAndAnIcebergTargetNamesItsMetadata() {
        Fixture shops = Fixture.declare(admin, Fixture.SHOPS);
        shops.load("full", "2024-03-01", "id,city\n1,Oslo\n");
        shops.api()
                .put("/targets/bi", Map.of("connection", "erp", "table", "public.edited", "relation", "current"))
                .expect(201);
        shops.api()
                .put("/targets/lake", Map.of("connection", "lake", "table", "mart.shop", "relation", "current"))
                .expect(201);
        shops.api().post("/targets/bi/runs").ok();
        service.jdbc().sql("update public.edited set city = 'Olso'").update();
        tab.open(service, shops.page("targets"));
        signIn("loader-key");

        tab.button("Update bi now").click();

        assertThat(tab.page().locator("main")).containsText("public.edited holds revision 2");
        assertThat(service.jdbc()
                        .sql("select city from public.edited")
                        .query(String.class)
                        .list())
                .containsExactly("Oslo");
        assertThat(tab.table("Targets")).containsText(Pattern.compile("Iceberg, in lake.*metadata\\.json"));
    }

    @Test
    void theHomePagePutsWhatNeedsAttentionFirstAndFollowsIt() {
        Fixture quiet =
                Fixture.declare(admin, Fixture.SHOPS.replace("\"grain\"", "\"staleAfter\": \"P2D\", \"grain\""));
        Fixture broken = Fixture.declare(admin, Fixture.SHOPS);
        quiet.load("full", "2024-03-01", "id,city\n1,Oslo\n");
        broken.api().type("text/csv").post("/loads", "id,city\none,Oslo\n").expect(422);
        tab.open(service, "");
        signIn("reader-key");

        tab.expectRows(
                "Needs attention",
                "failed | " + broken.name() + ", feed main",
                "stale | " + quiet.name() + ", feed main | 2024-03-01");
        assertThat(tab.page().locator(".diagram a")).hasCount(4);

        List.of(quiet, broken).forEach(shops -> shops.load("full", "now", "id,city\n1,Oslo\n"));
        assertThat(tab.page().getByText("Healthy: 2 feeds and 0 targets.")).isVisible();
        assertThat(tab.table("Needs attention")).isHidden();
    }

    @Test
    void targetsShowHowFarBehindTheyAre() {
        Fixture shops = Fixture.declare(admin, Fixture.SHOPS);
        shops.load("full", "2024-03-01", "id,city\n1,Oslo\n");
        String target = "{\"connection\": \"erp\", \"table\": \"%s\", \"relation\": \"current\"}";
        shops.api().put("/targets/bi", target.formatted("public.dim_shop")).expect(201);
        shops.api().put("/targets/lost", target.formatted("nowhere.dim_shop")).expect(201);
        tab.open(service, shops.page("targets"));
        signIn("loader-key");

        tab.button("Update bi now").click();

        assertThat(tab.page().locator("main")).containsText("public.dim_shop holds revision 2");
        tab.expectRows("Targets", "bi | current | Nothing", "lost | failed | Not filled yet");
    }

    @Test
    void aTargetShowsItsWarningsAndKeepsItsColumnsAndFacts() {
        Fixture shops = Fixture.declare(admin, Fixture.SHOPS);
        shops.load("full", "2024-03-01", "id,city\n1,Oslo\n");
        service.database()
                .jdbc()
                .sql("create table sale (shop_key bigint, sold_on date)")
                .update();
        JsonNode declared = shops.api().put("/targets/bi", """
        {"connection": "erp", "table": "public.dim_of_sale", "relation": "keys", "columns": ["city"],
         "facts": [{"table": "public.sale", "keyColumn": "shop_key", "asOfColumn": "sold_on"}]}
        """).expect(201).json();
        tab.open(service, shops.page("targets"));
        signIn("admin-key");

        tab.button("Update bi now").click();

        assertThat(tab.page().locator("main")).containsText("public.dim_of_sale holds revision 2");
        assertThat(tab.table("Targets")).containsText(Pattern.compile("Warning: .*index"));
        JsonNode kept = shops.api().get("/targets/bi").ok();
        assertThat(kept.get("columns")).hasSize(1).isEqualTo(declared.get("columns"));
        assertThat(kept.get("facts")).hasSize(1).isEqualTo(declared.get("facts"));

        tab.link("Load a file").click();
        tab.choose("2024-02-01.csv", "id,city\n1,Bern\n");
        assertThat(tab.table("Facts"))
                .containsText(Pattern.compile("public.sale shop_key.*1 new key and 0 retired keys"));
    }

    @Test
    void droppingNamesTheTablesThatStay() {
        Fixture shops = Fixture.declare(admin, Fixture.SHOPS);
        shops.api()
                .put("/targets/bi", "{\"connection\": \"erp\", \"table\": \"public.kept\", \"relation\": \"keys\"}")
                .expect(201);
        tab.open(service, shops.page("definition"));
        signIn("admin-key");

        tab.page().getByText("Drop this dimension").click();
        tab.field("Type its name to confirm").fill(shops.name());
        tab.button("Drop for good").click();

        assertThat(tab.notice()).containsText("get no further erasures: public.kept in erp.");
    }

    private void signIn(String key) {
        tab.field("API key").fill(key);
        tab.field("API key").press("Enter");
    }
}
