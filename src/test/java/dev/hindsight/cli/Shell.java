package dev.hindsight.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Api;
import dev.hindsight.testing.TestService;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Runs commands in this JVM. In a command, {@code ./} stands for the folder, and it is left out of what is printed. */
record Shell(Path folder, Map<String, String> environment) {

    record Result(int status, String out, String err) {

        Result exits(int expected) {
            assertThat(status).as(out + err).isEqualTo(expected);
            return this;
        }

        JsonNode json() {
            return Api.json(out);
        }
    }

    static Shell in(Path folder) {
        return new Shell(folder, Map.of("HINDSIGHT_URL", TestService.shared().url()));
    }

    static String newName() {
        return "t_" + UUID.randomUUID().toString().substring(0, 8);
    }

    Result run(String command) {
        return run(command, Optional.empty());
    }

    /** What a command that must succeed draws on a terminal. */
    String drawn(String command) {
        var screen = new StringWriter();
        run(command, Optional.of(new PrintWriter(screen))).exits(0);
        return screen.toString();
    }

    private Result run(String command, Optional<PrintWriter> screen) {
        var out = new StringWriter();
        var err = new StringWriter();
        String prefix = folder + folder.getFileSystem().getSeparator();
        int status = new Cli(environment, new PrintWriter(out), new PrintWriter(err), screen)
                .execute(Stream.of(command.split(" "))
                        .map(word -> word.replace("./", prefix))
                        .toArray(String[]::new));
        return new Result(
                status, out.toString().replace(prefix, ""), err.toString().replace(prefix, ""));
    }

    /** What a command that must succeed prints. */
    String ok(String command) {
        return run(command).exits(0).out();
    }

    void write(String file, String... lines) {
        try {
            Files.writeString(folder.resolve(file), String.join("\n", lines) + "\n");
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
