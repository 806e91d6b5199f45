package dev.hindsight.cli.terminal;

import java.io.PrintWriter;
import java.io.Writer;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The one way out for text, so that no value from a file or the service can steer the terminal or forge a line. */
public final class Terminal {

    /** Control characters, line separators, and the marks that reverse the direction of text. */
    private static final Pattern STEERING = Pattern.compile("[\\p{Cc}\\u2028-\\u202E\\u2066-\\u2069]");

    private final PrintWriter out;
    private final PrintWriter err;
    private final Optional<PrintWriter> screen;

    /** @param screen where to draw progress, if somebody is watching */
    public Terminal(PrintWriter out, PrintWriter err, Optional<PrintWriter> screen) {
        this.out = out;
        this.err = err;
        this.screen = screen;
    }

    public void print(String line) {
        out.println(escape(line));
        out.flush();
    }

    public void warn(String line) {
        err.println(escape(line));
        err.flush();
    }

    public ProgressBar progress(String title) {
        return new ProgressBar(escape(title), screen.orElseGet(() -> new PrintWriter(Writer.nullWriter())));
    }

    /** Whether something printed was lost, as on a full disk. */
    public boolean hasLostOutput() {
        return out.checkError();
    }

    /** The escapes are those of JSON and of quoted YAML, so documents in either keep their meaning. */
    static String escape(String text) {
        return STEERING.matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        "\\u%04x".formatted((int) found.group().charAt(0))));
    }
}
