package dev.hindsight.random.play;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.random.model.Counts;
import dev.hindsight.random.model.Table;
import dev.hindsight.testing.Reply;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Watches a star's other dimensions during one step. Those that change must be listed in its answers, and get one revision each. */
final class Followers {

    /** A dimension, with its table and its declaration from before the step. */
    private record Other(Play play, Table before, String declared) {

        Counts counts() {
            return new Counts(
                    before.under(play.model().definition()), play.model().table());
        }

        boolean changes() {
            return !counts().changedMembers().isEmpty() || !declared.equals(play.declaration());
        }
    }

    private final List<Play> all;
    private final List<Other> others;

    /** An erasure also revises a follower that loses only old values. The answer tells which those are. */
    private final Set<String> revisedByAnErasure = new HashSet<>();

    private boolean erases;

    Followers(List<Play> all, Play acting) {
        this.all = all;
        others = all.stream()
                .filter(play -> !play.equals(acting))
                .map(play -> new Other(play, play.model().table(), play.declaration()))
                .toList();
    }

    void noteErasure() {
        erases = true;
        others.forEach(other -> other.play().revisions().noteErasure());
    }

    boolean loseKeys() {
        return others.stream().anyMatch(other -> !other.counts().removed().isEmpty());
    }

    /** Sends a dry run, after which each dimension must have the revisions and the versions that it had. */
    Reply unmovedBy(Supplier<Reply> dryRun) {
        List<List<JsonNode>> before = stored();
        Reply reply = dryRun.get();
        assertThat(stored()).as("the versions after a dry run").isEqualTo(before);
        return reply;
    }

    private List<List<JsonNode>> stored() {
        return all.stream()
                .map(Play::remote)
                .flatMap(remote -> Stream.of(remote.all("/revisions"), remote.all("/versions")))
                .toList();
    }

    /** The rules do not say which unchanged members a follower counts. */
    void areListedIn(JsonNode answer) {
        List<Map<String, String>> actual = new ArrayList<>();
        for (JsonNode follower : answer.path("followers")) {
            String name = follower.required("dimension").asString();
            Map<String, Integer> members = Reports.numbers(follower, "members");
            members.put("unchanged", 0);
            actual.add(row(name, members, Reports.numbers(follower, "versions")));
            if (erases) {
                revisedByAnErasure.add(name);
            }
        }
        List<Map<String, String>> expected = others.stream()
                .filter(this::isRevised)
                .map(other -> row(
                        other.play().remote().name(),
                        other.counts().members(Set.of()),
                        other.counts().versions()))
                .toList();
        new Grid(expected).mustMatch(new Grid(actual), "The followers");
    }

    private static Map<String, String> row(
            String dimension, Map<String, Integer> members, Map<String, Integer> versions) {
        return Grid.row("dimension", dimension, "members", members, "versions", versions);
    }

    /** Compares the other dimensions' versions once the step is over. */
    void expectRevisions() {
        for (Other other : others) {
            if (isRevised(other)) {
                other.play().revisions().expectNew();
                other.play().readSome();
            } else {
                other.play().revisions().expectSame();
            }
        }
    }

    private boolean isRevised(Other other) {
        return other.changes()
                || revisedByAnErasure.contains(other.play().remote().name());
    }
}
