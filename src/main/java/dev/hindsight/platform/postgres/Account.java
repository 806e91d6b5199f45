package dev.hindsight.platform.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.boot.diagnostics.FailureAnalyzedException;

/**
 * The account that runs PostgreSQL's programs. They refuse to run as root, so a service that is root uses {@link
 * #NOBODY} or {@link #NAMESPACED_ROOT}.
 */
enum Account {
    /** The ordinary user who runs the service. */
    SAME(-1, ""),
    /** Gives up root for good, but needs a folder that everyone can reach. */
    NOBODY(65534, "setpriv --reuid=65534 --regid=65534 --clear-groups"),
    /** Keeps root's files but none of its capabilities. Container runtimes often forbid it. */
    NAMESPACED_ROOT(0, "unshare --user");

    private final int uid;
    private final String launcher;

    Account(int uid, String launcher) {
        this.uid = uid;
        this.launcher = launcher;
    }

    static Account ableToUse(DataFolder folder) {
        if (!"root".equals(System.getProperty("user.name"))) {
            return SAME;
        }
        return Stream.of(NOBODY, NAMESPACED_ROOT)
                .filter(account -> account.reaches(folder))
                .findFirst()
                .orElseThrow(() -> new FailureAnalyzedException(
                        "PostgreSQL does not run as root, and no other account can reach " + folder.root() + ".",
                        "Run Hindsight as an ordinary user, or set HINDSIGHT_DATA_DIR to a folder whose parents"
                                + " everyone may enter, such as /var/lib/hindsight."));
    }

    private boolean reaches(DataFolder folder) {
        try {
            run(
                    folder,
                    List.of(
                            "test",
                            "-x",
                            folder.programs().resolve("bin/postgres").toString()));
            return true;
        } catch (IOException refusedOrNotInstalled) {
            return false;
        }
    }

    /** Hands a file or a tree to this account. The top changes hands last, so that an interrupted call is redone. */
    void own(Path top) throws IOException {
        if (this == SAME || Files.getAttribute(top, "unix:uid").equals(uid)) {
            return;
        }
        try (Stream<Path> tree = Files.walk(top)) {
            for (Path path : Stream.concat(tree.skip(1), Stream.of(top)).toList()) {
                Files.setAttribute(path, "unix:uid", uid, NOFOLLOW_LINKS);
            }
        }
    }

    /** Runs a command to its end, and throws what it printed if it fails. */
    void run(DataFolder folder, List<String> command) throws IOException {
        var line = new ArrayList<String>(this == SAME ? List.of() : List.of(launcher.split(" ")));
        line.addAll(command);
        // A file, not a pipe: the server that pg_ctl leaves behind would hold a pipe open.
        Path output = folder.root().resolve("command.log");
        var builder = new ProcessBuilder(line)
                .directory(folder.root().toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().keySet().removeIf(name -> name.matches("(PG|HINDSIGHT_|SPRING_).*"));
        builder.environment().put("LC_ALL", "C");
        try {
            if (builder.start().waitFor() != 0) {
                throw new IOException(new String(Files.readAllBytes(output), UTF_8).strip());
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while running " + command.get(0));
        }
    }
}
