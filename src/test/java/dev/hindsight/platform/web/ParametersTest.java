package dev.hindsight.platform.web;

import static dev.hindsight.model.problem.ErrorCode.INVALID_PARAMETER;
import static dev.hindsight.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Api;
import dev.hindsight.testing.RawHttp;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParametersTest {

    private final Api api = Probe.service().api().under("/api/probe");
    private final int port = Probe.service().port();

    @Test
    void bindsARecordInTheApisSpelling() {
        assertThat(api.get("/options?pace=Very-Fast&limit=5&dryRun=true&label=a+b%2B%C3%BC&filter=id.in.(1,2)")
                        .ok())
                .isEqualTo(json("""
                        {"pace": "very-fast", "limit": 5, "dryRun": true, "label": "a b+ü",
                         "filter": ["id.in.(1,2)"]}"""));
    }

    @Test
    void neverSplitsAListAtCommas() {
        assertThat(api.get("/tags?tag=a,b").ok()).isEqualTo(json("[\"a,b\"]"));
        assertThat(api.get("/tags?tag=a,b&tag=c").ok()).isEqualTo(json("[\"a,b\", \"c\"]"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            /options?dryrun=true          | 'dryrun'  | pace, limit, dryRun, label, filter
            /options?!label=x             | '!label'  | label
            /numbers/1?x=1                | 'x'       | takes none
            /options?limit=1&limit=2      | 'limit'   | once
            /options?pace=VERY_FAST       | 'pace'    | slow, very-fast
            /tags?tag=a&pace=             | 'pace'    | slow, very-fast
            /options?dryRun               | 'dryRun'  | true or false
            /options?dryRun=%20           | 'dryRun'  | true or false
            /options?dryRun=maybe         | 'maybe'   | true or false
            /options?limit=1.5            | 'limit'   | whole number
            /options?limit=1+0            | 'limit'   | whole number
            /options?limit=99999999999    | 'limit'   | 2147483647
            /options?label=               | 'label'   | empty
            /options?label=a%00           | 'label'   | cannot be
            /options?filter=a&filter=     | 'filter'  | empty
            /options?label=50%            | label=50% | %25
            /options?label=%FC            | label=%FC | UTF-8
            /tags                         | 'tag'     | not present
            /numbers/seven                | 'id'      | whole number
            """)
    void refusesByName(String target, String name, String wayOut) {
        RawHttp.send(port, "GET /api/probe" + target).refused(INVALID_PARAMETER, name, wayOut);
    }

    @Test
    void takesNoParameterFromAHeader() {
        var options =
                api.header("Label", "x").header("Pace", "slow").get("/options").ok();

        assertThat(options.path("label").isNull()).isTrue();
        assertThat(options.path("pace").isNull()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"application/x-www-form-urlencoded", "multipart/form-data; boundary=b"})
    void leavesABodyThatClaimsToBeAFormUnread(String type) {
        assertThat(api.type(type).post("/echo?limit=1", "label=body&50%").ok())
                .isEqualTo(json("[\"label=body&50%\", \"null\"]"));
    }

    @Test
    void acceptsWhatPeopleTypeUnencoded() {
        String typed = "|[]{}^`<>\"\\";

        assertThat(RawHttp.send(port, "GET /api/probe/options?label=" + typed)
                        .ok()
                        .path("label")
                        .asString())
                .isEqualTo(typed);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a%2Fb",
                "a%5Cb",
                "50%25",
                "%252F",
                "%2E%2E",
                "..",
                ".",
                "a;b",
                "a%3Bb",
                "a//b",
                "%2F%2F",
                "..%2F..%2F..%2F..%2F..%2Fx",
                "a%0Ab",
                "%E6%9D%B1%E4%BA%AC",
                "a.json",
                "a|b",
                "a,b%2Cc"
            })
    void passesAnyMemberKeyOnAsItWasSent(String key) {
        for (String path : new String[] {"/api/probe/members/" + key, "/api/probe/members/" + key + "/versions"}) {
            assertThat(RawHttp.send(port, "GET " + path).ok().get(0).asString()).isEqualTo(path);
        }
    }

    @Test
    void keepsDecimalsExactAndPlain() {
        assertThat(api.post("/amounts", "{\"value\": 1.234567890123456789012345E-9}")
                        .text())
                .isEqualTo("{\"value\":0.000000001234567890123456789012345}");
    }
}
