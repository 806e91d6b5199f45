package dev.hindsight.input.suggest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.TestService;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Uploads as they pass through the real server. */
class SuggestionApiTest {

    private static final String PATH = "/api/v1/definition-suggestions";
    private static final String CSV = "Code;Valid from\n007;03/05/2023\n";
    private static final String DEFINITION = """
            {"key": ["code"], "columns": [
              {"name": "code", "type": "text"},
              {"name": "source_valid_from", "type": "date", "aliases": ["Valid from"]}],
             "loadDefaults": %s}
            """;

    private final Api api = TestService.shared().api();

    @Test
    void answersForABody() {
        assertThat(api.type("text/csv")
                        .param("dateOrder", "dmy")
                        .post(PATH, CSV)
                        .ok())
                .isEqualTo(Api.json(DEFINITION.formatted("{\"dateOrder\": \"dmy\"}")));
    }

    @Test
    void answersForAForm() {
        String form = "--x\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a.csv\"\r\n\r\n" + CSV
                + "\r\n--x--\r\n";
        assertThat(api.type("multipart/form-data; boundary=x")
                        .param("delimiter", ";")
                        .post(PATH, form)
                        .ok())
                .isEqualTo(Api.json(DEFINITION.formatted("{\"delimiter\": \";\"}")));
    }

    @Test
    void curlsDefaultTypeIsToldTheHeaderToSend() {
        api.type("application/x-www-form-urlencoded")
                .post(PATH, CSV)
                .refused(ErrorCode.UNSUPPORTED_FORMAT, "Content-Type: text/csv");
    }

    @Test
    void aBadOptionIsNamed() {
        api.type("text/csv")
                .param("dateOrder", "ymd")
                .post(PATH, CSV)
                .refused(ErrorCode.INVALID_PARAMETER, "dateOrder");
    }

    @ParameterizedTest
    @ValueSource(strings = {"""
                id,town,dbt_scd_id,dbt_updated_at,dbt_valid_from,dbt_valid_to
                1,Oslo,f0,2020-01-01,2020-01-01,2020-06-01
                1,Bern,f1,2020-06-01,2020-06-01,
                """, """
                id,town,_fivetran_start,_fivetran_end,_fivetran_active
                1,Oslo,2020-01-01T00:00:00Z,2020-05-31T23:59:59.999Z,false
                1,Bern,2020-06-01T00:00:00Z,9999-12-31T23:59:59.999Z,true
                """, """
                id,town,_dlt_id,_dlt_valid_from,_dlt_valid_to
                1,Oslo,f0,2020-01-01,2020-06-01
                1,Bern,f1,2020-06-01,
                """, """
                town_sk;code;part;town;Start Date;End Date;is_current
                -1;;;?;;;Y
                7;ab;;Oslo;2020-01-01;2020-05-31;N
                8;AB;;Bern;2020-06-01;infinity;Y
                2 rows
                """, """
                town_sk,id,town,valid_from,valid_to
                f0,1,Oslo,2020-01-01,2020-06-01
                f1,1,Bern,2020-06-01,
                """})
    void aHistoryTableImportsAsItsSuggestionSays(String csv) {
        JsonNode suggestion = api.type("text/csv").post(PATH, csv).ok();
        Api dimension = declared(suggestion);
        Api importing = dimension.type("text/csv");
        for (var parameter : suggestion.path("import").path("parameters").properties()) {
            importing = importing.param(parameter.getKey(), parameter.getValue().asString());
        }

        dimension.type("text/csv").post("/loads", csv).refused(ErrorCode.UNKNOWN_COLUMN, "mode=import");
        importing.post("/loads", csv).expect(201);

        assertThat(dimension
                        .accept("text/csv")
                        .get("/versions?select=town,valid_from,is_deleted")
                        .text()
                        .lines()
                        .skip(1))
                .containsExactly("Oslo,2020-01-01T00:00:00Z,false", "Bern,2020-06-01T00:00:00Z,false");
    }

    @Test
    void aFileLoadsUnderItsSuggestedSettings() {
        String json = """
                {"total": 3, "items": [{"code": "A", "withdrawn": "2001", "deleted_at": null},
                  {"code": "A", "withdrawn": null, "deleted_at": null},
                  {"code": "B", "withdrawn": null, "deleted_at": "2024-01-01"}]}""";
        Api dimension = declared(api.post(PATH, Api.json(json)).ok());

        dimension.post("/loads", Api.json(json)).expect(201);

        assertThat(dimension
                        .accept("text/csv")
                        .get("/members?select=code,withdrawn")
                        .text()
                        .lines()
                        .skip(1))
                .containsExactly("A,", "A,2001");
    }

    private Api declared(JsonNode suggestion) {
        Api dimension = api.under(
                "/api/v1/dimensions/suggested_" + UUID.randomUUID().toString().substring(0, 8));
        dimension.put("", suggestion).expect(201);
        return dimension;
    }
}
