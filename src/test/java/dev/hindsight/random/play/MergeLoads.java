package dev.hindsight.random.play;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.random.model.MergeReading;
import dev.hindsight.random.model.Model;
import dev.hindsight.random.model.Table;
import dev.hindsight.random.scenario.Step;
import dev.hindsight.testing.Reply;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Sends a merge load to both sides, and checks the service's answer. */
record MergeLoads(Model model, Remote remote, Reports reports, Revisions revisions, Followers followers) {

    void send(Step.SendMerges send) {
        Table before = model.table();
        MergeReading reading = model.load(send.batch());
        var sender = new MergeSender(remote, model.definition(), send.batch());
        List<Reply> replies = new ArrayList<>();
        if (send.dryRunFirst()) {
            replies.add(followers.unmovedBy(() -> sender.send("&dryRun=true")));
        }
        Reply reply = sender.send("");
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
}
