package dev.hindsight.cli;

import dev.hindsight.cli.client.Address;
import dev.hindsight.cli.client.OutputFile;
import dev.hindsight.cli.terminal.Failure;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "export",
        description =
                "Write every version, the members at one time, or the merges, to a .csv, .jsonl, .parquet or .xlsx file.",
        footer = {
            "  hindsight export customer -o history.parquet",
            "  hindsight export customer --as-of 2024-03-31 --filter city.eq.Oslo -o oslo.xlsx",
            "  hindsight export customer --merges -o merges.csv"
        })
final class ExportCommand extends Subcommand {

    @Parameters(paramLabel = "NAME", description = "The dimension.")
    private String name;

    @Option(names = "--merges", description = "Write the merged members, with their survivors.")
    private boolean merges;

    @Mixin
    private OutputOption output;

    @Override
    List<ApiParameter> apiParameters() {
        return ApiParameters.EXPORT;
    }

    @Override
    void run(ObjectNode result) {
        OutputFile file = output.file("csv", "jsonl", "ndjson", "parquet", "xlsx");
        Address list = Address.DIMENSIONS.resolve(name).resolve(list());
        say(OutputOption.report(connect().download(list.with(query()), file), result));
    }

    private String list() {
        if (!merges) {
            return query().containsKey("asOf") ? "members" : "versions";
        }
        for (ApiParameter parameter : ApiParameters.ROW_CHOICE) {
            if (query().containsKey(parameter.name())) {
                throw new Failure.WrongUsage("--merges writes all merges, and takes no " + parameter.option()
                        + ". For those of an earlier time, give --known-at.");
            }
        }
        return "merges";
    }
}
