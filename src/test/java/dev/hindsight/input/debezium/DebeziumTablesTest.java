package dev.hindsight.input.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.input.Reading;
import dev.hindsight.input.upload.Upload;
import dev.hindsight.model.problem.ErrorCode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DebeziumTablesTest {

    private static final String CUSTOMER = event("c", 1, "public", "customer");
    private static final String MIXED =
            CUSTOMER + event("c", 2, "archive", "customer") + event("t", 3, "public", "orders");

    private final Reading ids = Reading.of("id:integer").option("format", "debezium");

    private static String event(String op, int id, String schema, String table) {
        return """
                {"op": "%s", "after": {"id": %d}, "source": {"ts_ms": 1, "db": "shop", "schema": "%s", "table": "%s"}}
                """.formatted(op, id, schema, table);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            public.customer                  | 1   | shop.public.customer
            shop.archive.customer            | 2   | shop.archive.customer
            public.customer,archive.customer | 1 2 |
            customer                         | 1 2 |
            shop.customer                    | 1 2 |
            other.customer                   | ''  |
            """)
    void theNamedTablesAreKept(String names, String kept, String table) {
        Reading choosing = ids.option("table", names);
        try (Upload upload = choosing.upload("events.jsonl", MIXED.getBytes(UTF_8))) {
            assertThat(String.join(" ", choosing.rows(upload))).isEqualTo(kept);
            assertThat(upload.table().orElse(null)).isEqualTo(table);
        }
    }

    @Test
    void severalTablesNeedAChoice() {
        assertThat(ids.json(CUSTOMER + CUSTOMER)).containsExactly("1", "1");
        Reading.refused(ErrorCode.WRONG_TABLE, "shop.archive.customer", () -> ids.json(MIXED));
    }

    @Test
    void whatNamesNoTableIsRefusedAndNotDropped() {
        List<String> rows = ids.option("table", "customer").json(event("c", 1, "", "") + "{\"id\": 1}");

        assertThat(rows)
                .satisfiesExactly(
                        row -> assertThat(row).contains("source.table"),
                        row -> assertThat(row).contains("Not a Debezium"));
    }
}
