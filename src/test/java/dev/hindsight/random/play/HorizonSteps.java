package dev.hindsight.random.play;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.random.model.Horizon;
import dev.hindsight.random.model.Load;
import dev.hindsight.random.model.Load.Fate;
import dev.hindsight.random.model.Model;
import dev.hindsight.random.scenario.Batch;
import dev.hindsight.random.scenario.Batch.Mode;
import dev.hindsight.random.scenario.Calendar;
import dev.hindsight.random.scenario.Column;
import dev.hindsight.random.scenario.Definition;
import dev.hindsight.random.scenario.Field;
import dev.hindsight.random.scenario.MergeBatch;
import dev.hindsight.random.scenario.Row;
import dev.hindsight.random.scenario.Star;
import dev.hindsight.random.scenario.Step;
import dev.hindsight.testing.Reply;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Takes one dimension's steps on both sides, once its star has a horizon. The service goes first, and decides what its guards refuse. */
final class HorizonSteps {

    private static final Set<String> GUARDS = Set.of("mass-delete", "mass-update", "key-conflict");

    private final Play play;
    private final Model model;
    private final Remote remote;
    private final Horizon horizon;
    private final Remaining remaining;

    private final List<Long> loadIds;

    HorizonSteps(Play play, Horizon horizon) {
        this.play = play;

        model = play.model();
        remote = play.remote();
        this.horizon = horizon;
        remaining = new Remaining(model, remote, horizon);
        loadIds = new ArrayList<>(play.loadIds());
    }

    Remaining remaining() {
        return remaining;
    }

    void take(Step step) {
        if (step instanceof Step.Forget forget) {
            forget(forget.before());
        } else if (step instanceof Step.Send send) {
            load(send.batch(), send.dryRunFirst());
        } else if (step instanceof Step.SendMerges send) {
            merge(send.batch());
        } else if (step instanceof Step.Revert revert && !loadIds.isEmpty()) {
            revert(loadIds.size() - 1 - revert.loadsAgo() % loadIds.size());
        } else if (step instanceof Step.Redefine redefine) {
            redefine(model.star().changing(model.place(), redefine.edit()));
        } else if (step instanceof Step.Infer infer) {
            infer(infer.facts());
        } else if (step instanceof Step.Erase erase) {
            erase(erase.member(), "");
            model.erase(List.of(erase.member()));
        } else if (step instanceof Step.EraseColumn erase) {
            eraseColumn(erase);
        } else if (step instanceof Step.Readmit readmit) {
            remote.send("POST", requests().path(readmit.member()) + "/readmit", "")
                    .expect(204);
            model.readmit(readmit.member());
        } else if (step instanceof Step.Rebuild) {
            remote.send("POST", "/rebuild", "").ok();
        }
    }

    private void forget(LocalDate before) {
        String path = "/forget?before=" + before;
        JsonNode planned = remote.send("POST", path + "&dryRun=true", "").ok();
        JsonNode done =
                remote.send("POST", path + "&confirm=" + remote.name(), "").ok();
        expectForeseen(planned, done);
        horizon.moveTo(calendar().startOf(before));
        remaining.expectOnlyEndedVersionsGone(done);
        Leftovers.expectNone(remote);
        remote.get("/members?asOf=" + before.minusDays(1)).refused(ErrorCode.FORGOTTEN);
    }

    private void load(Batch drawn, boolean dryRunFirst) {
        boolean isPulled = drawn.format() == Batch.Format.WATERMARK;
        if (!isPulled && calendar().ofLoad(drawn.effectiveAt(), drawn.mode()).isBefore(horizon.time())) {
            post(drawn, "").refused(ErrorCode.BEFORE_HORIZON);
            return;
        }
        Batch batch = drawn.withRows(
                drawn.rows().stream().filter(row -> !isRefused(row, drawn)).toList());
        if (isPulled && batch.rows().isEmpty()) {
            return;
        }
        Reply planned = dryRunFirst && !isPulled ? post(batch, "&dryRun=true") : null;
        Reply reply = post(batch, "");
        if (reply.status() != 201) {
            if (!isOfAGuard(reply.json())) {
                assertThat(reply.json().path("code").asString())
                        .as("the refusal in %s", reply.text())
                        .isIn(model.read(batch).refusals());
            }
            return;
        }
        JsonNode report = reply.json();
        if (planned != null) {
            expectForeseen(planned.ok(), report);
        }
        Batch dated = isPulled ? batch.at(play.timeOfLoad(report).toString()) : batch;
        // The model no longer learns the numbers of new keys, so it cannot tell which imported ones are taken.
        if (batch.mode() == Mode.IMPORT
                && (report.required("rejected").intValue() > 0
                        || !model.read(dated).rejected().isEmpty())) {
            horizon.giveUp(member -> batch.rows().stream().anyMatch(row -> row.member() == member));
        }
        loadIds.add(report.required("id").longValue());
        horizon.watch(() -> model.accept(
                dated,
                report.required("status").asString().equals("ignored") ? Fate.IGNORED : Fate.ACCEPTED,
                horizon.time()));
        remaining.expectCounted(report);
    }

    /** The guards ask what members have lived, which the model cannot tell once a part of that is forgotten. */
    private static boolean isOfAGuard(JsonNode problem) {
        return GUARDS.contains(problem.path("code").asString())
                || problem.path("detail").asString().startsWith("Setting the bad rows aside would delete");
    }

    /** A full load's own times, and a watermark's, are only hints. */
    private boolean isRefused(Row row, Batch batch) {
        if (batch.mode() == Mode.FULL || batch.format() == Batch.Format.WATERMARK) {
            return false;
        }
        return row.at() == null
                ? horizon.exists() && batch.mode() == Mode.IMPORT && batch.hasStarts()
                : calendar().ofLoad(row.at(), batch.mode()).isBefore(horizon.time());
    }

    private Reply post(Batch batch, String moreParameters) {
        return new Sender(remote, model.definition(), batch).send(moreParameters);
    }

    private void merge(MergeBatch batch) {
        Reply reply = new MergeSender(remote, model.definition(), batch).send("");
        reply.expect(model.load(batch).refusals().isEmpty() ? 201 : 422);
        loadIds.add(reply.json().path("id").asLong(0));
    }

    private void revert(int arrival) {
        Load load = model.journal().get(arrival);
        if (load.fate() != Fate.ACCEPTED) {
            return;
        }
        Reply reply = remote.send("POST", "/loads/" + loadIds.get(arrival) + "/revert", "");
        if (horizon.mustRefuseToRevert(load) || (reply.status() != 200 && horizon.mayRefuseToRevert(arrival))) {
            reply.refused(ErrorCode.FORGOTTEN);
        } else {
            remaining.expectCounted(reply.ok());
            horizon.watch(() -> model.revert(arrival));
        }
    }

    /** Only a change that leaves the rules of the old columns and feeds alone can do without the past. */
    private void redefine(Star changed) {
        Definition before = model.definition();
        Definition after = changed.get(model.place());
        Reply reply = remote.send("PUT", "?allowLoss=true", new Declaration(after, remote).json());
        if (reply.status() != 200) {
            reply.refused(ErrorCode.INCOMPATIBLE_DEFINITION);
            return;
        }
        model.redefine(changed);
        boolean keepsRules = before.feeds().equals(after.feeds())
                && before.settings().equals(after.settings())
                && rulesOf(after).containsAll(rulesOf(before))
                && before.keepsVersions() == after.keepsVersions();
        horizon.giveUp(member -> !keepsRules);
    }

    private static List<List<Object>> rulesOf(Definition definition) {
        return definition.columns().stream()
                .map(column -> List.<Object>of(column.field(), column.tracking(), column.feeds()))
                .toList();
    }

    private void infer(List<Step.Fact> drawn) {
        List<Step.Fact> facts = drawn.stream()
                .filter(fact -> !calendar().ofQuery(fact.at()).isBefore(horizon.time()))
                .toList();
        remote.send("POST", "/lookups?onMissing=infer", requests().facts(facts).toString())
                .ok();
        // A member whose real versions are all forgotten can be inferred again.
        horizon.giveUp(member -> facts.stream().anyMatch(fact -> fact.member() == member)
                && (model.journal().hasHadMerges()
                        || (!model.table().of(member).isEmpty()
                                && model.table().of(member).stream().allMatch(horizon::hasEnded))));
        model.infer(facts);
    }

    private void eraseColumn(Step.EraseColumn erase) {
        List<Column> own = model.definition().columns().stream()
                .filter(column -> Field.ATTRIBUTES.contains(column.field()))
                .toList();
        if (!own.isEmpty()) {
            Column column = own.get(erase.place() % own.size());
            erase(erase.member(), "&columns=" + column.name());
            model.erase(List.of(erase.member()), List.of(column.field()));
            // Without the column's changes, other rows of the past might have dated the member's.
            horizon.giveUp(member -> member == erase.member());
        }
    }

    private void erase(int member, String moreParameters) {
        remote.send("POST", requests().path(member) + "/erase?evenIfUnknown=true&withMerged=false" + moreParameters, "")
                .ok();
    }

    private static void expectForeseen(JsonNode planned, JsonNode done) {
        for (String field : List.of("members", "versions", "followers")) {
            assertThat(planned.path(field))
                    .as("the dry run's %s", field)
                    .hasToString(done.path(field).toString());
        }
    }

    private Requests requests() {
        return new Requests(model.definition());
    }

    private Calendar calendar() {
        return model.definition().calendar();
    }
}
