package dev.hindsight.definition;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class FirstLoadPreviewTest {

    private static final String PATH = "/api/v1/first-load-previews";
    private static final String END = "--x--\r\n";
    private static final String DEFINITION = """
            --x\r
            Content-Disposition: form-data; name="definition"\r
            \r
            {"key": ["id"], "loadDefaults": {"nullValue": "N/A"},
             "columns": [{"name": "id", "type": "integer"}, {"name": "floors", "type": "integer"}]}\r
            """;

    private final Api api = TestService.shared().api().type("multipart/form-data; boundary=x");

    @Test
    void answersAsADryRunAndLeavesNothingBehind() {
        JsonNode report = api.param("mode", "full")
                .post(PATH, DEFINITION + file("id,floors\n1,N/A\n2,3") + END)
                .ok();
        api.post(PATH, DEFINITION + file("id,floors\n1,many") + END).refused(ErrorCode.INVALID_VALUE, "floors");

        assertThat(report.at("/members/new").asInt()).isEqualTo(2);
        assertThat(report.at("/sample/1/after/0/attributes/floors").asInt()).isEqualTo(3);
        assertThat(TestDimension.cities().query("""
                        select name from hindsight.dimension where name like 'rehearsal%%'
                        union all select relname from pg_class where relname like 'rehearsal%%'
                        """)).isEmpty();
    }

    @Test
    void anExportIsImportedWithoutTheDefaultsOfTheSourcesFiles() {
        TestDimension old = TestDimension.declare("id:integer, floors:integer", "");
        old.load("2020-01-01", "id,floors", "1,2");
        old.load("2020-02-01", "id,floors", "1,3");
        String export = old.api().get("/versions?format=csv").text();
        String definition = DEFINITION.replace("\"nullValue\": \"N/A\"", "\"toInclusive\": true");

        JsonNode report = api.param("mode", "import")
                .post(PATH, definition + file(export) + END)
                .ok();

        assertThat(report.at("/sample/0/after").size()).isEqualTo(2);
    }

    @Test
    void aPreviewFollowsItsParentAndItself() {
        TestDimension city = TestDimension.cities();
        city.load("2020-01-01", "id,city", "7,Oslo");
        String definition = DEFINITION.substring(0, DEFINITION.indexOf('{')) + """
            {"name": "staff", "key": ["id"],
             "references": [{"name": "site", "dimension": "%s", "columns": ["site"]},
                            {"name": "boss", "dimension": "staff", "columns": ["boss"]}],
             "columns": [{"name": "id"}, {"name": "site", "type": "integer"}, {"name": "boss"},
                         {"name": "city", "from": "site.city"}, {"name": "boss_site", "from": "boss.site"}]}\r
            """;
        String rows = file("id,site,boss\na,7,b\nb,8,") + END;

        assertThat(api.post(PATH, definition.formatted(city.name()) + rows)
                        .ok()
                        .at("/sample/0/after/0/attributes")
                        .toString())
                .contains("\"city\":\"Oslo\",\"boss_site\":8");
        api.post(PATH, definition.formatted("nowhere") + rows)
                .refused(ErrorCode.INVALID_DEFINITION, "references[0].dimension");
    }

    @Test
    void theDefinitionComesFirst() {
        api.post(PATH, file("id\n1") + DEFINITION + END).refused(ErrorCode.MALFORMED_BODY, "'definition'");
        api.type("text/csv").post(PATH, "id\n1").refused(ErrorCode.UNSUPPORTED_FORMAT, "multipart/form-data");
    }

    private static String file(String rows) {
        return "--x\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a.csv\"\r\n\r\n" + rows + "\r\n";
    }
}
