package dev.hindsight.cli;

import static dev.hindsight.cli.terminal.Words.text;

import dev.hindsight.cli.client.Address;
import dev.hindsight.cli.client.Refusal;
import dev.hindsight.cli.client.Service;
import dev.hindsight.cli.terminal.Words;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** What the commands that make loads share: a load's report in words, and the way out of bad rows. */
abstract class LoadingCommand extends Subcommand {

    private static final int REJECTS_SHOWN = 10;

    /** Rejects are no way out of these refusals: a key of the wrong type would lose its member, and totals are no row. */
    private static final Pattern NO_CASE_FOR_REJECTS = Pattern.compile("To make it text|skipFooter=0");

    @Override
    final Optional<String> adviceFor(Refusal refusal) {
        boolean namesTheWayOut = NO_CASE_FOR_REJECTS.matcher(refusal.detail()).find();
        return refusal.is("invalid-value") && !namesTheWayOut && !query().containsKey("maxRejects")
                ? Optional.of("To set up to N bad rows aside and load the rest, add --max-rejects N.")
                : Optional.empty();
    }

    /** @param origin the file or the source that the rows came from */
    final void showLoad(String origin, JsonNode report, Service service, Address loads) {
        say(origin + ": " + summary(report));
        Words.followers(report).forEach(this::say);
        showRejects(report, service, loads);
        long unmatched = report.at("/merges/unmatched").asLong(0);
        if (unmatched > 0 && 2 * unmatched >= report.path("rows").asLong()) {
            warn(
                    "Warning: half or more of the merges name a key that has no version. Unless those members are yet to be loaded, check the fields and how they spell the keys.");
        }
    }

    private static String summary(JsonNode report) {
        String summary = "%s, %s, as of %s, %s. %s"
                .formatted(
                        report.hasNonNull("id") ? "load " + report.get("id") : "dry run",
                        text(report, "mode"),
                        text(report, "effectiveAt"),
                        Words.count(report.path("rows").asLong(), "row"),
                        report.has("merges") ? Words.merges(report) : Words.effect(report));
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
