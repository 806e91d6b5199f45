package dev.hindsight.lookup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.input.file.FileMedia;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.DuckDb;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.TestDimension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One file of facts through several lookups. */
class StarLookupTest {

    private static final String PARQUET = FileMedia.PARQUET_TYPE;

    private final TestDimension cities = TestDimension.cities();

    StarLookupTest() {
        cities.load("2024-01-01", "id,city", "1,Oslo", "2,Rome");
    }

    private Reply csv(String query, String facts) {
        return cities.api().type("text/csv").accept("text/csv").post("/lookups?asOf=now&" + query, facts);
    }

    private byte[] parquet(String query, String type, Object facts) {
        return cities.api().type(type).accept(PARQUET).download("/lookups?asOf=now&" + query, facts);
    }

    @Test
    void csvCellsComeBackAsTheyWere() {
        String facts = "bill_to,ship_to,note\n1,2,\"\"\n\"2\",,\" x \"\n1,9, y \n\"\",\"\",\"\"\n";
        facts = csv("keyColumns=bill_to&as=bill_key,bill_city&include=city", facts)
                .expect(200)
                .text();
        assertThat(csv("keyColumns=ship_to&as=ship_key", facts)
                        .expect(200)
                        .text()
                        .lines())
                .containsExactly(
                        "bill_to,ship_to,note,bill_key,bill_city,ship_key",
                        "1,2,\"\",1,Oslo,2",
                        "\"2\",,\" x \",2,Rome,",
                        "1,9, y ,1,Oslo,",
                        "\"\",\"\",\"\",,,");
    }

    @ParameterizedTest
    @ValueSource(strings = {"V1", "V2"})
    void parquetFactsKeepTheirTypes(String version) {
        String rows = """
                SELECT (i % 3)::TINYINT AS bill_to, '2' AS ship_to, (i / 8)::FLOAT AS weight, 1.50::DECIMAL(9,2) AS price,
                       TIMESTAMP_NS '2024-01-01 00:00:00.123456789' AS sold, '\\xFF'::BLOB AS raw, [{a: i}] AS lines
                FROM range(5000) rows(i)
                """;
        byte[] facts = DuckDb.write(rows, "ROW_GROUP_SIZE 2048", "COMPRESSION zstd", "PARQUET_VERSION " + version);
        byte[] keyed = parquet("keyColumns=bill_to&as=bill_key&include=city&onMissing=unknown", PARQUET, facts);
        keyed = parquet("keyColumns=ship_to&as=ship_key", PARQUET, keyed);
        assertThat(DuckDb.columns(keyed))
                .startsWith(DuckDb.columns(facts).toArray(String[]::new))
                .endsWith("bill_key BIGINT", "city VARCHAR", "ship_key BIGINT");
        assertThat(DuckDb.read(keyed, "FROM FILE"))
                .isEqualTo(DuckDb.read(
                        facts, "SELECT *, [-1, 1, 2][bill_to + 1], [NULL, 'Oslo', 'Rome'][bill_to + 1], 2 FROM FILE"));
    }

    @Test
    void factsChangeFormatWithoutChangingValues() {
        assertThat(DuckDb.read(parquet("", "text/csv", "id,zip,note\n1,007,\"\"\n2,,\n"), "FROM FILE"))
                .containsExactly("1 | 007 |  | 1", "2 | ∅ | ∅ | 2");
        byte[] facts = DuckDb.write("SELECT 1 AS id, '' AS a, ' x' AS b, 1.50 AS c");
        assertThat(cities.api()
                        .type(PARQUET)
                        .accept("text/csv")
                        .post("/lookups?asOf=now", facts)
                        .text()
                        .lines())
                .containsExactly("id,a,b,c,surrogate_key", "1,\"\",\" x\",1.50,1");
        assertThat(DuckDb.columns(parquet("", PARQUET, DuckDb.write("SELECT 1 AS id LIMIT 0"))))
                .containsExactly("id INTEGER", "surrogate_key BIGINT");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "as=Note",
                "include=city&as=key",
                "as=key,key&include=city",
                "",
                "as=a,b",
                "as=-",
                "keyColumns=id,note"
            })
    void aBadNameIsRefusedBeforeAnythingIsInferred(String query) {
        csv("onMissing=infer&" + query, "id,note,city,surrogate_key\n9,a,b,c\n").refused(ErrorCode.INVALID_PARAMETER);
        assertThat(cities.keys()).hasSize(2);
    }

    @Test
    void keyColumnsTakesThePlaceOfTheKeysOwnNames() {
        TestDimension stores = TestDimension.declare("chain, number:integer, city", "'key': ['chain', 'number']");
        stores.load("2024-01-01", "chain,number,city", "a,1,Oslo", "a,2,Rome");
        Api lookups = stores.api().param("asOf", "now").param("include", "city");
        String facts = "[{\"chain\": \"a\", \"number\": 1, \"to\": \"a\", \"to_no\": 2, \"city\": \"Bern\"}]";
        assertThat(lookups.post("/lookups?keyColumns=to,to_no", facts)
                        .ok()
                        .at("/items/0/attributes/city")
                        .asString())
                .isEqualTo("Rome");
        lookups.post("/lookups?keyColumns=to,from_no", facts).refused(ErrorCode.MISSING_COLUMN, "from_no");
    }
}
