package dev.hindsight.cli.plan;

import dev.hindsight.cli.terminal.Failure;
import java.nio.file.Path;

/** A fault of one file, which does not keep the others from being checked. It reads as a compiler's message does. */
final class Mistake extends Failure {

    Mistake(Path file, String message) {
        super(file + ": " + message);
    }

    Mistake(Path file, int line, String message) {
        super(file + ":" + line + ": " + message);
    }
}
