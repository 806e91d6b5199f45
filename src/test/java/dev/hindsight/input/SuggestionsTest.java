package dev.hindsight.input;

import static dev.hindsight.input.Reading.refused;
import static dev.hindsight.model.ErrorCode.INVALID_VALUE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.input.suggest.Suggestion;
import dev.hindsight.input.suggest.Suggestions;
import dev.hindsight.input.upload.Upload;
import dev.hindsight.model.ColumnType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SuggestionsTest {

    private static Suggestion suggest(String name, String content) {
        try (Upload upload = Reading.of().upload(name, content.getBytes(UTF_8))) {
            return new Suggestions(Reading.LIMITS).suggest(upload);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1                     | -20                  | INTEGER
            0                     | 1                    | INTEGER
            007                   | 8                    | TEXT
            +4712345678           | 5                    | TEXT
            12345678901234567890  | 5                    | TEXT
            1e3                   | 2E5                  | TEXT
            1                     | 2.50                 | DECIMAL
            1.234,5               | 0,5                  | DECIMAL
            1.2.3                 | 1.2                  | TEXT
            Y                     | N                    | BOOLEAN
            F                     | F                    | TEXT
            TRUE                  | ``                   | BOOLEAN
            2023-03-25            | 03/05/2023           | DATE
            2023-03-25            | 2023-03-25 10:00     | TIMESTAMP
            2023-03-25            | 2009                 | TEXT
            [1]                   | {}                   | JSON
            ``                    | ``                   | TEXT
            """)
    void typesFollowTheValues(String first, String second, ColumnType type) {
        Suggestion suggestion = suggest("a.csv", "id;v\n1;" + first + "\n2;" + second + "\n");
        assertThat(suggestion.columns().get(1).type()).isEqualTo(type);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            name,id ~ a,1 ~ b,2                                    | id
            Report,, ~ town,email,n ~ a,x,1 ~ a,y,1                | email
            order_id,line_no,item ~ 1,1,a ~ 1,2,b ~ 2,1,c          | order_id line_no
            price,land,town ~ 1.5,a,x ~ 2.5,a,y ~ 3.5,b,x          | land town
            id,town,_effective_at ~ 1,a,2024-01-01 ~ 1,b,2024-01-02 | id
            a,b,c,d ~ 0,0,0,0 ~ 1,0,0,0 ~ 0,1,0,0 ~ 0,0,1,0 ~ 0,0,0,1 | a b c d
            sku,town                                               | sku
            """)
    void theKeyIsUnique(String lines, String key) {
        assertThat(suggest("a.csv", lines.replace(" ~ ", "\n")).key()).containsExactly(key.split(" "));
    }

    @Test
    void aSampleWithNoKeySaysSo() {
        refused(INVALID_VALUE, "no key", () -> suggest("a.csv", "a,b\n1,\n1,2\n"));
    }

    @Test
    void namesAreValidAndStillMatchTheirFields() {
        String header =
                "Customer ID,postalCode,Größe (cm),2023 sales,valid_from,Price,Price %,_deleted," + "ü".repeat(30);
        assertThat(suggest("a.csv", header).columns())
                .map(column -> column.name() + column.aliases())
                .containsExactly(
                        "customer_id[]",
                        "postal_code[]",
                        "größe_cm[]",
                        "column_2023_sales[2023 sales]",
                        "source_valid_from[valid_from]",
                        "price[]",
                        "price_2[]",
                        "ü".repeat(25) + "[" + "ü".repeat(30) + "]");
    }

    @Test
    void aFieldThatNoColumnCanMatchIsIgnored() {
        Suggestion suggestion = suggest("a.csv", "#,town\n1,Oslo\n2,Bern\n");
        assertThat(suggestion.key()).containsExactly("town");
        assertThat(suggestion.ignoredColumns()).containsExactly("#");
    }

    @Test
    void jsonKeepsItsOwnTypes() {
        String rows = "{\"id\": \"1\", \"n\": 1} {\"id\": \"2\", \"n\": 1.5, \"tags\": [], \"on\": true}";
        assertThat(suggest("a.json", rows).columns())
                .map(Suggestion.Column::type)
                .containsExactly(ColumnType.TEXT, ColumnType.DECIMAL, ColumnType.JSON, ColumnType.BOOLEAN);
    }
}
