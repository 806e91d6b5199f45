package dev.hindsight.memory;

import static dev.hindsight.memory.LargeDimension.csv;
import static dev.hindsight.memory.LargeDimension.day;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.ServiceProcess;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.unit.DataSize;
import tools.jackson.databind.JsonNode;

/** The default limits are made for 512 MB. With far less, a load that they allow can run out of memory. */
@Slow
class HeapTooSmallTest {

    @Test
    void theLoadIsListedAsFailedForThatReason(@TempDir Path folder) {
        try (ServiceProcess service = ServiceProcess.launch(
                        folder, TestDatabase.fresh().settings(), DataSize.ofMegabytes(128))
                .awaitServing()) {
            LargeDimension notes = LargeDimension.declare(service.url(), "id:integer, note");

            notes.post("", csv("id,note,_effective_at", 34, row -> "1,ж" + "n".repeat(900_000) + "," + day(row)))
                    .refused(ErrorCode.UNAVAILABLE, "ran out of memory");

            JsonNode listed = notes.api().get("/loads").items().get(0);
            assertThat(listed.get("status").stringValue()).isEqualTo("failed");
            assertThat(listed.at("/problem/detail").stringValue()).contains("ran out of memory");
            notes.load("", "id,note\n1,short\n");
        }
    }
}
