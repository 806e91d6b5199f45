package dev.hindsight.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import dev.hindsight.testing.Api;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestService;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Slow
class ValuesTest {

    private static final String MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>";

    @RegisterExtension
    final Tab tab = new Tab();

    private final TestService service = TestService.shared();

    @Test
    void markupIsTextOnEveryPage() {
        Fixture notes = Fixture.declare(service.api(), """
                {"key": ["id"], "grain": "day", "description": "%s", "columns": [{"name": "id"}, {"name": "note"}]}
                """.formatted(MARKUP));
        notes.load("full", "2024-03-01", "id,note\n" + MARKUP + ",plain\n");
        long load = notes.api()
                .param("effectiveAt", "2024-03-02")
                .param("label", MARKUP)
                .post("/loads", List.of(Map.of("id", MARKUP, "note", MARKUP)))
                .expect(201)
                .json()
                .path("id")
                .asLong();

        for (String page : List.of(
                "members?filter=" + Api.encode("note.eq." + MARKUP),
                "member?key=" + Api.encode(MARKUP),
                "compare",
                "loads",
                "loads/" + load + "/revert",
                "definition")) {
            tab.open(service, notes.page(page));
            assertThat(tab.page().locator("main")).containsText(MARKUP);
            assertThat(tab.page().locator("main img, main script, [role=alert]"))
                    .hasCount(0);
        }
    }

    @Test
    void numbersAreExactAndNullIsNotEmptyText() {
        Fixture readings = Fixture.declare(service.api(), """
                {"key": ["id"], "columns": [{"name": "id", "type": "integer"}, {"name": "amount", "type": "decimal"},
                 {"name": "constructor"}, {"name": "extra", "type": "json"}]}
                """);
        readings.load("full", "2024-03-01", """
                [{"id": 9007199254740992, "amount": 0.00000001, "constructor": "null", "extra": "7"},
                 {"id": 9007199254740993, "amount": 12345678901234567890.123456789, "constructor": "",
                  "extra": {"n": 9007199254740993}},
                 {"id": 9223372036854775807, "amount": 1, "constructor": null, "extra": 7}]
                """);

        tab.open(service, readings.page("members"));

        tab.expectRows(
                "Members",
                "9007199254740992 | 0.00000001 | null | \"7\"",
                "9007199254740993 | 12345678901234567890.123456789 | empty | {\"n\":9007199254740993}",
                "9223372036854775807 | 1 | null | 7");
        assertThat(tab.table("Members").locator(".absent")).hasText(new String[] {"empty", "null"});
        tab.link("9007199254740993").click();
        assertThat(tab.page().locator(".facts")).containsText("12345678901234567890.123456789");
    }

    @Test
    void anyKeyLeadsToItsMember() {
        Fixture paths = Fixture.declare(service.api(), """
                {"key": ["path"], "columns": [{"name": "path"}, {"name": "note"}]}
                """);
        List<String> keys = List.of(".", "..", "a/../b\\c", "50% + 1?#&=;", "x,y", "東京 🙂");
        paths.api()
                .post(
                        "/loads",
                        keys.stream()
                                .map(key -> Map.of("path", key, "note", "of " + key))
                                .toList())
                .expect(201);
        tab.open(service, paths.page("members"));

        for (String key : keys) {
            tab.link(key).click();
            assertThat(tab.page().locator(".facts dd")).hasText("of " + key);
            tab.page().goBack();
        }
    }

    @Test
    void aCompositeKeyKeepsItsPartsApart() {
        Fixture pairs = Fixture.declare(service.api(), """
                {"key": ["b", "a"], "columns": [{"name": "a"}, {"name": "b"}, {"name": "note"}]}
                """);
        pairs.load("full", "2024-03-01", """
                [{"b": "x,y", "a": "z", "note": "first"}, {"b": "x", "a": "y,z", "note": "second"}]
                """);
        tab.open(service, pairs.page("members"));

        tab.link("y,z").click();

        assertThat(tab.page().locator(".facts dd")).hasText("second");
    }
}
