package dev.hindsight.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.TestDimension;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ImportedStartsAndKeysTest {

    private static final String HEADER = "surrogate_key,id,city,valid_from,valid_to";

    private final TestDimension cities = TestDimension.cities();

    @Test
    void aFirstRowWithNoStartHoldsFrom1900() {
        send("1,1,Oslo,,2024-06-01", "2,1,Bern,2024-06-01,", "3,2,Rome,,").expect(201);

        assertThat(cities.history())
                .containsExactly(
                        "1 Oslo 1900-01-01 2024-06-01", "1 Bern 2024-06-01 9999-12-31", "2 Rome 1900-01-01 9999-12-31");
        assertThat(cities.keys()).containsExactly(1L, 2L, 3L);
    }

    @Test
    void soDoesOneThatOmitsTheField() {
        cities.api().type("application/json").post("/loads?mode=import", """
                [{"id": 1, "city": "Oslo"}, {"id": 2, "city": "Rome", "valid_from": "2024-01-01"}]
                """).expect(201);

        assertThat(cities.history()).containsExactly("1 Oslo 1900-01-01 9999-12-31", "2 Rome 2024-01-01 9999-12-31");
    }

    @Test
    void noOtherRowMayLackItsStart() {
        send("1,1,Oslo,2024-01-01,2024-06-01", "2,1,Bern,,").refused(ErrorCode.MISSING_TIME, "Row 2");
        send("1,1,Oslo,,", "2,1,Oslo,,").refused(ErrorCode.MISSING_TIME);
        send("1,1,Oslo,,2024-06-01", "2,1,Bern,,2024-09-01").refused(ErrorCode.MISSING_TIME);
    }

    @Test
    void anUnknownMembersKeyResolvesAsMinusOneDoes() {
        JsonNode report = send("0,,,,", "-2,,Not applicable,,", "1,1,Oslo,2024-01-01,")
                .expect(201)
                .json();

        assertThat(report.get("suppressed").intValue()).isEqualTo(2);
        cities.api().get("/versions/0").refused(ErrorCode.GONE);
        assertThat(cities.query("select issued_key, city from $view_keys order by 1"))
                .containsExactly("-2 null", "-1 null", "0 null", "1 Oslo");
        send("0,,,,").expect(201);
        send("0,2,Rome,2024-01-01,").refused(ErrorCode.KEY_CONFLICT);
    }

    @Test
    void aReadmittedMemberComesBackWithItsKeys() {
        String[] rows = {"1,1,Oslo,2024-01-01,2024-06-01", "2,1,Bern,2024-06-01,"};
        JsonNode first = send(rows).expect(201).json();
        JsonNode erasure = cities.api().post("/members/1/erase").ok();
        cities.api().post("/members/1/readmit").expect(204);

        send("1,2,Rome,2024-01-01,").refused(ErrorCode.KEY_CONFLICT);
        send(rows).expect(201);

        assertThat(cities.keys()).containsExactly(1L, 2L);
        assertThat(cities.items("/rekeys?sinceRevision=" + first.get("revision")))
                .isEmpty();
        assertThat(cities.items("/retired-keys")).isEmpty();
        assertThat(cities.query("select issued_key, city from $view_keys order by 1"))
                .containsExactly("-1 null", "1 Oslo", "2 Bern");
        cities.api().get("/versions/1?revision=" + erasure.get("revision")).refused(ErrorCode.GONE);
    }

    private Reply send(String... rows) {
        return cities.post("mode=import", HEADER, String.join("\n", rows));
    }
}
