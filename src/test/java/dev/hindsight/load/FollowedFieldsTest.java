package dev.hindsight.load;

import static dev.hindsight.testing.TestDimension.childOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.TestDimension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FollowedFieldsTest {

    private final TestDimension category = TestDimension.declare("id:integer, name", "");
    private final TestDimension product = childOf(category, "label=up.name::6");

    @Test
    void aFieldForAFollowedColumnIsRefusedForWhatItIs() {
        assertThat(product.post("", "id,parent,Label", "1,1,Toys")
                        .refused(ErrorCode.UNKNOWN_COLUMN, "follows a parent: label", "ignoredColumns", "feeds")
                        .toString())
                .doesNotContain("Declare", "No column matches");
        product.post("", "id,size,label", "1,1,Toys")
                .refused(ErrorCode.UNKNOWN_COLUMN, "No column matches 'size'.", "follows a parent: label");
        product.post("mode=import", "id,parent,label,valid_from", "1,1,Toys,2024-01-01")
                .refused(ErrorCode.UNKNOWN_COLUMN, "follows a parent: label");

        product.post("unknown=ignore", "id,parent,label", "1,1,Toys").expect(201);
        product.redefine(
                        "",
                        "id:integer, parent:integer, label=up.name::6",
                        category.asParent() + ", 'ignoredColumns': ['label']")
                .ok();
        product.post("", "id,parent,label", "2,1,Toys").expect(201);
        assertThat(product.history()).hasSize(2).allMatch(version -> version.contains(" 1 null "));
    }

    @Test
    void aFullLoadAndAChangeEventDoNotLackAFollowedColumn() {
        category.load("2024-01-01", "id,name", "1,Toys", "2,Books");
        product.post("mode=full&effectiveAt=2024-01-01", "id,parent", "1,1").expect(201);
        product.post("mode=full&effectiveAt=2024-02-01", "id,parent", "1,1").expect(201);
        product.api()
                .type("application/json")
                .post("/loads?format=debezium", """
                {"op": "u", "after": {"id": 1, "parent": 2}, "source": {"table": "p", "ts_ms": 1709251200000}}
                """)
                .expect(201);

        assertThat(product.history())
                .containsExactly("1 1 Toys 2024-01-01 2024-03-01", "1 2 Books 2024-03-01 9999-12-31");
    }

    @ParameterizedTest
    @CsvSource({"csv, text/csv", "jsonl, application/x-ndjson"})
    void anExportIsImportedAgain(String format, String type) {
        product.load("2024-01-01", "id,parent", "2,1", "1,1");
        category.load("2024-01-01", "id,name", "1,Toys");
        category.load("2024-02-01", "id,name", "1,Games");
        TestDimension copy = childOf(category, "label=up.name::6");

        copy.api()
                .type(type)
                .post(
                        "/loads?mode=import",
                        product.api().get("/versions?format=" + format).text())
                .expect(201);

        assertThat(copy.history()).isEqualTo(product.history()).hasSize(4);
        assertThat(copy.keys()).isEqualTo(product.keys());
    }
}
