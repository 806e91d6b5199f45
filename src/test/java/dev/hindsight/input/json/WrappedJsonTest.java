package dev.hindsight.input.json;

import static dev.hindsight.input.Reading.refused;
import static dev.hindsight.model.problem.ErrorCode.INVALID_PARAMETER;
import static dev.hindsight.model.problem.ErrorCode.LIMIT_EXCEEDED;
import static dev.hindsight.model.problem.ErrorCode.MALFORMED_BODY;
import static dev.hindsight.model.problem.ErrorCode.MISSING_COLUMN;
import static dev.hindsight.model.problem.ErrorCode.UNKNOWN_COLUMN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.input.Reading;
import org.junit.jupiter.api.Test;

class WrappedJsonTest {

    private static final String WRAPPED = """
            {"tags": [{"a": 1}, {"a": 2}, {"a": 3}], "none": [],
             "result": {"x.y": {"items": [{"id": 1, "town": "Oslo"}, {"id": 2}]}, "next": null}, "total": 2}""";

    private final Reading towns = Reading.of("id:integer", "town");
    private final Reading wrapped = towns.option("rows-at", "result.x.y.items");

    @Test
    void theRowsAreWhereRowsAtSays() {
        assertThat(wrapped.json(WRAPPED)).containsExactly("1 | Oslo", "2 | -");
        assertThat(wrapped.json(WRAPPED + WRAPPED)).hasSize(4);
        assertThat(towns.option("rows-at", "none").json(WRAPPED)).isEmpty();
    }

    @Test
    void aDocumentThatLacksItsRowsOrItsEndIsRefused() {
        refused(INVALID_PARAMETER, "no array there", () -> wrapped.json("{\"result\": null}"));
        refused(INVALID_PARAMETER, "no array there", () -> wrapped.json(WRAPPED + "{\"error\": 429}"));
        refused(INVALID_PARAMETER, "array of rows", () -> wrapped.json("[{\"id\": 1}]"));
        for (int length = 0; length < WRAPPED.length(); length++) {
            String cut = WRAPPED.substring(0, length);
            refused(MALFORMED_BODY, "", () -> wrapped.json(cut));
        }
    }

    @Test
    void aRefusalPrefersTheArrayWithTheMostColumnsToALongerOne() {
        String document = """
                {"included": [{"id": 7}, {"id": 8}], "data": [{"id": 1, "town": "Oslo"}]}""";

        refused(UNKNOWN_COLUMN, "rowsAt=data", () -> towns.json(document));
    }

    @Test
    void aRefusalNamesThePathThatMendsIt() {
        String advice = "rowsAt=result.x.y.items";

        refused(UNKNOWN_COLUMN, advice, () -> towns.json(WRAPPED));
        refused(MISSING_COLUMN, advice, () -> towns.ignoringUnknown().json(WRAPPED));
        refused(
                INVALID_PARAMETER,
                advice,
                () -> towns.option("rows-at", "items").json(WRAPPED));
        refused(UNKNOWN_COLUMN, advice, () -> towns.option("rows-at", "tags").json(WRAPPED));
        assertThat(refused(UNKNOWN_COLUMN, "tags", () -> towns.json("{\"id\": 1, \"tags\": [{\"a\": 1}]}"))
                        .detail())
                .doesNotContain("rowsAt");
    }

    @Test
    void aWrapperMayBeLargerThanARow() {
        String filler = "{\"note\": \"" + "x".repeat(1000) + "\"},";
        String large = "{\"log\": [" + filler.repeat(9000) + "{}], \"items\": [" + "{\"id\": 1},".repeat(999)
                + "{\"id\": 2}]}";

        refused(LIMIT_EXCEEDED, "rowsAt=items", () -> towns.json(large));
        assertThat(towns.option("rows-at", "items").json(large)).hasSize(1000);
    }
}
