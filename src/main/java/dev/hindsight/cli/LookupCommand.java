package dev.hindsight.cli;

import dev.hindsight.cli.client.Address;
import dev.hindsight.cli.client.InputFile;
import dev.hindsight.cli.client.OutputFile;
import dev.hindsight.cli.client.Refusal;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "lookup",
        description = "Add surrogate keys to facts, and write them to a .csv or .parquet file.",
        footer = {
            "  hindsight lookup customer sales.csv --as-of-column sold_on -o keyed.csv",
            "  hindsight lookup customer orders.parquet --as-of now --key-columns ship_to \\",
            "      --as ship_to_key -o keyed.parquet",
            "  hindsight lookup customer visits.csv --as-of now --by email --key-columns visitor -o keyed.csv"
        })
final class LookupCommand extends Subcommand {

    @Parameters(index = "0", paramLabel = "NAME", description = "The dimension.")
    private String name;

    @Parameters(index = "1", paramLabel = "FILE", description = "The facts, in any format that load takes.")
    private Path path;

    @Mixin
    private OutputOption output;

    @Mixin
    private InputOptions input;

    @Override
    List<ApiParameter> apiParameters() {
        return ApiParameters.LOOKUP;
    }

    @Override
    Optional<String> adviceFor(Refusal refusal) {
        return refusal.is("missing-column") && !query().containsKey("keyColumns")
                ? Optional.of("If the facts hold the key under another name, give that with --key-columns.")
                : Optional.empty();
    }

    @Override
    void run(ObjectNode result) {
        // Only in these two formats does the service give the facts back with their keys.
        OutputFile keyed = output.file("csv", "parquet");
        InputFile facts = input.file(path);
        Address lookups = Address.DIMENSIONS.resolve(name).resolve("lookups").with(query());
        say(OutputOption.report(connect().convert(lookups, facts, keyed), result));
    }
}
