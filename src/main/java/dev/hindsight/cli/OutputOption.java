package dev.hindsight.cli;

import dev.hindsight.cli.client.OutputFile;
import dev.hindsight.cli.terminal.Words;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

/** The option of the commands that write a file. */
final class OutputOption {

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "FILE",
            description = "Its name gives the format. It is written whole or not at all.")
    private Path path;

    OutputFile file(String... formats) {
        return OutputFile.at(path, List.of(formats));
    }

    /** Notes a written file in the result, and gives a sentence about it. */
    static String report(OutputFile.Written written, ObjectNode result) {
        result.put("file", written.path().toString())
                .put("bytes", written.bytes())
                .put("revision", written.revision());
        return "Wrote %s: %s, from revision %s."
                .formatted(written.path(), Words.count(written.bytes(), "byte"), written.revision());
    }
}
