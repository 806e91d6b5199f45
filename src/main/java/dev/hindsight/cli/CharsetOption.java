package dev.hindsight.cli;

import dev.hindsight.cli.client.InputFile;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** For the commands that send files. */
final class CharsetOption {

    @Option(names = "--charset", paramLabel = "NAME", description = "Of text that is not UTF-8, such as windows-1252.")
    private Charset charset = StandardCharsets.UTF_8;

    InputFile file(Path path) {
        return InputFile.at(path, charset);
    }
}
