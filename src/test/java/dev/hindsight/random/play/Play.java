package dev.hindsight.random.play;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.random.draw.Dice;
import dev.hindsight.random.model.Counts;
import dev.hindsight.random.model.Load.Fate;
import dev.hindsight.random.model.Model;
import dev.hindsight.random.model.Reading;
import dev.hindsight.random.model.Table;
import dev.hindsight.random.scenario.Batch;
import dev.hindsight.random.scenario.Batch.Mode;
import dev.hindsight.random.scenario.Step;
import dev.hindsight.testing.Reply;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

/** Takes the steps of one dimension on both sides, checks the service's answers, and then what it shows. */
final class Play {

    private final Model model;
    private final Remote remote;
    private final Display display;
    private final Reports reports;
    private final Revisions revisions;
    private final Reads reads;
    private final Lookups lookups;
    private final SqlRelations sql;
    private final List<Long> loadIds = new ArrayList<>();

    Play(Model model, Remote remote, JdbcClient jdbc) {
        this.model = model;
        this.remote = remote;
        sql = new SqlRelations(model, remote, jdbc);
        display = new Display(model);
        reports = new Reports(model, display);
        revisions = new Revisions(model, remote, display);
        reads = new Reads(model, remote, display);
        lookups = new Lookups(model, remote, display);
    }

    Model model() {
        return model;
    }

    Remote remote() {
        return remote;
    }

    /** By arrival. */
    List<Long> loadIds() {
        return loadIds;
    }

    Instant timeOfLoad(JsonNode report) {
        return sql.timeOfLoad(report.required("id").longValue());
    }

    Revisions revisions() {
        return revisions;
    }

    String declaration() {
        return new Declaration(model.definition(), remote).json();
    }

    void declare() {
        remote.send("PUT", "", declaration()).expect(201);
        revisions.expectNew();
    }

    int pickInstance(int instances) {
        return new Random(loadIds.size() + 31L * diceForReads().below(1000)).nextInt(instances);
    }

    /** Any step may move a survivor. A dimension alone is therefore always read through its merges, while a star reads less often. */
    void readSome() {
        loadIds.clear();
        loadIds.addAll(reads.loads());
        Dice dice = diceForReads();
        new ReferenceLists(model, remote, display).check(dice);
        if (model.star().size() > 1 && dice.percent(80)) {
            verify();
            return;
        }
        reads.keys(dice);
        dice.oneOf(otherReads()).accept(dice);
        if (model.journal().hasHadMerges()) {
            readThroughMerges(dice);
        } else if (model.star().size() > 1) {
            verify();
        }
    }

    void readEverything(Remote forACopy) {
        otherReads().forEach(read -> read.accept(diceForReads()));
        readThroughMerges(diceForReads());
        new RoundTrip(model, remote, display).through(forACopy);
    }

    void expectRestored(Table beforeTheLoad) {
        display.compare(
                "Reverting the latest load restores every key of " + remote.name(),
                beforeTheLoad.versions(),
                remote.all("/versions"));
    }

    private void readThroughMerges(Dice dice) {
        reads.merges("/merges", model.table().groups().listed(), loadIds, dice);
        revisions.withAny(dice, (number, merges) -> reads.merges("/merges?revision=" + number, merges, loadIds, dice));
        revisions.rekeys(dice);
        lookups.byKey(dice);
        lookups.byColumns(dice);
        lookups.latest();
        sql.throughMerges(display);
        verify();
    }

    private void verify() {
        JsonNode verdict = remote.verify();
        assertThat(verdict.required("consistent").booleanValue())
                .as("verify says %s", verdict)
                .isTrue();
    }

    /** Equal dice for equal tables keep a failure alive when shrinking takes earlier steps away. */
    private Dice diceForReads() {
        return new Dice(
                new Random((model.table().versions() + " " + model.table().merges()).hashCode()));
    }

    private List<Consumer<Dice>> otherReads() {
        return List.of(
                reads::asOf,
                reads::diff,
                dice -> reads.snapshots(dice, loadIds),
                revisions::readOld,
                sql::latest,
                sql::knownEarlier);
    }

    void take(Step step, Followers followers) {
        if (step instanceof Step.Send send && send.batch().format() == Batch.Format.WATERMARK) {
            pull(send.batch(), followers);
        } else if (step instanceof Step.Send send) {
            load(send, followers);
        } else if (step instanceof Step.SendMerges send) {
            new MergeLoads(model, remote, reports, revisions, followers).send(send);
        } else if (step instanceof Step.Revert revert && !loadIds.isEmpty()) {
            revert(revert, followers);
        } else if (step instanceof Step.Redefine redefine) {
            new Redefinitions(model, remote, revisions, followers).send(redefine);
        } else if (step instanceof Step.Infer infer) {
            infer(infer.facts());
        } else if (step instanceof Step.Erase erase) {
            new Erasures(model, remote, revisions, followers).member(erase);
        } else if (step instanceof Step.EraseColumn erase) {
            new Erasures(model, remote, revisions, followers).column(erase);
        } else if (step instanceof Step.Readmit readmit) {
            model.readmit(readmit.member());
            remote.send("POST", requests().path(readmit.member()) + "/readmit", "")
                    .expect(204);
            revisions.expectNewIfChanged();
        } else if (step instanceof Step.Rebuild) {
            followers.areListedIn(remote.send("POST", "/rebuild", "").ok());
            revisions.expectNewIfChanged();
        }
    }

    private void load(Step.Send send, Followers followers) {
        Batch batch = send.batch();
        Table before = model.table();
        Optional<Integer> sameSnapshot = model.sameSnapshot(batch);
        Reading reading = model.load(batch);
        Set<Integer> newKeys = model.keys().withoutNumber();
        Reply preview = send.dryRunFirst() ? followers.unmovedBy(() -> post(batch, "&dryRun=true")) : null;
        Reply reply = post(batch, "");

        if (!reading.refusals().isEmpty()) {
            reports.refusal(reply, reading.refusals());
            if (preview != null) {
                reports.refusal(preview, reading.refusals());
            }
            revisions.expectSame();
            return;
        }
        JsonNode report = reply.expect(201).json();
        long revision = reading.load().fate() == Fate.IGNORED ? revisions.expectSame() : revisions.expectNew();
        Counts counts = new Counts(before, model.table());
        reports.load(report, reading, batch, counts);
        followers.areListedIn(report);
        if (batch.mode() == Mode.FULL && reading.load().fate() == Fate.ACCEPTED) {
            reports.fullLoad(
                    report,
                    reading.load(),
                    sameSnapshot
                            .filter(other -> model.journal().status(other).equals("superseded"))
                            .map(loadIds::get));
        }
        if (reading.load().fate() == Fate.ACCEPTED) {
            reports.rejects(remote, report, reading.rejected());
        }
        assertThat(report.required("revision").longValue()).as("revision").isEqualTo(revision);
        if (preview != null) {
            reports.preview(preview.ok(), report, counts, newKeys);
        }
    }

    /** The service goes first, since the model needs the moment of the run. */
    private void pull(Batch batch, Followers followers) {
        JsonNode report = post(batch, "").expect(201).json();
        Table before = model.table();
        Reading reading = model.load(batch.at(timeOfLoad(report).toString()));
        revisions.expectNew();
        reports.load(report, reading, batch, new Counts(before, model.table()));
        followers.areListedIn(report);
    }

    private Reply post(Batch batch, String moreParameters) {
        return new Sender(remote, model.definition(), batch).send(moreParameters);
    }

    private void revert(Step.Revert revert, Followers followers) {
        int arrival = loadIds.size() - 1 - revert.loadsAgo() % loadIds.size();
        Fate fate = model.journal().get(arrival).fate();
        if (fate == Fate.FAILED || fate == Fate.IGNORED) {
            return;
        }
        String path = "/loads/" + loadIds.get(arrival) + "/revert";
        if (fate == Fate.REVERTED) {
            remote.send("POST", path, "").expect(200);
            revisions.expectSame();
            return;
        }
        Table before = model.table();
        model.revert(arrival);
        Set<Integer> newKeys = model.keys().withoutNumber();
        Reply preview =
                revert.dryRunFirst() ? followers.unmovedBy(() -> remote.send("POST", path + "?dryRun=true", "")) : null;
        JsonNode report = remote.send("POST", path, "").ok();
        revisions.expectNew();
        Counts counts = new Counts(before, model.table());
        reports.revert(report, counts);
        followers.areListedIn(report);
        if (preview != null) {
            reports.preview(preview.ok(), report, counts, newKeys);
        }
    }

    private void infer(List<Step.Fact> facts) {
        var expected = model.infer(facts);
        List<JsonNode> answers = remote.send(
                        "POST",
                        "/lookups?onMissing=infer",
                        requests().facts(facts).toString())
                .items();
        revisions.expectNewIfChanged();
        assertThat(answers.stream()
                        .map(answer -> answer.required("surrogateKey").toString()))
                .as("the facts' keys")
                .containsExactlyElementsOf(
                        expected.stream().map(display::keyOrUnknown).toList());
    }

    private Requests requests() {
        return new Requests(model.definition());
    }
}
