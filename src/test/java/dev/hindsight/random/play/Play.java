package dev.hindsight.random.play;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.random.draw.Dice;
import dev.hindsight.random.model.Counts;
import dev.hindsight.random.model.Load.Fate;
import dev.hindsight.random.model.Model;
import dev.hindsight.random.model.Reading;
import dev.hindsight.random.model.Table;
import dev.hindsight.random.scenario.Batch;
import dev.hindsight.random.scenario.Batch.Mode;
import dev.hindsight.random.scenario.Definition;
import dev.hindsight.random.scenario.Field;
import dev.hindsight.random.scenario.Scenario;
import dev.hindsight.random.scenario.Step;
import dev.hindsight.random.scenario.Values;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.TestService;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Takes each step of a scenario on both sides, checks the service's answer, and then what it shows. */
public final class Play {
    private final List<TestService> instances;
    private final Model model;
    private final Remote remote;
    private final Display display;
    private final Reports reports;
    private final Revisions revisions;
    private final Reads reads;
    private final Lookups lookups;
    private final SqlRelations sql;
    private final List<Long> loadIds = new ArrayList<>();

    /** The table before the latest load, for as long as no other step has followed it. */
    private @Nullable Table beforeLatestLoad;

    private Play(Definition definition, List<TestService> instances) {
        this.instances = instances;
        model = new Model(definition);
        remote = new Remote(instances.get(0));
        sql = new SqlRelations(model, remote, instances.get(0).jdbc());
        display = new Display(model);
        reports = new Reports(model, display);
        revisions = new Revisions(model, remote, display);
        reads = new Reads(model, remote, display);
        lookups = new Lookups(model, remote, display);
    }

    /** Each step, with the reads that follow it, goes to one of the instances. */
    public static void against(List<TestService> instances, Scenario scenario) {
        Play play = new Play(scenario.definition(), instances);
        try {
            play.all(scenario.steps());
            new RoundTrip(play.model, play.remote, play.display).through(new Remote(instances.get(0)));
            play.remote.drop();
        } catch (AssertionError | RuntimeException failure) {
            throw new AssertionError("After\n\n" + play.remote.transcript() + "\n" + failure.getMessage(), failure);
        }
    }

    private void all(List<Step> steps) {
        remote.send("PUT", "", new Declaration(model.definition()).json()).expect(201);
        revisions.expectNew();
        boolean merging = false;
        for (Step step : steps) {
            if (instances.size() > 1) {
                int instance = new Random(loadIds.size() + 31L * diceForReads().below(1000)).nextInt(instances.size());
                remote.note("On instance " + instance);
                remote.use(instances.get(instance));
            }
            take(step);
            loadIds.clear();
            loadIds.addAll(reads.loads());
            Dice dice = diceForReads();
            reads.keys(dice);
            dice.oneOf(otherReads()).accept(dice);
            merging |= step instanceof Step.SendMerges;
            if (merging) {
                readThroughMerges(dice);
            }
        }
        otherReads().forEach(read -> read.accept(diceForReads()));
        readThroughMerges(diceForReads());
    }

    /** Any step may move a survivor, so all of these follow each step once there are merges. */
    private void readThroughMerges(Dice dice) {
        reads.merges("/merges", model.table().groups().listed(), loadIds, dice);
        revisions.withAny(dice, (number, merges) -> reads.merges("/merges?revision=" + number, merges, loadIds, dice));
        revisions.rekeys(dice);
        lookups.byKey(dice);
        lookups.byColumns(dice);
        lookups.latest();
        sql.throughMerges(display);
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

    private void take(Step step) {
        Table undone = beforeLatestLoad;
        beforeLatestLoad = null;
        if (step instanceof Step.Send send && send.batch().format() == Batch.Format.WATERMARK) {
            pull(send.batch());
        } else if (step instanceof Step.Send send) {
            load(send);
        } else if (step instanceof Step.SendMerges send) {
            new MergeLoads(model, remote, reports, revisions).send(send);
        } else if (step instanceof Step.Revert revert && !loadIds.isEmpty()) {
            revert(revert);
            if (undone != null && revert.loadsAgo() == 0) {
                display.compare(
                        "Reverting the latest load restores every key", undone.versions(), remote.all("/versions"));
            }
        } else if (step instanceof Step.Redefine redefine) {
            redefine(redefine.edit().apply(model.definition()));
        } else if (step instanceof Step.Infer infer) {
            infer(infer.facts());
        } else if (step instanceof Step.Erase erase) {
            new Erasures(model, remote, revisions).member(erase);
        } else if (step instanceof Step.EraseColumn erase) {
            new Erasures(model, remote, revisions).column(erase);
        } else if (step instanceof Step.Readmit readmit) {
            model.readmit(readmit.member());
            remote.send("POST", requests().path(readmit.member()) + "/readmit", "")
                    .expect(204);
            revisions.expectNewIfChanged();
        } else if (step instanceof Step.Rebuild) {
            remote.send("POST", "/rebuild", "").expect(200);
            revisions.expectNewIfChanged();
        }
    }

    private void load(Step.Send send) {
        Batch batch = send.batch();
        Table before = model.table();
        Optional<Integer> sameSnapshot = model.sameSnapshot(batch);
        Reading reading = model.load(batch);
        Set<Integer> newKeys = model.keys().withoutNumber();
        Reply preview = send.dryRunFirst() ? post(batch, "&dryRun=true") : null;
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
        beforeLatestLoad = before;
    }

    /** The service goes first, since the model needs the moment of the run. */
    private void pull(Batch batch) {
        JsonNode report = post(batch, "").expect(201).json();
        Table before = model.table();
        Reading reading = model.load(
                batch.at(sql.timeOfLoad(report.required("id").longValue()).toString()));
        revisions.expectNew();
        reports.load(report, reading, batch, new Counts(before, model.table()));
        beforeLatestLoad = before;
    }

    private Reply post(Batch batch, String moreParameters) {
        return new Sender(remote, model.definition(), batch).send(moreParameters);
    }

    private void revert(Step.Revert revert) {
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
        Reply preview = revert.dryRunFirst() ? remote.send("POST", path + "?dryRun=true", "") : null;
        JsonNode report = remote.send("POST", path, "").ok();
        revisions.expectNew();
        Counts counts = new Counts(before, model.table());
        reports.revert(report, counts);
        if (preview != null) {
            reports.preview(preview.ok(), report, counts, newKeys);
        }
    }

    private void redefine(Definition changed) {
        String declaration = new Declaration(changed).json();
        if (model.needsAFeedRemovedBy(changed)) {
            remote.send("PUT", "?allowLoss=true", declaration).refused(ErrorCode.INCOMPATIBLE_DEFINITION, "until");
            return;
        }
        boolean drops = changed.columns().size() < model.definition().columns().size();
        boolean repeats = declaration.equals(new Declaration(model.definition()).json());
        List<Field> versioned = Stream.concat(model.definition().versioned().stream(), changed.versioned().stream())
                .toList();
        Map<Integer, Integer> resolved = new HashMap<>();
        IntStream.rangeClosed(1, model.keys().issued())
                .forEach(key -> model.keys()
                        .resolve(key, model.table())
                        .ifPresent(version -> resolved.put(key, version.key())));
        model.redefine(changed);
        Table before = model.tables().get(model.tables().size() - 2);
        Counts counts = new Counts(before, model.table());
        boolean repointsAKey = resolved.entrySet().stream().anyMatch(was -> {
            Values shown = before.withKey(was.getValue()).orElseThrow().attributes();
            return model.keys()
                    .resolve(was.getKey(), model.table())
                    .filter(now -> !now.attributes().agreesWith(shown, versioned))
                    .isPresent();
        });
        boolean retiresKeys = !counts.removed().isEmpty();
        if (retiresKeys || repointsAKey || (drops && !before.versions().isEmpty())) {
            remote.send("PUT", "", declaration).refused(ErrorCode.INCOMPATIBLE_DEFINITION, "allowLoss");
        }
        boolean loses = drops || retiresKeys || repointsAKey;
        remote.send("PUT", loses ? "?allowLoss=true" : "", declaration).expect(200);
        if (repeats) {
            revisions.expectSame();
        } else {
            revisions.expectNewIfChanged();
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
