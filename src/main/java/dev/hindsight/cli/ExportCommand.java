package dev.hindsight.cli;

import dev.hindsight.cli.client.Address;
import dev.hindsight.cli.client.OutputFile;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "export",
        description = "Write every version, or the members at one time, to a .csv, .jsonl, .parquet or .xlsx file.",
        footer = {
            "  hindsight export customer -o history.parquet",
            "  hindsight export customer --as-of 2024-03-31 --filter city.eq.Oslo -o oslo.xlsx"
        })
final class ExportCommand extends Subcommand {

    @Parameters(paramLabel = "NAME", description = "The dimension.")
    private String name;

    @Mixin
    private OutputOption output;

    @Override
    List<ApiParameter> apiParameters() {
        return ApiParameters.EXPORT;
    }

    @Override
    void run(ObjectNode result) {
        OutputFile file = output.file("csv", "jsonl", "ndjson", "parquet", "xlsx");
        Address list = Address.DIMENSIONS.resolve(name).resolve(query().containsKey("asOf") ? "members" : "versions");
        say(OutputOption.report(connect().download(list.with(query()), file), result));
    }
}
