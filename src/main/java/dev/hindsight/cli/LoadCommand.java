package dev.hindsight.cli;

import static dev.hindsight.cli.terminal.Words.text;

import dev.hindsight.cli.client.Address;
import dev.hindsight.cli.client.Refusal;
import dev.hindsight.cli.client.Service;
import dev.hindsight.cli.load.FileLoad;
import dev.hindsight.cli.load.LoadRun;
import dev.hindsight.cli.terminal.Failure;
import dev.hindsight.cli.terminal.Words;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "load",
        description = {
            "Load files, each as a load of its own, and stop at the first that is refused.",
            "A date in a file's name, such as 2023-11-05 or 20231105, is the date of its load. A command that was"
                    + " interrupted can be run again: it skips the files that it has loaded."
        },
        footer = {
            "  hindsight load customer extracts/*.csv --mode full",
            "  hindsight load customer changes.jsonl.gz --feed crm --max-rejects 10",
            "  hindsight load customer march.xlsx --mode full --effective-at 2024-03-31 --dry-run"
        })
final class LoadCommand extends Subcommand {

    private static final int REJECTS_SHOWN = 10;

    /** Rejects are no way out of these refusals: a key of the wrong type would lose its member, and totals are no row. */
    private static final Pattern NO_CASE_FOR_REJECTS = Pattern.compile("To make it text|skipFooter=0");

    @Parameters(index = "0", paramLabel = "NAME", description = "The dimension.")
    private String name;

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "FILE",
            description = "CSV, TSV, JSON, JSON Lines, Parquet or Excel, by its name. It may end in .gz or .zip.")
    private List<Path> paths;

    @Option(names = "--again", description = "Load even the files that were loaded before.")
    private boolean again;

    @Mixin
    private InputOptions input;

    @Override
    List<ApiParameter> apiParameters() {
        return ApiParameters.LOAD;
    }

    @Override
    void run(ObjectNode result) {
        List<FileLoad> files = paths.stream()
                .map(path -> FileLoad.of(input.file(path), query()))
                .toList();
        Service service = connect();
        Address loads = Address.DIMENSIONS.resolve(name).resolve("loads");
        var run = new LoadRun(service, loads);
        ArrayNode reports = result.putArray("loads");
        for (int index = 0; index < files.size(); index++) {
            FileLoad load = files.get(index);
            List<FileLoad> following = files.subList(index + 1, files.size());
            String path = load.file().path().toString();
            LoadRun.Outcome outcome;
            try {
                if (isDryRun()) {
                    outcome = run.preview(load);
                } else {
                    outcome = again ? run.loadAgain(load) : run.loadOnce(load, following);
                }
            } catch (Failure failure) {
                result.put("stoppedAt", path);
                warn("Stopped at " + path
                        + (following.isEmpty()
                                ? ":"
                                : ", with " + Words.count(following.size(), "file") + " after it:"));
                throw failure;
            }
            JsonNode report = outcome.report();
            reports.add(outcome.report().deepCopy().put("file", path).put("skipped", outcome.skipped()));
            if (outcome.skipped()) {
                say("%s: skipped, since it is already load %s. --again would load it once more."
                        .formatted(path, report.get("id")));
            } else {
                say(path + ": " + summary(report));
                showRejects(report, service, loads);
            }
        }
    }

    @Override
    Optional<String> adviceFor(Refusal refusal) {
        boolean namesTheWayOut = NO_CASE_FOR_REJECTS.matcher(refusal.detail()).find();
        return refusal.is("invalid-value") && !namesTheWayOut && !query().containsKey("maxRejects")
                ? Optional.of("To set up to N bad rows aside and load the rest, add --max-rejects N.")
                : Optional.empty();
    }

    private static String summary(JsonNode report) {
        String summary = "%s, %s, as of %s, %s. %s"
                .formatted(
                        report.hasNonNull("id") ? "load " + report.get("id") : "dry run",
                        text(report, "mode"),
                        text(report, "effectiveAt"),
                        Words.count(report.path("rows").asLong(), "row"),
                        Words.effect(report));
        if (report.hasNonNull("sincePrevious") && !report.get("sincePrevious").equals(report.get("members"))) {
            summary += " " + Words.ownChanges(report);
        }
        if (report.path("unmatched").asLong() > 0) {
            summary += " Unmatched: " + Words.count(report.get("unmatched").asLong(), "member")
                    + " that no other feed has.";
        }
        if (text(report, "status").equals("ignored")) {
            summary += " Ignored, as a repeated snapshot.";
        }
        if (report.hasNonNull("supersedes")) {
            summary += " It takes the place of load " + report.get("supersedes") + ".";
        }
        if (report.hasNonNull("keys")) {
            summary += " Imported keys: " + Words.counts(report.get("keys")) + ".";
        }
        if (report.path("suppressed").asLong() > 0) {
            summary += " Suppressed: " + Words.count(report.get("suppressed").asLong(), "row") + ".";
        }
        return summary;
    }

    private void showRejects(JsonNode report, Service service, Address loads) {
        long rejected = report.path("rejected").asLong();
        if (rejected == 0) {
            return;
        }
        say("  " + Words.count(rejected, "row") + " rejected"
                + (report.path("deletesHeld").asBoolean() ? ", so that no member that the file lacks is deleted" : "")
                + (rejected > REJECTS_SHOWN ? ". The first " + REJECTS_SHOWN + ":" : ":"));
        JsonNode rejects = report.hasNonNull("id")
                ? service.get(loads.resolve(report.get("id")).resolve("rejects").with("limit", REJECTS_SHOWN))
                        .path("items")
                : report.path("rejects");
        rejects.valueStream()
                .limit(REJECTS_SHOWN)
                .flatMap(reject -> reject.path("errors").valueStream())
                .forEach(error -> say("  " + reword(Words.rowError(error))));
    }
}
