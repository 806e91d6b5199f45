package dev.hindsight.cli;

import dev.hindsight.cli.plan.DimensionPlan;
import dev.hindsight.cli.plan.FolderPlanner;
import dev.hindsight.cli.terminal.Failure;
import dev.hindsight.cli.terminal.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "plan",
        description = "Show what apply would change.",
        footer = {"  hindsight plan dimensions", "  hindsight plan dimensions --check"})
final class PlanCommand extends Subcommand {

    @Parameters(paramLabel = "DIR", description = "A folder with a <name>.yaml for each dimension, or one such file.")
    private Path folder;

    @Option(
            names = "--check",
            description = "Exit with 1 if anything differs, or a dimension has no file in the folder.")
    private boolean check;

    @Override
    void run(ObjectNode result) {
        var planner = new FolderPlanner(connect());
        List<DimensionPlan> plans = planner.plan(folder);
        for (DimensionPlan plan : plans) {
            plan.lines().forEach(this::say);
            result.withArrayProperty("dimensions").add(plan.json());
        }
        List<String> others = planner.others(plans);
        others.forEach(result.putArray("leftAlone")::add);
        if (!others.isEmpty()) {
            say("Left alone, since they have no file here: " + String.join(", ", others));
        }
        long differing = plans.stream().filter(DimensionPlan::differs).count();
        List<String> differences = new ArrayList<>();
        if (differing > 0) {
            differences.add(Words.count(differing, "dimension") + " would change.");
        }
        // Only a folder is expected to have a file for every dimension.
        if (!others.isEmpty() && Files.isDirectory(folder)) {
            differences.add("%s has no file for %s. apply never drops one."
                    .formatted(folder, Words.count(others.size(), "dimension")));
        }
        if (check && !differences.isEmpty()) {
            throw new Failure(differences);
        }
    }
}
