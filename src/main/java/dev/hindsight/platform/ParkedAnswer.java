package dev.hindsight.platform;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/**
 * An answer, or a part of one, that waits for its client. All but one block of it is on disk, so any number of slow
 * clients tie up little memory.
 */
public final class ParkedAnswer implements Closing.Resource {

    private static final int BLOCK_BYTES = 128 * 1024;

    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private final TemporaryFile file = new TemporaryFile();
    private final List<TemporaryFile.Block> blocks = new ArrayList<>();
    private final ByteArrayOutputStream rest = new ByteArrayOutputStream();

    private ParkedAnswer() {}

    /** The caller closes the result. */
    public static ParkedAnswer of(Content content) {
        var answer = new ParkedAnswer();
        return Closing.onFailure(answer, () -> {
            try {
                content.writeTo(answer.new Intake());
                return answer;
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        });
    }

    public long size() {
        return (long) BLOCK_BYTES * blocks.size() + rest.size();
    }

    public void sendTo(OutputStream out) throws IOException {
        for (TemporaryFile.Block block : blocks) {
            out.write(file.read(block));
        }
        rest.writeTo(out);
    }

    @Override
    public void close() {
        file.close();
    }

    private final class Intake extends OutputStream {

        @Override
        public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            for (int done = 0; done < length; ) {
                int count = Math.min(length - done, BLOCK_BYTES - rest.size());
                rest.write(bytes, offset + done, count);
                done += count;
                if (rest.size() == BLOCK_BYTES) {
                    blocks.add(file.append(rest.toByteArray()));
                    rest.reset();
                }
            }
        }
    }
}
