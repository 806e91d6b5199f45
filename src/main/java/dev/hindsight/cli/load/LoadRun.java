package dev.hindsight.cli.load;

import static dev.hindsight.cli.load.LoadLog.idOf;
import static dev.hindsight.cli.terminal.Words.text;

import dev.hindsight.cli.client.Address;
import dev.hindsight.cli.client.Refusal;
import dev.hindsight.cli.client.Service;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Loads one command's files so that it can be run again, on any machine.
 *
 * <p>A file's idempotency key is its identity and a round, counted from 1. If the key is taken, the file was loaded
 * before. That load stands for this one, unless another has overtaken it. Then the file is news again, and goes under
 * the next round's key:
 *
 * <pre>
 * load a b, interrupted, load a b    a is skipped: the only load after it is of b, which this command has after it too
 * load a, load b, load a             a is loaded again: b has overtaken it
 * load a, revert, load a             a is loaded again: the revert has freed its key
 * </pre>
 */
public final class LoadRun {

    /** The report of a file's load. A file that was loaded before is skipped, and has the earlier load's report. */
    public record Outcome(ObjectNode report, boolean skipped) {}

    private static final Set<String> UNDER_WAY = Set.of("queued", "running");
    private static final Set<String> WITHOUT_EFFECT = Set.of("failed", "reverted", "ignored");
    private static final Pattern HOLDER_OF_KEY = Pattern.compile("^Load (\\d+) ");

    private final Service service;
    private final Address loads;
    private final LoadLog earlier;
    private final List<JsonNode> settled = new ArrayList<>();

    public LoadRun(Service service, Address loads) {
        this.service = service;
        this.loads = loads;
        this.earlier = new LoadLog(service, loads);
    }

    /** Loads a file unless it is loaded already, which depends on the files that follow it in the command. */
    public Outcome loadOnce(FileLoad load, List<FileLoad> following) {
        String identity = load.identity();
        for (int round = 1; ; round++) {
            ObjectNode report = reportUnder("cli-" + identity + "-" + round, load);
            if (isSettled(report)) {
                continue;
            }
            boolean isNew = !earlier.has(idOf(report));
            // An ignored load stored nothing, and the snapshot that it yielded to may have been reverted since.
            if (isNew || !(text(report, "status").equals("ignored") || isOvertaken(report, load, following))) {
                settled.add(report);
                return new Outcome(report, !isNew);
            }
        }
    }

    public Outcome preview(FileLoad load) {
        return new Outcome(service.postFiles(loads.with(load.parameters()), List.of(load.file())), false);
    }

    /** Loads a file whether it was loaded before or not. The idempotency key then serves only this request's retries. */
    public Outcome loadAgain(FileLoad load) {
        return new Outcome(reportUnder("cli-" + UUID.randomUUID(), load), false);
    }

    /** The report of the load that has the key, be it made now or earlier. */
    private ObjectNode reportUnder(String key, FileLoad load) {
        Optional<ObjectNode> report = Optional.empty();
        while (report.isEmpty()) {
            try {
                report = Optional.of(service.load(loads.with(load.parameters()), load.file(), key));
            } catch (Refusal refusal) {
                report = holderNamedIn(refusal);
            }
        }
        return report.get();
    }

    /**
     * The service also compares parameters that are no part of a file's identity, and names the load if they differ.
     * Gives that load's report once it has ended, or nothing if it has failed, which frees the key.
     */
    private Optional<ObjectNode> holderNamedIn(Refusal refusal) {
        Matcher holder = HOLDER_OF_KEY.matcher(refusal.detail());
        if (!refusal.is("idempotency-mismatch") || !holder.find()) {
            throw refusal;
        }
        return Optional.of(service.await(
                        loads.resolve(holder.group(1)), report -> !UNDER_WAY.contains(text(report, "status"))))
                .filter(report -> !text(report, "status").equals("failed"));
    }

    private boolean isSettled(JsonNode report) {
        return settled.stream().anyMatch(other -> idOf(other) == idOf(report));
    }

    private boolean isOvertaken(JsonNode report, FileLoad load, List<FileLoad> following) {
        if (settled.stream().anyMatch(other -> overrides(other, report, load))) {
            return true;
        }
        List<String> expected =
                following.stream().map(FileLoad::label).collect(Collectors.toCollection(ArrayList::new));
        for (JsonNode later : earlier.after(idOf(report))) {
            // Under --label, all of a command's loads have one label, which may differ from one attempt to the next.
            String label = text(later, "label").equals(text(report, "label")) ? load.label() : text(later, "label");
            if (overrides(later, report, load) && !expected.remove(label)) {
                return true;
            }
        }
        return false;
    }

    /** Loads of different dates give the same history in any order, so neither overrides the other. */
    private static boolean overrides(JsonNode other, JsonNode report, FileLoad load) {
        return idOf(other) > idOf(report)
                && !WITHOUT_EFFECT.contains(text(other, "status"))
                && text(other, "feed").equals(text(report, "feed"))
                && (!load.isDated()
                        || text(other, "effectiveAt").equals(text(report, "effectiveAt"))
                        || text(other, "mode").equals("reload"));
    }
}
