package dev.hindsight.memory;

import static dev.hindsight.memory.LargeDimension.csv;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.ServiceProcess;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDatabase;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.unit.DataSize;
import tools.jackson.databind.JsonNode;

/** Erased members, and their values, that would not fit in a small heap if they were held as objects. */
@Slow
class ManyErasedTest {

    private static final int PARENTS = 100_000;

    @Test
    void manyParentsAreErasedAndAMillionMembersKeptOut(@TempDir Path folder) {
        TestDatabase database = TestDatabase.fresh();
        var settings = new HashMap<>(database.settings());
        Stream.of("sort-buffer", "chunk-bytes").forEach(size -> settings.put("hindsight.tuning." + size, "2MB"));
        try (ServiceProcess service = ServiceProcess.launch(folder, settings, DataSize.ofMegabytes(144))
                .awaitServing()) {
            LargeDimension people = LargeDimension.declare(service.url(), "id:integer, name");
            LargeDimension accounts = people.declareChild("name=up.name");
            people.load("effectiveAt=2024-01-01", csv("id,name", PARENTS, id -> id + "," + "Ab".repeat(150) + id));
            JsonNode loaded = accounts.load("effectiveAt=2024-01-01", csv("id,parent", PARENTS, id -> id + "," + id));

            people.api()
                    .type("text/csv")
                    .post("/erasures", csv("id", PARENTS - 1, String::valueOf))
                    .ok();
            database.jdbc().sql("""
                    insert into hindsight.erased_member
                    select (select dimension_id from hindsight.erased_member limit 1), sha256(int4send(other)) as key_hash
                    from generate_series(1, 900000) other order by key_hash
                    """).update();

            assertThat(accounts.api()
                            .get("/versions?search=abab&revision=" + loaded.get("revision"))
                            .items())
                    .map(version -> version.at("/key/id").intValue())
                    .containsExactly(PARENTS - 1);
            JsonNode again =
                    people.load("effectiveAt=2024-02-01", csv("id", 5 * PARENTS, row -> String.valueOf(row % PARENTS)));
            assertThat(again.get("suppressed").intValue()).isEqualTo(5 * (PARENTS - 1));
            assertThat(service.log()).doesNotContain("OutOfMemoryError");
        }
    }
}
