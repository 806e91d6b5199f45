package dev.hindsight.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.ErrorCode;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.TestService;
import org.junit.jupiter.api.Test;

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
}
