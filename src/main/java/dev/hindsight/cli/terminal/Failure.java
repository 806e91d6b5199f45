package dev.hindsight.cli.terminal;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** Ends a command with a message and no stack trace. */
public class Failure extends RuntimeException {

    /** The command cannot be right as it was typed. */
    public static final class WrongUsage extends Failure {
        public WrongUsage(String message) {
            super(message);
        }
    }

    private final List<String> lines;

    public Failure(String message) {
        this(List.of(message));
    }

    public Failure(List<String> lines) {
        super(String.join("\n", lines));
        this.lines = List.copyOf(lines);
    }

    public static Failure of(Path file, IOException cause) {
        return new Failure(file + ": " + reason(cause) + ".");
    }

    public List<String> lines() {
        return lines;
    }

    private static String reason(IOException cause) {
        if (cause instanceof NoSuchFileException) {
            return "No such file or folder";
        }
        if (cause instanceof AccessDeniedException) {
            return "Permission denied";
        }
        String reason = cause instanceof FileSystemException ofFile ? ofFile.getReason() : cause.getMessage();
        return Objects.requireNonNullElse(reason, cause.getClass().getSimpleName());
    }
}
