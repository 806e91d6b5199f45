package dev.hindsight.cli;

import dev.hindsight.cli.client.Service;
import dev.hindsight.cli.plan.DimensionPlan;
import dev.hindsight.cli.plan.FolderPlanner;
import dev.hindsight.cli.terminal.Failure;
import dev.hindsight.cli.terminal.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "apply",
        description = {
            "Declare or redefine dimensions, with their sources and targets, from YAML files.",
            "Every file is checked before anything changes. No dimension is ever dropped."
        },
        footer = {"  hindsight apply dimensions", "  hindsight apply dimensions/customer.yaml --allow-loss"})
final class ApplyCommand extends Subcommand {

    @Parameters(paramLabel = "DIR", description = "A folder with a <name>.yaml for each dimension, or one such file.")
    private Path folder;

    @Option(
            names = "--allow-loss",
            description =
                    "Accept that values are destroyed, surrogate keys retired or given other values, or a retention set or shortened.")
    private boolean allowLoss;

    @Override
    void run(ObjectNode result) {
        Service service = connect();
        List<DimensionPlan> plans = new FolderPlanner(service).plan(folder);
        if (!allowLoss) {
            requireNoLoss(plans);
        }
        for (DimensionPlan plan : plans) {
            plan.lines().forEach(this::say);
            try {
                plan.apply(service);
            } catch (Failure failure) {
                warn("Stopped at " + plan.name()
                        + ", which may be applied in part. Running apply again does the rest.");
                throw failure;
            }
            result.withArrayProperty("dimensions").add(plan.json());
        }
        say("Changed "
                + Words.count(plans.stream().filter(DimensionPlan::differs).count(), "dimension") + ".");
    }

    private static void requireNoLoss(List<DimensionPlan> plans) {
        List<String> lines = new ArrayList<>();
        plans.stream().filter(plan -> !plan.losses().isEmpty()).forEach(plan -> lines.addAll(plan.lines()));
        if (!lines.isEmpty()) {
            lines.add("Nothing was changed. If the loss is meant, add --allow-loss.");
            throw new Failure(lines);
        }
    }
}
