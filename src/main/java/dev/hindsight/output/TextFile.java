package dev.hindsight.output;

import dev.hindsight.platform.ParkedAnswer;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Deque;

/** An export of lines, which can go out as they are written. */
public final class TextFile implements ExportFile {

    private final Deque<ParkedAnswer> waiting = new ArrayDeque<>();
    private long size;

    public void add(ParkedAnswer.Content lines) {
        waiting.add(ParkedAnswer.of(lines));
        size += waiting.getLast().size();
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public void sendReady(OutputStream out) throws IOException {
        while (!waiting.isEmpty()) {
            try (ParkedAnswer lines = waiting.remove()) {
                lines.sendTo(out);
            }
        }
    }

    @Override
    public void sendRest(OutputStream out) throws IOException {
        sendReady(out);
    }

    @Override
    public void close() {
        waiting.forEach(ParkedAnswer::close);
    }
}
