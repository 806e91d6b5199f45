package dev.hindsight.platform.postgres;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.springframework.boot.diagnostics.FailureAnalyzedException;

/** The embedded database's folder, held by one service at a time. The lock ends with the process, however it dies. */
record DataFolder(Path root, FileChannel lock) implements Closeable {

    static DataFolder lock(Path folder) throws IOException {
        Path root = Files.createDirectories(folder).toRealPath();
        var lock = FileChannel.open(root.resolve("lock"), CREATE, WRITE);
        if (!acquire(lock)) {
            lock.close();
            throw new FailureAnalyzedException(
                    "The data folder " + root + " is in use by another Hindsight.",
                    "Stop that one, or set HINDSIGHT_DATA_DIR to another folder. To run several instances on one"
                            + " database, give them SPRING_DATASOURCE_URL.");
        }
        return new DataFolder(root, lock);
    }

    private static boolean acquire(FileChannel lock) throws IOException {
        try {
            return lock.tryLock() != null;
        } catch (OverlappingFileLockException heldInThisProcess) {
            return false;
        }
    }

    Path dataDirectory() {
        return root.resolve("postgres");
    }

    /**
     * The log lies outside the data directory, all of whose files the server opens when it recovers from a crash. On
     * Windows it cannot open its own log, and stalls.
     */
    Path serverLog() {
        return root.resolve("server.log");
    }

    Path programs() {
        return root.resolve("programs");
    }

    Path serviceFile() {
        return root.resolve("pg_service.conf");
    }

    Path superuserPasswordFile() {
        return root.resolve("superuser.password");
    }

    /** Replaces a file whole and durably, with one that only its owner can read, as temporary files are. */
    void writePrivate(Path file, String content) throws IOException {
        Path draft = Files.createTempFile(root, "secret", ".tmp");
        Files.writeString(draft, content, WRITE, SYNC);
        Files.move(draft, file, ATOMIC_MOVE);
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
