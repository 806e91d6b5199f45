package dev.hindsight.definition;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.platform.Secrets;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.TestService;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class SettingsTest {

    private final Api api = TestService.shared()
            .api()
            .under("/api/v1/dimensions/t_" + Secrets.generate().substring(0, 16));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        {'name': 'a', 'nulable': true}           |                                              | columns[1].nulable is not a field
        {'name': 'a', 'type': 'txt'}             |                                              | columns[1].type is "txt", and must be one of text
        {'type': 'text'}                         |                                              | columns[1].name is missing
        null                                     |                                              | columns[1] is null
        {'name': 'a', 'nullable': true}          |                                              | nullable is for a part of the key
        {'name': 'a', 'type': 'date', 'letterCase': 'lower'} |                                  | letterCase is for text
        {'name': 'a', 'feeds': ['crm']}          |                                              | not among the dimension's feeds
        {'name': 'a'} | , 'feeds': [{'name': 'a'}, {'name': 'a'}]                               | feeds has a twice
        {'name': 'a'} | , 'feeds': [{'name': 'a', 'enriches': true}]                            | no member could live
        {'name': 'a'} | , 'feeds': [{'name': 'a', 'grain': 'day'}]                              | feeds[0].grain is not a field
        {'name': 'a'} | , 'feeds': [{'name': 'a', 'until': '2024-02-30'}]                       | feeds[0].until is "2024-02-30", and must be a date
        {'name': 'a'} | , 'feeds': [{'name': 'a', 'maxUpdatePercent': 101}]                     | from 0 to 100
        {'name': 'a'} | , 'feeds': [{'name': 'a', 'staleAfter': 'P1M'}]                         | feeds[0].staleAfter is 'P1M'
        {'name': 'a'} | , 'staleAfter': 'PT0S'                                                  | such as PT36H
        {'name': 'a'} | , 'loadDefaults': {'mode': 'full'}                                      | loadDefaults cannot hold 'mode'
        {'name': 'a'} | , 'loadDefaults': {'allowFuture': true}                                 | cannot hold 'allowFuture'
        {'name': 'a'} | , 'loadDefaults': {'dateOrder': 'ymd'}                                  | loadDefaults.dateOrder is "ymd"
        {'name': 'a'} | , 'loadDefaults': {'maxRejects': 100001}                                | Give 0 to 100000
        {'name': 'a'} | , 'loadDefaults': {'delimiter': 'ab'}                                   | delimiter is 'ab'
        {'name': 'a'} | , 'sequenceColumn': ['n', 'N']                                          | twice
        """)
    void aFaultIsNamed(String column, String settings, String named) {
        define("{'name': 'id'}, " + column, Objects.toString(settings, ""))
                .refused(ErrorCode.INVALID_DEFINITION, named);
    }

    @Test
    void whatGetGaveChangesNothing() {
        JsonNode declared = define(
                        "{'name': 'id', 'letterCase': 'upper', 'nullable': true}, {'name': 'a', 'feeds': ['b']}",
                        ", 'sequenceColumn': 'lsn', 'loadDefaults': {'table': 't', 'maxRejects': 3}, 'feeds': [{'name': 'b', 'until': '2024-01-01', 'maxDeletePercent': 5.50, 'sequenceColumn': ['x', 'y']}]")
                .expect(201)
                .json();

        assertThat(declared.get("sequenceColumn").stringValue()).isEqualTo("lsn");
        assertThat(api.put("", api.get("").ok()).ok()).isEqualTo(declared);
    }

    @Test
    void aPartOfTheKeyCanBecomeNullable() {
        String key = ", 'key': ['id', 'part']";
        String nullable = "{'name': 'id'}, {'name': 'part', 'type': 'integer', 'nullable': true}";
        api.put("", json("{'columns': [{'name': 'id'}, {'name': 'part', 'type': 'integer'}]" + key + "}"))
                .expect(201);
        load("id,part\na,1\n").expect(201);
        load("id,part\na,\n").refused(ErrorCode.INVALID_VALUE, "nullable");

        api.put("", json("{'columns': [" + nullable + "]" + key + "}")).ok();
        load("id,part\na," + Long.MIN_VALUE + "\na,\na,1\n").expect(201);

        assertThat(api.get("/members").items())
                .map(row -> row.at("/key/part").toString())
                .containsExactly("null", Long.toString(Long.MIN_VALUE), "1");
        assertThat(api.post("/lookups?asOf=now", json("[{'id': 'a', 'part': null}]"))
                        .ok()
                        .at("/items/0/surrogateKey"))
                .isEqualTo(api.get("/members/a,").ok().get("surrogateKey"));
        api.put("", json("{'columns': [" + nullable.replace("true", "false") + "]" + key + "}"))
                .refused(ErrorCode.INCOMPATIBLE_DEFINITION, "nullable");
    }

    @Test
    void letterCaseReachesStoredLoadsAndFiltersButNotAStoredKey() {
        define("{'name': 'id'}, {'name': 'mail'}", "").expect(201);
        load("id,mail\na,A@X\n").expect(201);
        load("id,mail\na,a@X\n").expect(201);

        define("{'name': 'id', 'letterCase': 'lower'}, {'name': 'mail'}", "")
                .refused(ErrorCode.INCOMPATIBLE_DEFINITION, "letterCase");
        api.put(
                        "?allowLoss=true",
                        json("{'key': ['id'], 'columns': [{'name': 'id'}, {'name': 'mail', 'letterCase': 'lower'}]}"))
                .ok();

        assertThat(api.param("filter", "mail.like.A@*").get("/versions").items())
                .map(row -> row.at("/attributes/mail").stringValue())
                .containsExactly("a@x");
    }

    private Reply define(String columns, String settings) {
        return api.put("", json("{'key': ['id'], 'columns': [" + columns + "]" + settings + "}"));
    }

    private Reply load(String csv) {
        return api.type("text/csv").post("/loads", csv);
    }

    private static JsonNode json(String singleQuoted) {
        return Api.json(singleQuoted.replace('\'', '"'));
    }
}
