package dev.hindsight.input.xlsx;

import dev.hindsight.input.cell.Refusals;
import dev.hindsight.input.file.Spool;
import dev.hindsight.platform.Limits;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;

/** A workbook's table of strings, read as far as it is needed. The first are kept in memory, the rest on disk. */
final class SharedStrings implements Closeable {

    private static final long MEMORY_BYTES = 16 << 20;
    private static final int BYTES_PER_STRING = 48;

    private final @Nullable WorkbookXml xml;
    private final Limits limits;
    private final List<String> first = new ArrayList<>();
    private long memory;
    private long count;
    private @Nullable Overflow rest;

    SharedStrings(@Nullable WorkbookXml xml, Limits limits) {
        this.xml = xml;
        this.limits = limits;
    }

    String get(int index) throws XMLStreamException {
        while (count <= index) {
            if (xml == null || !xml.find("si", "sst")) {
                throw new XMLStreamException("A cell refers to a string that the workbook lacks");
            }
            xml.renew();
            add(xml.richText("si"));
        }
        return rest == null || index < first.size() ? first.get(index) : rest.get(index - first.size());
    }

    void finish() throws IOException {
        if (xml != null) {
            xml.finish();
        }
    }

    @Override
    public void close() {
        if (rest != null) {
            rest.texts().close();
            rest.places().close();
        }
    }

    private void add(String text) {
        if (text.length() > limits.cellSize().toBytes()) {
            throw Refusals.cellTooLarge(limits, 0);
        }
        count++;
        memory += BYTES_PER_STRING + 2L * text.length();
        if (memory <= MEMORY_BYTES) {
            first.add(text);
            return;
        }
        if (rest == null) {
            rest = new Overflow(new Spool(), new Spool());
        }
        rest.add(text);
    }

    /** Strings end to end, and for each its offset and length. */
    private record Overflow(Spool texts, Spool places) {

        private static final int PLACE_BYTES = Long.BYTES + Integer.BYTES;

        void add(String text) {
            ByteBuffer bytes = ByteBuffer.allocate(2 * text.length());
            bytes.asCharBuffer().put(text);
            places.append(ByteBuffer.allocate(PLACE_BYTES)
                    .putLong(texts.size())
                    .putInt(bytes.capacity())
                    .flip());
            texts.append(bytes);
        }

        String get(long index) {
            ByteBuffer place = read(places, index * PLACE_BYTES, PLACE_BYTES);
            return read(texts, place.getLong(), place.getInt()).asCharBuffer().toString();
        }

        private static ByteBuffer read(Spool spool, long offset, int length) {
            ByteBuffer bytes = ByteBuffer.allocate(length);
            while (bytes.hasRemaining()) {
                if (spool.read(bytes, offset + bytes.position()) < 0) {
                    throw new IllegalStateException("A temporary file has shrunk");
                }
            }
            return bytes.flip();
        }
    }
}
