package dev.hindsight.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the packaged jar through {@code scripts/hindsight}. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "The launcher is a shell script")
class LauncherIT {

    @TempDir
    Path cache;

    @Test
    void answersAlikeBeforeAndAfterItsCacheIsFilled() throws Exception {
        Shell.Result first = launch("--help").exits(0);
        await().ignoreExceptions().until(this::isCacheReady);

        assertThat(first.out()).contains("hindsight load customer");
        assertThat(launch("--help")).isEqualTo(first);
        assertThat(launch("lode").exits(2).out()).contains("The commands are");
    }

    private Shell.Result launch(String argument) throws IOException, InterruptedException {
        var command = new ProcessBuilder("scripts/hindsight", argument).redirectErrorStream(true);
        command.environment().remove("HINDSIGHT_JAR");
        command.environment().put("XDG_CACHE_HOME", cache.toString());
        Process process = command.start();
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Shell.Result(process.waitFor(), printed, "");
    }

    private boolean isCacheReady() throws IOException {
        try (Stream<Path> files = Files.walk(cache)) {
            return files.anyMatch(file -> file.endsWith("ready"));
        }
    }
}
