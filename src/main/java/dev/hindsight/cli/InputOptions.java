package dev.hindsight.cli;

import dev.hindsight.cli.client.FileFormat;
import dev.hindsight.cli.client.InputFile;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The options of the commands that send files. */
final class InputOptions {

    @Option(names = "--charset", paramLabel = "NAME", description = "Of text that is not UTF-8, such as windows-1252.")
    private Charset charset = StandardCharsets.UTF_8;

    @Option(
            names = "--file-format",
            paramLabel = "FORMAT",
            description =
                    "csv, tsv, json, jsonl, parquet or xlsx, for a file whose name does not tell, such as a .dat.")
    private Optional<FileFormat> format = Optional.empty();

    InputFile file(Path path) {
        return InputFile.at(path, charset, format.map(FileFormat::mediaType));
    }
}
