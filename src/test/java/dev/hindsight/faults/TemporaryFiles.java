package dev.hindsight.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.Set;

/**
 * The temporary files that services in this JVM open from now on. They have no names in their folder, so they are found
 * among the open files that Linux lists.
 */
final class TemporaryFiles {

    private final Set<String> before = all();

    void awaitOpen(int files) {
        await().untilAsserted(() -> assertThat(opened()).hasSize(files));
    }

    Set<String> opened() {
        Set<String> opened = all();
        opened.removeAll(before);
        return opened;
    }

    private static Set<String> all() {
        Set<String> open = new HashSet<>();
        for (File descriptor : new File("/proc/self/fd").listFiles()) {
            try {
                open.add(Files.readSymbolicLink(descriptor.toPath()).toString());
            } catch (IOException closedMeanwhile) {
                // Then it is not open.
            }
        }
        open.removeIf(path -> !path.matches(".*/hindsight-[^/]* \\(deleted\\)"));
        return open;
    }
}
