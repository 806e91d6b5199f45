package dev.hindsight.input.xlsx;

import dev.hindsight.input.cell.Refusals;
import dev.hindsight.platform.Limits;
import dev.hindsight.platform.TemporaryFile;
import dev.hindsight.platform.TemporaryFile.Block;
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
    private static final int PLACE_BYTES = Long.BYTES + Integer.BYTES;

    private final @Nullable WorkbookXml xml;
    private final Limits limits;
    private final List<String> first = new ArrayList<>();
    /** The strings that do not fit in memory, end to end. */
    private final TemporaryFile texts = new TemporaryFile();
    /** The offset and the length of each of those strings. */
    private final TemporaryFile places = new TemporaryFile();

    private long memory;
    private long count;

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
        if (index < first.size()) {
            return first.get(index);
        }
        var place = ByteBuffer.wrap(places.read(new Block((long) (index - first.size()) * PLACE_BYTES, PLACE_BYTES)));
        return ByteBuffer.wrap(texts.read(new Block(place.getLong(), place.getInt())))
                .asCharBuffer()
                .toString();
    }

    void finish() throws IOException {
        if (xml != null) {
            xml.finish();
        }
    }

    @Override
    public void close() {
        texts.close();
        places.close();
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
        // A charset's encoder would replace half of a surrogate pair, which has to be refused later.
        ByteBuffer bytes = ByteBuffer.allocate(2 * text.length());
        bytes.asCharBuffer().put(text);
        Block block = texts.append(bytes.array());
        places.append(ByteBuffer.allocate(PLACE_BYTES)
                .putLong(block.offset())
                .putInt(block.length())
                .array());
    }
}
