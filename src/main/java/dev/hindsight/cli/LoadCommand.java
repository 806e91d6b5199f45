package dev.hindsight.cli;

import dev.hindsight.cli.client.Address;
import dev.hindsight.cli.client.Service;
import dev.hindsight.cli.load.FileLoad;
import dev.hindsight.cli.load.LoadRun;
import dev.hindsight.cli.terminal.Failure;
import dev.hindsight.cli.terminal.Words;
import java.nio.file.Path;
import java.util.List;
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
            "  hindsight load customer duplicates.csv --mode merge --key-columns old_id --into-columns new_id",
            "  hindsight load customer march.xlsx --mode full --effective-at 2024-03-31 --dry-run"
        })
final class LoadCommand extends LoadingCommand {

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
                showLoad(path, report, service, loads);
            }
        }
    }
}
