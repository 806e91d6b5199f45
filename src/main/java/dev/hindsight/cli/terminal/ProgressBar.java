package dev.hindsight.cli.terminal;

import java.io.PrintWriter;

/** One line that is redrawn in place, and wiped when it is closed. */
public final class ProgressBar implements AutoCloseable {

    private static final int BAR_WIDTH = 20;
    private static final int TITLE_WIDTH = 30;
    private static final int LINE_WIDTH = 79;
    private static final int MEGABYTE = 1_000_000;

    private final String title;
    private final PrintWriter screen;
    private String shown = "";
    private boolean closed;

    ProgressBar(String title, PrintWriter screen) {
        this.title = title.length() <= TITLE_WIDTH ? title : "..." + title.substring(title.length() - TITLE_WIDTH + 3);
        this.screen = screen;
    }

    public void sent(long bytes, long total) {
        int filled = bytes < total ? (int) (bytes * BAR_WIDTH / total) : BAR_WIDTH;
        show("[" + "#".repeat(filled) + ".".repeat(BAR_WIDTH - filled) + "] "
                + (bytes < total ? bytes / MEGABYTE + " of " + total / MEGABYTE + " MB" : "waiting for the service"));
    }

    public void received(long bytes) {
        show(bytes / MEGABYTE + " MB received");
    }

    /** The HTTP client may still be sending after a refusal has come, and so may call this after the close. */
    public synchronized void show(String state) {
        if (!closed && !state.equals(shown)) {
            shown = state;
            draw(title + " " + state);
        }
    }

    @Override
    public synchronized void close() {
        draw("");
        closed = true;
    }

    private void draw(String line) {
        screen.print("\r" + line + " ".repeat(Math.max(0, LINE_WIDTH - line.length())) + "\r");
        screen.flush();
    }
}
