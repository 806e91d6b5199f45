package dev.hindsight.random.play;

import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.writer.CsvWriter;
import dev.hindsight.random.model.MergeReading;
import dev.hindsight.random.model.Model;
import dev.hindsight.random.model.Table;
import dev.hindsight.random.scenario.MergeBatch;
import dev.hindsight.random.scenario.Step;
import dev.hindsight.testing.Reply;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Sends a merge load to both sides, and checks the service's answer. */
record MergeLoads(Model model, Remote remote, Reports reports, Revisions revisions, Followers followers) {

    void send(Step.SendMerges send) {
        Table before = model.table();
        MergeReading reading = model.load(send.batch());
        List<Reply> replies = new ArrayList<>();
        if (send.dryRunFirst()) {
            replies.add(followers.unmovedBy(() -> post(send.batch(), "&dryRun=true")));
        }
        Reply reply = post(send.batch(), "");
        replies.add(reply);
        if (!reading.refusals().isEmpty()) {
            replies.forEach(each -> reports.refusal(each, reading.refusals()));
            revisions.expectSame();
            return;
        }
        JsonNode stored = reply.expect(201).json();
        assertThat(stored.required("revision").longValue()).as("revision").isEqualTo(revisions.expectNew());
        reports.rejects(remote, stored, reading.rejected());
        for (Reply each : replies) {
            JsonNode report = each.json();
            followers.areListedIn(report);
            assertThat(report.required("rows").intValue())
                    .as("rows")
                    .isEqualTo(send.batch().lines().size());
            assertThat(report.required("suppressed").intValue())
                    .as("suppressed")
                    .isEqualTo(reading.suppressed());
            assertThat(report.required("rejected").intValue())
                    .as("rejected")
                    .isEqualTo(reading.rejected().size());
            assertThat(Reports.numbers(report, "merges"))
                    .as("merge counts")
                    .isEqualTo(reading.counts(before, model.table()));
        }
    }

    private Reply post(MergeBatch batch, String moreParameters) {
        String path = "/loads?mode=merge&effectiveAt=%s&maxRejects=%d%s"
                .formatted(batch.effectiveAt(), batch.maxRejects(), moreParameters);
        List<ObjectNode> rows = IntStream.range(0, batch.lines().size())
                .mapToObj(index -> row(batch.lines().get(index), index))
                .toList();
        return batch.csv() && !rows.isEmpty()
                ? remote.send("POST", path, "text/csv", csv(rows))
                : remote.send("POST", path, rows.toString());
    }

    private ObjectNode row(MergeBatch.Line line, int variant) {
        ObjectNode row = keyOrBlank(line.member(), variant);
        keyOrBlank(line.into(), variant + 1).forEachEntry((name, value) -> row.set("_into_" + name, value));
        return row.put("_deleted", line.deleted()).put("_effective_at", line.at());
    }

    private ObjectNode keyOrBlank(@Nullable Integer member, int variant) {
        ObjectNode key = new Requests(model.definition()).spelledKey(Objects.requireNonNullElse(member, 0), variant);
        if (member == null) {
            List.copyOf(key.propertyNames()).forEach(key::putNull);
        }
        return key;
    }

    private static String csv(List<ObjectNode> rows) {
        StringWriter text = new StringWriter();
        CsvWriter csv = CsvWriter.builder()
                .autoFlush(true)
                .build(text)
                .writeRecord(rows.get(0).propertyNames());
        rows.forEach(row -> csv.writeRecord(row.valueStream().map(Records::cell).toList()));
        return text.toString();
    }
}
